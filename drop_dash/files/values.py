"""Reads single values, whichever type the file happened to store them in."""

import ast
import json
import math
import re
import warnings
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from drop_dash.files import limits
from drop_dash.model.accents import normalized
from drop_dash.model.problems import BadRow, quoted

_QUOTED = r"""(?:'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+")"""
_ARRAY_OF_STRINGS = re.compile(rf"\[{_QUOTED}(?:\s++{_QUOTED})++\]")
_TUPLE = re.compile(rf"\((?:{_QUOTED}, ?)++{_QUOTED}?\)")
# A string, which stays even if it is not closed, or what NumPy prints around a value.
_NUMPY_WORDS = re.compile(
    r"""('(?:[^'\\]++|\\.)*+'?|"(?:[^"\\]++|\\.)*+"?)|\b(?:np\.\w++|array)(?=\()|,\s*+dtype=[^)]*+"""
)
_NUMBER = r"-?\d++(?:\.\d*+)?+"
_NUMBERS = re.compile(rf"\[\s*+{_NUMBER}(?:(?:,\s*+|\s++){_NUMBER})*+\s*+\]")
_THOUSANDS = re.compile(r"\[\d{1,3}(?:,\d{3})++\]")


def is_absent(value: Any) -> bool:
    return value is None or (isinstance(value, float) and math.isnan(value))


def as_text(value: Any) -> str:
    if type(value) is str:
        return value
    if is_absent(value):
        return ""
    if isinstance(value, (list, dict, tuple)):
        raise BadRow(f"expected text, found {quoted(value)}")
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e16:
        return str(int(value))
    if isinstance(value, datetime):  # pandas holds a date as its midnight
        return str(value).removesuffix(" 00:00:00")
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def as_id(value: Any) -> str:
    if type(value) is int:
        return str(value)
    if type(value) is float and abs(value) > 2**53:
        raise BadRow(f"the id {value!r} was stored as a float and has lost digits; store ids as text")
    if text := as_label(value):
        # One missing id makes pandas write all the others as floats.
        return text[:-2] if text[-1] == "0" and text.endswith(".0") and text[:-2].isdigit() else text
    raise BadRow("it has no id")


def as_label(value: Any) -> str:
    """A group's name. Stray spaces and decomposed accents must not split one group in two."""
    return normalized(as_text(value).strip())


def as_number(value: Any) -> float | None:
    """A finite number, also from text with a decimal comma. None if it is not one."""
    if isinstance(value, str):
        value = value.replace(",", ".")
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    return number if math.isfinite(number) else None


def as_integer(value: Any) -> int | None:
    if type(value) is int:
        return value
    number = as_number(value)
    return int(number) if number is not None and number.is_integer() else None


def as_list(value: Any, name: str) -> list[Any]:
    if not isinstance(value, list):
        raise BadRow(f"expected a list in {name}, found {quoted(value)}")
    return value


def as_object(value: Any, name: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise BadRow(f"expected an object as {name}, found {quoted(value)}")
    return value


def as_spans(value: Any) -> tuple[str, ...]:
    if type(value) is str:
        return (value,)
    if not isinstance(value, (list, tuple)):
        return (as_text(value),)
    if len(value) > limits.SPANS_PER_ANSWER:
        raise BadRow(f"an answer has {len(value):,} spans; the limit is {limits.SPANS_PER_ANSWER}")
    return as_texts(value)


def as_texts(values: Sequence[Any]) -> tuple[str, ...]:
    for value in values:
        if type(value) is not str:
            return tuple(map(as_text, values))
    return tuple(values)


def unflatten(cell: Any) -> Any:
    """The list or object that JSON, Python or NumPy wrote into a flat cell; anything else as it is."""
    if not (isinstance(cell, str) and (cell[:1] + cell[-1:] in ("[]", "{}") or _TUPLE.fullmatch(cell))):
        return cell
    if _NUMBERS.fullmatch(cell):
        return cell if _THOUSANDS.fullmatch(cell) else list(map(_as_written, re.findall(_NUMBER, cell)))
    text = cell
    if _ARRAY_OF_STRINGS.fullmatch(cell):  # no commas: Python would run the strings together
        text = "[" + ",".join(re.findall(_QUOTED, cell)) + "]"
    for read in (json.loads, _python_value):
        try:
            return json.loads(json.dumps(read(text), ensure_ascii=False).encode())  # only what JSON could have held
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
    return cell


def _as_written(number: str) -> str | int:
    """2.50 and 007 keep their digits, as they would in a cell of their own."""
    whole = number.removesuffix(".0").removesuffix(".")
    return int(whole) if "." not in whole and len(whole) < 19 and str(int(whole)) == whole else number


def _python_value(text: str) -> Any:
    with warnings.catch_warnings(action="ignore"):
        return ast.literal_eval(_NUMPY_WORDS.sub(r"\1", text) if "np." in text or "array(" in text else text)
