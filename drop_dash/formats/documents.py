"""JSON objects that are no benchmark's gold: a table in one of its disguises, or {id: answer}."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from drop_dash.files.json_files import members, rows_of
from drop_dash.files.sheet import Row, Sheet
from drop_dash.formats.fields import UNNAMED_FIRST, field_of, plain_name
from drop_dash.formats.reading import Context
from drop_dash.model.problems import InputError, Place, listed

_ROW_KEYS = {"article_plaintext", "filtered_resps"}


def as_rows(sheet: Sheet, context: Context) -> Sheet:
    document = sheet.document or {}
    if not document:
        raise InputError(f"{sheet.name} holds an empty JSON object. Expected questions or predictions.")
    items = _items(document, {plain_name(column) for _, column in context.options.columns})
    rows = _answers_by_id(sheet) if items is None else rows_of(items, sheet.source, context.log)
    return replace(sheet, document=None, stream=rows)


def _items(document: dict[str, Any], mapped: set[str]) -> list[Any] | None:
    values = list(document.values())
    known = sum(field_of(name) is not None or plain_name(name) in mapped for name in document)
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
    entries = members(sheet.source)
    objects = [value for _, value in entries if isinstance(value, dict)]
    if objects and not any("value" in value or any(map(field_of, value)) for value in objects):
        raise InputError(
            f"{sheet.name} is a JSON object with the keys {listed([name for name, _ in entries], 5)}, which "
            "is no layout that drop-dash knows. Expected DROP's or SQuAD's gold, {id: answer}, or rows."
        )
    for number, (name, value) in enumerate(entries, 1):
        row = value if isinstance(value, dict) and "value" not in value else {"prediction": value}
        has_id = any(field_of(column) == "id" for column in row)
        yield Row(Place(sheet.name, "entry", number), row if has_id else {"id": name, **row})
