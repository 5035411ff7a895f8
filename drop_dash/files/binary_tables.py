"""Parquet files and Excel workbooks."""

import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from drop_dash.files import limits
from drop_dash.files.grids import IsKnown, known_names, table_in
from drop_dash.files.json_files import rows_of
from drop_dash.files.sheet import Sheet, check_whole_size
from drop_dash.files.sources import Source
from drop_dash.files.worksheets import cells_of
from drop_dash.model.problems import InputError, Log, Place, listed, quoted


@contextmanager
def _refusing(source: Source, kind: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # these libraries raise whatever their parsers met
        raise InputError(f"{source.name} is a damaged {kind} file ({error}). Export it again.") from None


def open_parquet(source: Source, log: Log) -> Sheet:
    import pyarrow.parquet

    with _refusing(source, "Parquet"), pyarrow.parquet.ParquetFile(source.path) as file:
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        cells = file.metadata.num_rows * file.metadata.num_columns
        check_whole_size(source, max(sum(group.total_byte_size for group in groups), cells * 8))
        items: list[dict[str, Any]] = []
        size = 0
        for batch in file.iter_batches(batch_size=256):
            size += batch.nbytes  # repeated values are stored once, so the metadata can understate
            check_whole_size(source, size)
            items += pyarrow.table(
                {name: _exact(column) for name, column in zip(batch.schema.names, batch.columns, strict=True)}
            ).to_pylist()
    return Sheet(source.name, log, source, rows_of(items, source.name, log))


def _exact(column: Any) -> Any:
    """A 32-bit 33.3 would widen to 33.29999923706055; its shortest text does not."""
    return column.cast("string").cast("float64") if column.type == "float" else column


def open_workbook(source: Source, is_known: IsKnown, log: Log) -> Sheet:
    import openpyxl

    with _refusing(source, "xlsx"), source.path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        size = sum(entry.file_size for entry in zipfile.ZipFile(file).infolist())
        check_whole_size(source, size)
        limits.check_unpacked_size(source.name, size, source.size)
        workbook = openpyxl.load_workbook(file, read_only=True, data_only=True)
        grids = {sheet.title: grid for sheet in workbook.worksheets if (grid := cells_of(sheet, source.name, log))}
    tables = [
        title for title, grid in grids.items() if any(known_names(row, is_known) > 1 for row in grid[:30])
    ] or list(grids)
    if len(tables) > 1:
        raise InputError(
            f"{source.name} has tables on several sheets ({listed(tables)}). Save the one to score on its own."
        )
    if len(grids) > 1:
        log.note(f"Of the sheets in {source.name}, {quoted(tables[0])} was read.")
    grid = grids[tables[0]] if tables else []
    width = max(map(len, grid), default=0)
    numbered = (
        (Place(source.name, "row", number), row + [""] * (width - len(row))) for number, row in enumerate(grid, 1)
    )
    header, rows = table_in(numbered, is_known, log)
    return Sheet(source.name, log, source, rows, is_flat=True, header=header)
