"""The edits that can be made to a review."""

import getpass
import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from drop_dash.model.problems import InputError
from drop_dash.review.entries import Subject, clean_note, clean_tag, one_line
from drop_dash.review.lines import UnreadableLine, check_is_review, read_lines
from drop_dash.review.log import EntryLog
from drop_dash.review.state import ReviewState
from drop_dash.review.storage import FileStorage, MemoryStorage

Edit = dict[str, object]


class MergeResult(NamedTuple):
    added: int
    already_present: int
    problems: tuple[UnreadableLine, ...]  # lines of the other file, which were not copied


class ReviewStore:
    """A review in the file at `path`, or only in memory. Threads may share a store, and processes a file.

    An edit returns its entry's id, for `undo`, once it is on disk. Otherwise it raises InputError.
    """

    def __init__(self, path: str | os.PathLike[str] | None = None, author: str | None = None) -> None:
        self.path = None if path is None else Path(os.path.realpath(Path(path).expanduser()))
        self.author = one_line(author or "") or one_line(_login_name())
        self._log = EntryLog(FileStorage(self.path) if self.path else MemoryStorage())

    def state(self) -> ReviewState:
        """The review with every writer's edits. It is the same object for as long as the file is unchanged."""
        return self._log.state()

    def to_bytes(self) -> bytes:
        return self._log.data()

    def add_tag(self, subject: Subject, tag: str) -> str:
        return self._save(_tag_edit("add_tag", subject, tag))

    def remove_tag(self, subject: Subject, tag: str) -> str:
        return self._save(_tag_edit("remove_tag", subject, tag))

    def set_note(self, subject: Subject, note: str) -> str:
        """Replaces this author's note on the answer. An empty one deletes it."""
        with self._log.lock:
            return self._save(self._note_edit(subject, note))

    def set_wrong_gold(self, subject: Subject, is_wrong: bool = True) -> str:
        return self._save(_gold_edit(subject, is_wrong))

    def set_reviewed(self, subject: Subject, is_reviewed: bool = True) -> str:
        return self._save(_reviewed_edit(subject, is_reviewed))

    def add(self, subject: Subject, tags: Iterable[str] = (), note: str = "", gold_is_wrong: bool = False) -> list[str]:
        """Saves several edits in one write, and removes nothing. With none given, marks the answer as reviewed."""
        edits = [_tag_edit("add_tag", subject, tag) for tag in ([tags] if isinstance(tags, str) else tags)]
        with self._log.lock:
            if note.strip():
                edits.append(self._note_edit(subject, note))
            if gold_is_wrong:
                edits.append(_gold_edit(subject, True))
            return self._log.add_edits(edits or [_reviewed_edit(subject, True)], self.author)

    def rename_tag(self, tag: str, to: str) -> str:
        """If a tag named `to` exists, the two become one."""
        return self._save({"edit": "rename_tag", "tag": one_line(tag), "to": clean_tag(to)})

    def assign_key(self, tag: str, key: int | None) -> str:
        """Gives the tag a key from 1 to 9, taking it from any other tag. None frees the tag's key."""
        return self._save({"edit": "assign_key", "tag": clean_tag(tag), "key": key})

    def undo(self, entry_id: str, *more_ids: str) -> str:
        """Makes the review what it would be without these entries. Undoing an undo brings them back."""
        ids = [entry_id, *more_ids]
        if missing := set(ids) - self._log.ids():
            raise InputError(
                f"{self._log.storage.name} has no entry {min(missing)!r} to undo. "
                "If the file was replaced, merge the earlier one into it."
            )
        return self._save({"edit": "undo", "undoes": ids})

    def merge(self, data: bytes, name: str = "The other review") -> MergeResult:
        """Adds the entries of another review. `name` is what messages call it."""
        check_is_review(data, name)
        entries, problems = read_lines(data, name)
        added = self._log.add_entries(entries)
        return MergeResult(added, len(entries) - added, tuple(problems))

    def _note_edit(self, subject: Subject, note: str) -> Edit:
        own = [old.id for old in self.state().notes.get(subject.key, ()) if old.author == self.author]
        return {"edit": "set_note", "note": clean_note(note), **subject.answer_fields(), "replaces": own}

    def _save(self, edit: Edit) -> str:
        return self._log.add_edits([edit], self.author)[0]


def _tag_edit(edit: str, subject: Subject, tag: str) -> Edit:
    return {"edit": edit, "tag": clean_tag(tag), **subject.answer_fields()}


def _gold_edit(subject: Subject, is_wrong: bool) -> Edit:
    return {"edit": "mark_wrong_gold" if is_wrong else "unmark_wrong_gold", **subject.question_fields()}


def _reviewed_edit(subject: Subject, is_reviewed: bool) -> Edit:
    return {"edit": "mark_reviewed" if is_reviewed else "unmark_reviewed", **subject.answer_fields()}


def _login_name() -> str:
    try:
        return getpass.getuser()
    except (ImportError, KeyError, OSError):  # a container may run under a user id that has no name
        return "unknown"
