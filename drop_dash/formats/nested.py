"""Values inside a cell, which --map names by a path such as a.b.0.c. Each becomes a column of that name."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from drop_dash.files.sheet import Row, Sheet
from drop_dash.files.values import unflatten
from drop_dash.model.settings import Settings

_ABSENT = object()


def add_nested_columns(sheet: Sheet, settings: Settings) -> None:
    if paths := [column for _, column in settings.columns if "." in column]:
        # A sheet's first rows and columns are worked out once, and must now be again.
        head = vars(sheet).pop("head", [])
        vars(sheet).pop("columns", None)
        sheet.stream = _with_paths(chain(head, sheet.stream), paths)


def _with_paths(rows: Iterable[Row], paths: list[str]) -> Iterator[Row]:
    for row in rows:
        found = {path: value for path in paths if (value := _at(row.values, path)) is not _ABSENT}
        yield row._replace(values=row.values | found)


def _at(value: Any, path: str) -> Any:
    """A name with a dot in it wins over a path. A cell may hold its object as text."""
    while path:
        value = unflatten(value)
        step, _, rest = path.partition(".")
        if isinstance(value, dict):
            ends = [len(path), *(at for at in range(len(path) - 1, 0, -1) if path[at] == ".")]
            end = next((end for end in ends if path[:end] in value), 0)
            if not end:
                return _ABSENT
            value, path = value[path[:end]], path[end + 1 :]
        elif isinstance(value, list) and step.removeprefix("-").isdecimal() and -len(value) <= int(step) < len(value):
            value, path = value[int(step)], rest
        else:
            return _ABSENT
    return value
