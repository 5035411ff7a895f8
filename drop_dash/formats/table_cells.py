"""Flat cells, as CSV and worksheets have them: lists written as text, and what spreadsheets do to answers."""

import re
from collections.abc import Iterable

from drop_dash.files.sheet import Row, Sheet
from drop_dash.files.values import unflatten
from drop_dash.formats.answers import is_model_answer
from drop_dash.formats.table_fields import Fields
from drop_dash.model.problems import Check, InputError, quoted

DECIMAL_COMMA = Check(
    "decimal_comma", "Answers with a decimal comma", "A spreadsheet seems to have written them: 2,5 was read as 2.5."
)
UNCLEAR_COMMA = Check(
    "unclear_comma",
    "Numbers with an unclear comma",
    "12,125 was left as written, which scores as thousands. If they are decimals, save them with a point.",
)
CONVERTED = Check(
    "spreadsheet_date",
    "Answers that a spreadsheet may have changed",
    "Spreadsheets turn 3-4 into 04-Mar and long numbers into 1.2E+15. They were scored as they stand.",
)
_WITH_COMMA = re.compile(r"-?\d++,\d++")
_DECIMAL_ONLY = re.compile(r"-?(\d++,(\d{1,2}|\d{4,})|(0|\d{4,}+),\d++)")
# A spreadsheet writes no zero at the end of a decimal.
_NO_DECIMAL_COMMA = re.compile(r"-?([\d,]*+\.\d++|\d{1,3}(,\d{3}){2,}|[1-9]\d{0,2},\d\d0)")
_WHOLE_ID = re.compile(r"\d++,0")
_MONTH = (
    "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mrz|mär|mai|okt|dez"
    "|led|úno|bře|dub|kvě|čvn|čvc|srp|zář|říj|lis|pro|[ivx]{1,4})"
)
_CONVERTED = re.compile(
    rf"\d\d?(-|\. ?){_MONTH}(-\d\d(\d\d)?)?|{_MONTH}[-.]\d\d|\d[.,]\d{{1,5}}E\+\d\d|\d\d?:\d\d:00 [AP]M", re.IGNORECASE
)


def tidy_rows(rows: list[Row], sheet: Sheet, fields: Fields, rule: str | None) -> list[Row]:
    """The rows as JSON would have held them. A gold and a prediction that are written alike are read alike."""
    answers = [name for name in dict.fromkeys((fields.gold, *fields.predictions)) if name]
    if sheet.delimiter:
        _report_converted(sheet, rows, answers, fields.gold)
    if sheet.delimiter in (";", "\t"):
        _mend_ids(rows, fields.id)
        if not fields.options:
            _mend_decimals(sheet, rows, answers, fields.gold)
    as_written = _bracketed_texts(rows, fields, rule)
    has_intervals = any(_is_numbers(cell) for cell in as_written)
    for name in (*answers, "validated_answers", *fields.options[: len(fields.options) == 1]):
        for row, cell in _cells(rows, name):
            if cell[0] in "[{(" and not (
                name in answers and (cell in as_written or (has_intervals and _is_numbers(cell)))
            ):
                value = unflatten(cell)
                is_output = name in fields.predictions and cell[0] == "{" and '"' in cell[:8]  # a model wrote JSON
                row.values[name] = cell if is_output and not is_model_answer(value) else value
    return rows


def _cells(rows: list[Row], column: str | None) -> list[tuple[Row, str]]:
    return [(row, cell) for row in rows if isinstance(cell := row.values.get(column or ""), str) and cell]


def _is_numbers(cell: str) -> bool:
    return cell[0] == "[" and "'" not in cell and '"' not in cell


def _bracketed_texts(rows: list[Row], fields: Fields, rule: str | None) -> set[str]:
    """Cells such as [0, 1] that are both gold and prediction, where a gold list would not mean the same."""
    found = set()
    for row, cell in _cells(rows, fields.gold) if rule != "choice" and not fields.options else ():
        if cell[0] in "[{(" and any(row.values.get(name) == cell for name in fields.predictions):
            value = unflatten(cell)
            is_spans = isinstance(value, list) and not any(isinstance(item, list | dict) for item in value)
            if not (is_spans and (len(value) < 2 or rule == "drop" or (rule is None and not _is_numbers(cell)))):
                found.add(cell)
    return found


def _report_converted(sheet: Sheet, rows: list[Row], answers: list[str], gold: str | None) -> None:
    for name in answers:
        others = [other for other in answers if other != name] if name == gold else [gold or ""]
        for row, cell in _cells(rows, name):
            if len(cell) < 13 and _CONVERTED.fullmatch(cell) and all(row.values.get(at) != cell for at in others):
                sheet.log.report(CONVERTED, row.place, f"{quoted(cell)} in {quoted(name)}")


def _mend_ids(rows: list[Row], column: str | None) -> None:
    """Ids that became floats, written with a decimal comma."""
    cells = _cells(rows, column)
    if column and all(_WHOLE_ID.fullmatch(cell) for _, cell in cells):
        for row, cell in cells:
            row.values[column] = cell.removesuffix(",0")


def _mend_decimals(sheet: Sheet, rows: list[Row], answers: list[str], gold: str | None) -> None:
    cells = {name: _cells(rows, name) for name in answers}
    with_comma = {name: [found for found in cells[name] if _WITH_COMMA.fullmatch(found[1])] for name in answers}
    decimals: set[str] = set()
    for name in filter(with_comma.__getitem__, answers):
        others = [other for other in answers if other != name] if name == gold else [gold or ""]
        has_points = any("." in cell and _NO_DECIMAL_COMMA.fullmatch(cell) for _, cell in cells[name])
        # 12,125 alone could be thousands, but not beside a 2,5, or where the other column has 12.125.
        if any(
            (not has_points and _DECIMAL_ONLY.fullmatch(cell)) or _has(row, others, cell.replace(",", "."))
            for row, cell in with_comma[name]
        ):
            decimals.update(cell for _, cell in with_comma[name] if not has_points or _DECIMAL_ONLY.fullmatch(cell))
            decimals.update(cell for row, cell in with_comma[name] if _has(row, others, cell.replace(",", ".")))
        elif (not gold or len(answers) == 1) and not any(_NO_DECIMAL_COMMA.fullmatch(cell) for _, cell in cells[name]):
            _unclear(sheet, with_comma[name])
    for name in answers:
        for row, cell in with_comma[name]:
            if cell in decimals or (decimals and _DECIMAL_ONLY.fullmatch(cell)):
                sheet.log.report(DECIMAL_COMMA, row.place, quoted(cell))
                row.values[name] = cell.replace(",", ".")


def _has(row: Row, columns: Iterable[str], cell: str) -> bool:
    return any(row.values.get(name) == cell for name in columns)


def _unclear(sheet: Sheet, cells: list[tuple[Row, str]]) -> None:
    """Semicolons are what a spreadsheet writes where the comma is the decimal mark, so there both are likely."""
    if sheet.delimiter == ";":
        row, cell = cells[0]
        raise InputError(
            f"{row.place}: {quoted(cell)} could be {cell.replace(',', '.')} or {cell.replace(',', '')}, and no other "
            "cell tells which. Write it as one of those, or save the file as xlsx."
        )
    for row, cell in cells:
        sheet.log.report(UNCLEAR_COMMA, row.place, quoted(cell))
