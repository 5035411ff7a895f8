"""One entry of a review: its fields, and the form in which answers, tags and notes are stored.

Saved files depend on all of this. A change of meaning needs a new FORMAT_VERSION, and must still read the old one.
"""

import hashlib
import re
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from typing import Any, NamedTuple

from drop_dash.model.accents import tidied
from drop_dash.model.fingerprints import FINGERPRINT_VERSION
from drop_dash.model.problems import InputError

VERSION_FIELD = "drop_dash_review"
FORMAT_VERSION = 1
MAX_TAG_LENGTH = 60
MAX_NOTE_LENGTH = 5_000
EXCERPT_LENGTH = 80

AnswerKey = tuple[str, str]  # a question's fingerprint, and the `answer_key` of an answer to it


def _encodable(text: str) -> str:
    """JSON input can hold half a surrogate pair, which UTF-8 cannot. It becomes a question mark."""
    return text.encode(errors="replace").decode()


def one_line(text: str) -> str:
    return tidied(_encodable(text))


def answer_key(answer: str) -> str:
    """The form in which answers are stored and matched. A key is its own key."""
    text = one_line(answer)
    if len(text) <= EXCERPT_LENGTH:
        return text
    return f"{text[:60]}… #{hashlib.sha256(text.encode()).hexdigest()[:16]}"


def clean_tag(tag: str) -> str:
    name = one_line(tag)
    if not 0 < len(name) <= MAX_TAG_LENGTH:
        raise InputError(f"This tag has {len(name):,} characters. Give it a name of 1 to {MAX_TAG_LENGTH}.")
    return name


def clean_note(note: str) -> str:
    text = _encodable(note).strip()
    if len(text) > MAX_NOTE_LENGTH:
        raise InputError(f"This note has {len(text):,} characters. Shorten it to {MAX_NOTE_LENGTH:,}.")
    return text


class Subject(NamedTuple):
    """The answer that an edit is about. The question's id and text are stored only for people who read the file."""

    fingerprint: str
    answer: str = ""
    question_id: str = ""
    question: str = ""

    @property
    def key(self) -> AnswerKey:
        return self.fingerprint, answer_key(self.answer)

    def question_fields(self) -> dict[str, object]:
        text = one_line(self.question)
        return {
            "question_id": one_line(self.question_id),
            "question": text if len(text) <= EXCERPT_LENGTH else text[: EXCERPT_LENGTH - 1] + "…",
            "fingerprint": self.fingerprint,
            "fingerprint_version": FINGERPRINT_VERSION,
        }

    def answer_fields(self) -> dict[str, object]:
        return {"answer": answer_key(self.answer), **self.question_fields()}


class Entry(NamedTuple):
    """An edit as read from a line. Entries sort in the order in which they apply."""

    time: datetime
    id: str
    author: str
    edit: str
    fingerprint: str = ""
    answer: str = ""
    tag: str = ""
    to: str = ""
    key: int = 0  # 0 for no key
    note: str = ""
    replaces: tuple[str, ...] = ()
    undoes: tuple[str, ...] = ()


_QUESTION = ("fingerprint", "fingerprint_version")
_ANSWER = (*_QUESTION, "answer")
EDIT_FIELDS = {
    "add_tag": (*_ANSWER, "tag"),
    "remove_tag": (*_ANSWER, "tag"),
    "set_note": (*_ANSWER, "note", "replaces"),
    "mark_reviewed": _ANSWER,
    "unmark_reviewed": _ANSWER,
    "mark_wrong_gold": _QUESTION,
    "unmark_wrong_gold": _QUESTION,
    "rename_tag": ("tag", "to"),
    "assign_key": ("tag", "key"),
    "undo": ("undoes",),
}


def _require(condition: object) -> None:
    if not condition:
        raise ValueError


def _text(value: Any) -> str:
    _require(isinstance(value, str))
    return str(value)


def _name(value: Any) -> str:
    name = one_line(_text(value))
    _require(name)
    return name


def _time(value: Any) -> datetime:
    time = datetime.fromisoformat(value)
    _require(time.tzinfo and 1 < time.year < 9999)  # there must be room for later times
    return time.astimezone(UTC)


def _edit(value: Any) -> str:
    _require(value in EDIT_FIELDS)
    return str(value)


def _fingerprint(value: Any) -> str:
    _require(re.fullmatch("[0-9a-f]{16}", value))
    return str(value)


def _key(value: Any) -> int:
    _require(value is None or (type(value) is int and 1 <= value <= 9))
    return int(value or 0)


def _ids(value: Any) -> tuple[str, ...]:
    _require(isinstance(value, list))
    return tuple(map(_name, value))


# For each field: what reads it, and what it must be.
_FIELDS: dict[str, tuple[Callable[[Any], Any], str]] = {
    VERSION_FIELD: (lambda value: _require(value == FORMAT_VERSION), str(FORMAT_VERSION)),
    "time": (_time, "an ISO 8601 time with a zone, before the year 9999"),
    "id": (_name, "text that is not empty"),
    "author": (_text, "text"),
    "edit": (_edit, "one of " + ", ".join(EDIT_FIELDS)),
    "fingerprint": (_fingerprint, "16 lower-case hex digits"),
    "fingerprint_version": (lambda value: _require(value == FINGERPRINT_VERSION), str(FINGERPRINT_VERSION)),
    "answer": (lambda value: answer_key(_text(value)), "text"),
    "tag": (_name, "text that is not empty"),
    "to": (_name, "text that is not empty"),
    "key": (_key, "a number from 1 to 9, or null"),
    "note": (_text, "text"),
    "replaces": (_ids, "a list of entry ids"),
    "undoes": (_ids, "a list of entry ids"),
}


def read_entry(fields: Mapping[str, object]) -> Entry:
    """Raises a ValueError that names the first wrong field. Unknown fields are ignored."""

    def read(name: str) -> Any:
        reader, expected = _FIELDS[name]
        try:
            return reader(fields[name])
        except (KeyError, TypeError, ValueError):
            raise ValueError(f'"{name}" must be {expected}') from None

    read(VERSION_FIELD)
    values = {name: read(name) for name in ("time", "id", "author", "edit", *EDIT_FIELDS[read("edit")])}
    values.pop("fingerprint_version", None)
    return Entry(**values)
