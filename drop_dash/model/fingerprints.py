"""A question's fingerprint: the same in every file, folder, order and format.

Reviews store it, so a change to this recipe needs a new version and a migration.
"""

from collections.abc import Sequence

from xxhash import xxh3_64_intdigest

from drop_dash.model.accents import normalized

FINGERPRINT_VERSION = 1
_WHITE_SPACE = b" \t\r\n"


def text_hash(text: str, seed: int = 0) -> int:
    """Exports differ in white space, so that is left out."""
    return xxh3_64_intdigest(text.encode().translate(None, _WHITE_SPACE), seed)


def passage_digest(text: str) -> int:
    return text_hash(normalized(text))


def fingerprint(text: str, passage: int, options: Sequence[str], language: str, id: str = "") -> int:
    """`passage` is its digest, or 0. A question without text is known by its id."""
    if not text or text.isspace():
        return text_hash(f"\x1e{id}")
    ordered = sorted([normalized(option).strip() for option in options]) if options else ()
    return text_hash(normalized("\x1f".join((text, *ordered, language))), passage)


def as_hex(fingerprint: int) -> str:
    return f"{fingerprint:016x}"
