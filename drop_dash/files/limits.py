"""Bounds on input, all well above real use. docs/files.md lists them."""

from drop_dash.model.problems import InputError

MB = 1 << 20

LINE_BYTES = 64 * MB
# JSON documents, CSV, Parquet and xlsx are read whole. JSON lines are streamed and have no such bound.
WHOLE_FILE_BYTES = 1024 * MB
UNPACKED_BYTES = 32 * 1024 * MB
# Past the allowance, an archive may grow only so many times: text packs 3 to 100 times, a bomb 1,000.
UNPACKED_ALLOWANCE = 128 * MB
UNPACKED_RATIO = 400
FILES = 10_000
COLUMNS = 2_000
# Python cannot print or copy a value that is nested much deeper.
JSON_LEVELS = 400
SPANS_PER_ANSWER = 100


def check_columns(name: str, count: int) -> None:
    if count > COLUMNS:
        raise InputError(f"{name} has {count:,} columns; the limit is {COLUMNS:,}. Remove those that are not needed.")


def check_unpacked_size(name: str, size: int, packed_bytes: int) -> None:
    limit = min(UNPACKED_BYTES, max(UNPACKED_ALLOWANCE, packed_bytes * UNPACKED_RATIO))
    if size > limit:
        raise InputError(
            f"{name} unpacks to more than {limit // MB:,} MB, the limit for a packed file of its size. "
            "If that is right, unpack it yourself, or save it as plain text, and open the result."
        )
