"""What a set of entries means."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from types import MappingProxyType
from typing import NamedTuple

from drop_dash.review.entries import AnswerKey, Entry
from drop_dash.review.lines import UnreadableLine


class Note(NamedTuple):
    text: str
    author: str
    time: datetime
    id: str


@dataclass(frozen=True)
class ReviewState:
    """A review at one moment. Later edits do not change it."""

    tags: Mapping[AnswerKey, tuple[str, ...]]  # sorted, never empty
    notes: Mapping[AnswerKey, tuple[Note, ...]]  # oldest first, never empty
    wrong_golds: frozenset[str]  # fingerprints
    marked_reviewed: frozenset[AnswerKey]
    tag_keys: Mapping[str, int | None]  # every tag that has a key or is in use: by key, then by name
    problems: tuple[UnreadableLine, ...]
    revision: str  # a hash of the file's bytes

    def is_reviewed(self, key: AnswerKey) -> bool:
        return key in self.tags or key in self.notes or key in self.marked_reviewed or key[0] in self.wrong_golds


class StateBuilder:
    """Applies entries in order of time. New ones that come last, as most do, need no replay of the rest."""

    def __init__(self) -> None:
        self.entries: set[Entry] = set()
        self.last: Entry | None = None
        self._clear()

    def _clear(self) -> None:
        self._tags: dict[AnswerKey, tuple[str, ...]] = {}
        self._tagged: defaultdict[str, set[AnswerKey]] = defaultdict(set)
        self._notes: dict[AnswerKey, tuple[Note, ...]] = {}
        self._wrong_golds: set[str] = set()
        self._reviewed: set[AnswerKey] = set()
        self._keys: dict[str, int] = {}

    def add(self, entries: Iterable[Entry]) -> None:
        new = sorted(entry for entry in entries if entry not in self.entries)
        if not new:
            return
        self.entries.update(new)
        if self.last and (new[0] < self.last or any(entry.undoes for entry in new)):
            self._clear()
            new = sorted(self.entries)
        self.last = new[-1]
        for entry in _not_undone(new):
            self._apply(entry)

    def snapshot(self, problems: Iterable[UnreadableLine], revision: str) -> ReviewState:
        names = {tag for tag, answers in self._tagged.items() if answers} | self._keys.keys()
        ordered = sorted(names, key=lambda tag: (self._keys.get(tag, 10), tag))
        return ReviewState(
            tags=MappingProxyType(self._tags.copy()),
            notes=MappingProxyType(self._notes.copy()),
            wrong_golds=frozenset(self._wrong_golds),
            marked_reviewed=frozenset(self._reviewed),
            tag_keys=MappingProxyType({tag: self._keys.get(tag) for tag in ordered}),
            problems=tuple(problems),
            revision=revision,
        )

    def _apply(self, entry: Entry) -> None:
        answer = entry.fingerprint, entry.answer
        match entry.edit:
            case "add_tag":
                self._add_tag(answer, entry.tag)
            case "remove_tag":
                self._remove_tag(answer, entry.tag)
            case "set_note":
                self._set_note(answer, entry)
            case "mark_reviewed":
                self._reviewed.add(answer)
            case "unmark_reviewed":
                self._reviewed.discard(answer)
            case "mark_wrong_gold":
                self._wrong_golds.add(entry.fingerprint)
            case "unmark_wrong_gold":
                self._wrong_golds.discard(entry.fingerprint)
            case "rename_tag":
                self._rename_tag(entry.tag, entry.to)
            case "assign_key":
                self._keys = {tag: key for tag, key in self._keys.items() if tag != entry.tag and key != entry.key}
                if entry.key:
                    self._keys[entry.tag] = entry.key

    def _add_tag(self, answer: AnswerKey, tag: str) -> None:
        self._tagged[tag].add(answer)
        self._tags[answer] = tuple(sorted({*self._tags.get(answer, ()), tag}))

    def _remove_tag(self, answer: AnswerKey, tag: str) -> None:
        self._tagged[tag].discard(answer)
        if others := tuple(other for other in self._tags.pop(answer, ()) if other != tag):
            self._tags[answer] = others

    def _rename_tag(self, old: str, new: str) -> None:
        for answer in list(self._tagged[old]):
            self._remove_tag(answer, old)
            self._add_tag(answer, new)
        if key := self._keys.pop(old, None):
            self._keys.setdefault(new, key)

    def _set_note(self, answer: AnswerKey, entry: Entry) -> None:
        notes = [note for note in self._notes.pop(answer, ()) if note.id not in entry.replaces]
        if entry.note:
            notes.append(Note(entry.note, entry.author, entry.time, entry.id))
        if notes:
            self._notes[answer] = tuple(notes)


def _not_undone(ordered: list[Entry]) -> list[Entry]:
    """Goes backwards, since an undo counts only if no later one undoes it."""
    undone: set[str] = set()
    kept = []
    for entry in reversed(ordered):
        if entry.id not in undone:
            undone.update(entry.undoes)
            kept.append(entry)
    return kept[::-1]
