"""Makes any text file UTF-8, so that everything after it reads one encoding."""

import codecs
import re
import shutil
from itertools import islice

from drop_dash.files import limits
from drop_dash.files.scratch import Scratch
from drop_dash.files.sources import Source
from drop_dash.model.problems import Check, InputError, Log, Place

ASSUMED = Check("assumed_encoding", "Files with an assumed encoding", "If accents look wrong, name it with --encoding.")
_SAMPLE_BYTES = 2 * limits.MB
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
# Letters that a language adds to ASCII. A few accents in mostly ASCII text are too little for a
# statistical detector, but they fit only one of these.
_LATIN_ALPHABETS = (
    ("cp1252", "àáâäåæçèéêëíîïñóôöúüßœ£¥²¼½¾"),  # English, which borrows from all of the next three
    ("cp1252", "àâæçéèêëîïôœùûüÿ"),
    ("cp1252", "áéíóúñüãõçâêôàòì¿¡"),
    ("cp1252", "äöüßåøæé"),
    ("cp1250", "áčďéěíňóřšťúůýžäľĺôŕ"),
    ("cp1250", "ąćęłńóśźż"),
    ("cp1250", "áéíóöőúüű"),
    ("cp1254", "çğıöşüâîû"),
)
_OTHER_SCRIPTS = ["cp1251", "cp1253", "cp1255", "cp1256", "cp932", "gb18030", "cp949"]


def as_utf8(source: Source, encoding: str | None, log: Log) -> Source:
    sample = source.start(_SAMPLE_BYTES)
    found = _unicode_encoding(sample)
    telling = sample if found or not sample.isascii() else _first_accents(source)
    if found == "utf-8" or (found is None and _is_utf8(telling)):
        _refuse_binary(source, sample)
        return source if b"\n" in sample or b"\r" not in sample else _recode(source, "utf-8")
    if found is None:
        _refuse_binary(source, sample)
        found = encoding or _guess_code_page(telling)
        if not encoding:
            log.report(ASSUMED, Place(source.name), f"not UTF-8, so read as {found}")
    return _recode(source, found)


def _first_accents(source: Source) -> bytes:
    """The first stretch that is not ASCII. A file of gigabytes is not searched to its end for one."""
    with source.path.open("rb") as file:
        blocks = islice(iter(lambda: file.read(limits.MB), b""), 256)
        return next((block + file.read(limits.MB) for block in blocks if not block.isascii()), b"")


def _unicode_encoding(sample: bytes) -> str | None:
    if sample.startswith(codecs.BOM_UTF8):
        return "utf-8"
    for mark, name in _MARKS.items():
        if sample.startswith(mark):
            return name
    # Without a mark, UTF-16 shows in the ASCII that starts a header or a JSON key.
    if re.match(rb"([\t-~]\x00){3}", sample):
        return "utf-16-le"
    return "utf-16-be" if re.match(rb"(\x00[\t-~]){3}", sample) else None


def _is_utf8(sample: bytes) -> bool:
    """True also with a few damaged bytes: those cost their own rows, not the reading of all the others."""
    text = codecs.getincrementaldecoder("utf-8")("surrogateescape").decode(sample)
    if text.isascii():
        return True
    valid = len(text.encode("utf-8", "ignore").decode())
    return len(text) - valid < valid - len(text.encode("ascii", "ignore"))


def _refuse_binary(source: Source, sample: bytes) -> None:
    start = sample[:4096]
    if len(re.findall(rb"[\x00-\x08\x0e-\x1a]", start)) > max(2, len(start) // 50):
        old_excel = " It looks like an old .xls workbook: save it as xlsx." * start.startswith(b"\xd0\xcf")
        raise InputError(
            f"{source.name} is a binary file. Expected JSON, JSON lines, CSV, TSV, Parquet or xlsx, "
            f"packed or not.{old_excel}"
        )


def _guess_code_page(sample: bytes) -> str:
    high = b" ".join(re.findall(rb"[\x80-\xff]+", sample[: limits.MB]) or [b""])
    whole_words = sum(len(run) for run in high.split(b" ") if len(run) > 3)
    if whole_words > len(high) / 3:
        from charset_normalizer import from_bytes

        words = b" ".join(re.findall(rb"[^\x00-\x3f]*[\x80-\xff][^\x00-\x3f]*", sample[: limits.MB // 16]))
        if best := from_bytes(words, cp_isolation=_OTHER_SCRIPTS).best():
            return best.encoding

    def fit(candidate: tuple[str, str]) -> int:
        page, alphabet = candidate
        return sum(letter in alphabet for letter in high.decode(page, "replace").replace("İ", "ı").lower())

    return max(_LATIN_ALPHABETS, key=fit)[0]


def _recode(source: Source, encoding: str) -> Source:
    scratch = Scratch()
    copy = Source(source.name, scratch.new_file(), scratch)
    try:
        # A lone carriage return ends a line only in a file that has no other line ends.
        newline = "" if b"\n" in source.start(_SAMPLE_BYTES) else None
        with (
            source.path.open(encoding=encoding, errors="replace", newline=newline) as original,
            copy.path.open("w", encoding="utf-8", newline="") as target,
        ):
            shutil.copyfileobj(original, target)
    except (LookupError, UnicodeError) as error:
        raise InputError(
            f"{source.name} cannot be read as {encoding} ({error}). Give --encoding a name such as cp1250."
        ) from None
    return copy
