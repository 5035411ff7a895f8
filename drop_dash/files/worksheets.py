"""The cells of a worksheet as a person sees them."""

import datetime
import re
from typing import Any

from drop_dash.model.problems import Check, Log, Place, quoted

RETYPED = Check(
    "typed_cell",
    "Cells that the workbook holds as a date or time",
    "They were read as displayed. A spreadsheet turns answers such as 3-4 into dates: check them, or use CSV.",
)
_DATE_PART = re.compile(r"y+|m+|d+|h+|s+", re.IGNORECASE)
_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')


def cells_of(sheet: Any, file: str, log: Log) -> list[list[Any]]:
    """Empty if no cell is filled."""
    sheet.reset_dimensions()  # writers often store a wrong size, which would cut rows off
    grid = []
    for number, row in enumerate(sheet.iter_rows(), 1):
        grid.append(shown := list(map(_displayed, row)))
        if dates := [text for cell, text in zip(row, shown, strict=True) if _is_date(cell.value)]:
            log.report(RETYPED, Place(file, "row", number), quoted(dates[0]))
    _fill_merged(sheet, grid)
    return grid if any(cell != "" for row in grid for cell in row) else []


def _is_date(value: Any) -> bool:
    return isinstance(value, datetime.date | datetime.time)


def _displayed(cell: Any) -> Any:
    value = cell.value
    if value is None or isinstance(value, str | bool):
        return "" if value is None else value
    style = re.sub(r'\[.*?\]|[\\"]', "", cell.number_format.split(";")[0])
    if _is_date(value):
        return _date_text(value, style)
    if isinstance(value, int | float) and style.endswith("%"):
        return f"{value * 100:.12g}%"
    return str(value).zfill(len(style)) if isinstance(value, int) and set(style) == {"0"} else value


def _date_text(value: Any, style: str) -> str:
    def part(match: re.Match[str]) -> str:
        letter, size = match[0][0].lower(), len(match[0])
        if letter == "m" and ":" in style[max(match.start() - 1, 0) : match.end() + 1]:
            letter = "M"  # minutes
        if size > 2 and letter in "mdy":
            return str(value.strftime({"m": "%b%B", "d": "%a%A", "y": "%Y%Y"}[letter][2 * (size > 3) :][:2]))
        digits = str(value.strftime({"h": "%H", "s": "%S"}.get(letter, f"%{letter}")))
        return digits if size > 1 else str(int(digits))

    return _DATE_PART.sub(part, style.replace("AM/PM", "")).strip()


def _fill_merged(sheet: Any, grid: list[list[Any]]) -> None:
    """A cell merged down a column holds for each of its rows, as in the index that pandas writes."""
    from openpyxl.utils import range_boundaries

    with sheet._get_source() as xml:  # openpyxl's streaming mode has no public way to merged ranges
        ranges = _MERGED.findall(xml.read())
    for column, top, _, bottom in (range_boundaries(found.decode()) for found in ranges):
        rows = grid[top - 1 : bottom]
        if rows and len(rows[0]) >= column:
            for row in rows[1:]:
                row += [""] * (column - len(row))
                row[column - 1] = rows[0][column - 1]
