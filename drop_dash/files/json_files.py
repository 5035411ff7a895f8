"""JSON documents, JSON arrays and JSON lines, told apart by content."""

import codecs
import json
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import orjson

from drop_dash.files import limits
from drop_dash.files.sheet import Row, Sheet, check_whole_size
from drop_dash.files.sources import Source
from drop_dash.model.problems import MALFORMED, BadRow, InputError, Log, Place, quoted

_SURROGATE = re.compile("[\ud800-\udfff]")
_LARGEST_EXACT = float(2**63)


def parse(data: bytes, exact: bool = False) -> Any:
    """orjson, then the standard parser for what Python programs write and orjson refuses."""
    if not exact:
        try:
            return orjson.loads(data)
        except orjson.JSONDecodeError:
            pass
    try:
        text = data.decode("utf-8-sig")
        value = json.loads(text, strict=False)
        if re.search(r"\\u[dD][89a-fA-F]", text):
            value = json.loads(_SURROGATE.sub("\ufffd", json.dumps(value, ensure_ascii=False)))
    except UnicodeDecodeError as error:
        raise BadRow(f"byte {error.start + 1} is not UTF-8") from None
    except RecursionError:
        raise BadRow("it is nested more than about 1,000 levels deep") from None
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}" if error.lineno > 1 else f"column {error.colno}"
        cut = "Unterminated" in error.msg or error.pos >= len(text.rstrip())
        raise BadRow(f"not valid JSON at {where}: {'it is cut short' if cut else error.msg}") from None
    except ValueError:
        raise BadRow("it holds a number with thousands of digits") from None
    return value


def members(source: Source) -> list[tuple[str, Any]]:
    """The members of a JSON object in order, repeated names included: a dict would drop those unseen."""
    last: list[tuple[str, Any]] = []

    def keep(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        last[:] = pairs  # the outermost object closes last
        return dict(pairs)

    json.loads(source.path.read_bytes().decode("utf-8-sig"), object_pairs_hook=keep, strict=False)
    if _SURROGATE.search(json.dumps(last, ensure_ascii=False)):
        return [(name, value) for name, value in parse(json.dumps(last).encode())]
    return last


def looks_like_json(source: Source) -> bool:
    """True also below a stray line or two, such as a log message above JSON lines."""
    start = source.start(limits.MB).removeprefix(codecs.BOM_UTF8).lstrip()
    if re.match(rb'\{|\[\s*([\[\]{"\d-]|$)', start):
        return True
    below = [line for line in start.split(b"\n", 8)[1:8] if line.strip()]
    return any(line.startswith(b'{"') and _is_object(line) for line in below)


def open_json(source: Source, log: Log) -> Sheet:
    lines = _first_lines(source)
    whole = [_is_object(line) for line in lines]
    if len(lines) > 1 and (whole[0] or (len(whole) > 2 and all(whole[1:]))):
        return Sheet(source.name, log, source, _json_lines(source, log))
    check_whole_size(source, source.size)
    try:
        document = parse(source.path.read_bytes())
    except BadRow as error:
        # In a damaged array only the last item stands alone, and it must not pass for the whole file.
        if any(whole) and not lines[0].lstrip().startswith(b"[") and not lines[0].rstrip().endswith(b"["):
            return Sheet(source.name, log, source, _json_lines(source, log))
        raise InputError(
            f"{source.name} cannot be read: {error}. Expected one JSON value, or one JSON object a line. "
            "Mend it there, or export it again."
        ) from None
    if isinstance(document, dict):
        return Sheet(source.name, log, source, document=document)
    if any(isinstance(item, dict) and _has_huge_number(item) for item in document):
        document = parse(source.path.read_bytes(), exact=True)
    return Sheet(source.name, log, source, rows_of(document, source.name, log))


def rows_of(items: Iterable[Any], name: str, log: Log) -> Iterator[Row]:
    for number, item in enumerate(items, 1):
        place = Place(name, "row", number)
        if isinstance(item, dict):
            yield Row(place, item)
        else:
            log.report(MALFORMED, place, f"expected a JSON object, found {quoted(item)}")


def _first_lines(source: Source) -> list[bytes]:
    with source.path.open("rb", buffering=limits.MB) as file:
        pieces = iter(lambda: file.readline(limits.LINE_BYTES + 1), b"")
        lines = []
        for line in islice((piece for piece in pieces if not piece.isspace()), 6):
            if len(line) > limits.LINE_BYTES:
                break
            lines.append(line)
    # One line is a document, and is better not parsed twice.
    return lines if len(lines) > 1 else []


def _is_object(line: bytes) -> bool:
    try:
        return isinstance(parse(line), dict)
    except BadRow:
        return False


def _has_huge_number(values: dict[str, Any]) -> bool:
    """orjson turns integers past 64 bits into floats, which would merge ids."""
    return float in map(type, values.values()) and any(
        abs(value) >= _LARGEST_EXACT for value in values.values() if type(value) is float
    )


def _json_lines(source: Source, log: Log) -> Iterator[Row]:
    offset = 0
    with source.path.open("rb", buffering=limits.MB) as file:
        for number, line in enumerate(iter(lambda: file.readline(limits.LINE_BYTES + 1), b""), 1):
            place = Place(source.name, "line", number)
            if len(line) > limits.LINE_BYTES:
                raise InputError(
                    f"{place} is longer than {limits.LINE_BYTES // limits.MB} MB, the limit for a line. "
                    "Expected one JSON object a line."
                )
            try:
                if not line.isspace():
                    values = parse(line)
                    if not isinstance(values, dict):
                        raise BadRow(f"expected a JSON object, found {quoted(values)}")
                    exact = parse(line, exact=True) if _has_huge_number(values) else values
                    yield Row(place, exact, offset, len(line))
            except BadRow as error:
                if line.strip() != codecs.BOM_UTF8:
                    log.report(MALFORMED, place, str(error))
            offset += len(line)
