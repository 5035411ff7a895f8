"""The options of a multiple-choice question, and which of them an answer key names."""

from collections.abc import Callable, Sequence
from typing import Any

from drop_dash.files.values import as_integer, as_spans, as_text
from drop_dash.formats.fields import field_of, plain_name
from drop_dash.model.options import OPTION_LETTERS, letter_index
from drop_dash.model.problems import BadRow
from drop_dash.model.records import Gold

KeyReading = Callable[[str, Sequence[str]], int | None]


def option_columns(values: dict[str, Any], mapped: str | None = None) -> list[str]:
    """Columns A, B, ... (also answers.A, option_a, choice A), or the one that holds them all."""
    if mapped:
        return [mapped]
    by_name = {plain_name(name): name for name in values}
    for prefix in ("", "answers", "answer", "option", "options", "choice", "choices"):
        found = []
        for letter in OPTION_LETTERS.lower():
            if prefix + letter not in by_name:
                break
            found.append(by_name[prefix + letter])
        if len(found) > 1:
            return found
    for name, value in values.items():
        by_letter = isinstance(value, dict) and {"A", "B"} <= value.keys()
        if by_letter or (field_of(name) == "options" and isinstance(value, list | dict)):
            return [name]
    return []


def options_in(values: dict[str, Any], columns: list[str]) -> tuple[str, ...]:
    found: Any = [values.get(column) for column in columns]
    if len(columns) == 1:
        found = found[0]
        if isinstance(found, dict):
            found = found.get("text") or [found[letter] for letter in OPTION_LETTERS if letter in found]
    options = as_spans(found)
    if not 2 <= len(options) <= len(OPTION_LETTERS):
        raise BadRow(f"it has {len(options)} option(s); expected 2 to {len(OPTION_LETTERS)}")
    return options


def option_gold(index: int | None) -> tuple[Gold, ...]:
    return (Gold("option", ("" if index is None else OPTION_LETTERS[index],)),)


def by_letter(key: str, options: Sequence[str]) -> int | None:
    return letter_index(key.strip().strip("()"), len(options))


def by_index(key: str, options: Sequence[str]) -> int | None:
    index = as_integer(key)
    return index if index is not None and 0 <= index < len(options) else None


def by_number(key: str, options: Sequence[str]) -> int | None:
    number = as_integer(key)
    return number - 1 if number is not None and 1 <= number <= len(options) else None


def by_text(key: str, options: Sequence[str]) -> int | None:
    return next((index for index, text in enumerate(options) if key.strip() == text.strip() != ""), None)


def fitting_readings(readings: Sequence[KeyReading], keys: Sequence[tuple[Any, Sequence[str]]]) -> list[KeyReading]:
    """A key such as "3" may be an index or an option's text. One file means one thing: what fits most rows."""
    fits = [sum(read(as_text(key), options) is not None for key, options in keys) for read in readings]
    return [read for read, fit in zip(readings, fits, strict=True) if fit == max(fits)]


def agreed_index(readings: Sequence[KeyReading], key: Any, options: Sequence[str]) -> int | None:
    found = {read(as_text(key), options) for read in readings}
    return found.pop() if len(found) == 1 else None
