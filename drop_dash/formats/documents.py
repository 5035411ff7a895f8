"""JSON objects that are no benchmark's gold: a table in one of its disguises, or {id: answer}."""

from collections.abc import Iterator
from typing import Any

from drop_dash.files.json_files import members, rows_of
from drop_dash.files.sheet import Row, Sheet
from drop_dash.formats.fields import UNNAMED_FIRST, field_of
from drop_dash.formats.reading import Context
from drop_dash.model.problems import InputError, Place, listed

_ROW_KEYS = {"article_plaintext", "filtered_resps"}


def with_rows(sheet: Sheet, context: Context) -> Sheet:
    """Lets a JSON object also be read as rows. They are made only if a reader asks; an unknown object has none."""
    if sheet.document is not None:
        sheet.stream = _rows(sheet, context)
    return sheet


def no_layout(sheet: Sheet) -> InputError:
    if not sheet.document:
        return InputError(f"{sheet.name} holds an empty JSON object. Expected questions or predictions.")
    return InputError(
        f"{sheet.name} is a JSON object with the keys {listed(list(sheet.document), 5)}, which is no layout "
        "that drop-dash knows. Expected DROP's or SQuAD's gold, {id: answer}, or rows."
    )


def _rows(sheet: Sheet, context: Context) -> Iterator[Row]:
    items = _items(sheet.document or {}, context)
    yield from _answers_by_id(sheet) if items is None else rows_of(items, sheet.name, sheet.log)


def _items(document: dict[str, Any], context: Context) -> list[Any] | None:
    values = list(document.values())
    known = sum(map(context.is_known, document))
    if known and all(isinstance(value, dict) and value and value.keys() == values[0].keys() for value in values):
        # pandas' default: an object a column, keyed by the index
        return [{UNNAMED_FIRST: key} | {name: column[key] for name, column in document.items()} for key in values[0]]
    if known > 1 or _ROW_KEYS & document.keys():
        if all(isinstance(value, list) and len(value) == len(values[0]) for value in values):
            return [dict(zip(document, row, strict=True)) for row in zip(*values, strict=True)]
        return [document]
    if isinstance(document.get("columns"), list) and isinstance(document.get("data"), list):
        names = list(map(str, document["columns"]))  # pandas, orient="split"
        fits = [isinstance(row, list) and len(row) == len(names) for row in document["data"]]
        rows = zip(document["data"], fits, strict=True)
        return [dict(zip(names, row, strict=True)) if fit else row for row, fit in rows]
    tables = [value for value in values if isinstance(value, list) and value and isinstance(value[0], dict)]
    return tables[0] if len(tables) == 1 else None


def _answers_by_id(sheet: Sheet) -> Iterator[Row]:
    entries = members(sheet.source) if sheet.source else list((sheet.document or {}).items())
    objects = [value for _, value in entries if isinstance(value, dict)]
    if objects and not any("value" in value or any(map(field_of, value)) for value in objects):
        return
    for number, (name, value) in enumerate(entries, 1):
        row = value if isinstance(value, dict) and "value" not in value else {"prediction": value}
        has_id = any(field_of(column) == "id" for column in row)
        yield Row(Place(sheet.name, "entry", number), row if has_id else {"id": name, **row})
