"""A look at a file before it is opened."""

import pandas as pd

from drop_dash.files.limits import MB
from drop_dash.files.opening import open_sheet
from drop_dash.files.sources import Source, unpack
from drop_dash.formats.reading import Context
from drop_dash.model.problems import InputError
from drop_dash.model.settings import Settings

_PREVIEW_BYTES = 64 * MB


def preview(source: Source, encoding: str | None) -> pd.DataFrame | None:
    """The first rows as text, if the file is a table. None also if it cannot be read: opening it says why."""
    try:
        if source.path.is_dir() or (source.size > _PREVIEW_BYTES and source.start(2) != b'{"'):
            return None
        sheet = open_sheet(unpack(source)[0], encoding, Context(Settings(), "alone").is_known)
        if sheet.document is not None or not sheet.head:
            return None
    except (InputError, OSError):
        return None
    rows = [[str(row.values.get(name, ""))[:70] for name in sheet.columns] for row in sheet.head[:3]]
    return pd.DataFrame(rows, columns=sheet.columns)
