"""A review's entries, kept in step with storage that others may also write to. Safe to share between threads."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import xxhash

from drop_dash.review.entries import Entry
from drop_dash.review.lines import check_is_review, check_size, new_line, read_lines
from drop_dash.review.state import ReviewState, StateBuilder
from drop_dash.review.storage import FileStorage, MemoryStorage

_TICK = timedelta(microseconds=1)


def now() -> datetime:
    return datetime.now(UTC)


class EntryLog:
    def __init__(self, storage: FileStorage | MemoryStorage) -> None:
        self.storage = storage
        self.lock = threading.RLock()
        self._stamp: object = None
        self._data = b""
        self._line_count = 0
        self._builder = StateBuilder()
        self._state = self._builder.snapshot((), xxhash.xxh3_64_hexdigest(b""))

    def state(self) -> ReviewState:
        with self.lock:
            self._refresh()
            return self._state

    def data(self) -> bytes:
        with self.lock:
            self._refresh()
            return self._data

    def ids(self) -> set[str]:
        with self.lock:
            self._refresh()
            return {entry.id for entry in self._builder.entries}

    def add_edits(self, edits: Sequence[Mapping[str, object]], author: str) -> list[str]:
        """Each edit is dated after every entry in the file, so that it wins over them whatever the clocks say."""
        with self._writing():
            last = self._builder.last
            start = max(now(), last.time + _TICK) if last else now()
            lines = dict(new_line(edit, author, start + index * _TICK) for index, edit in enumerate(edits))
            self._append(b"".join(lines.values()))
        return list(lines)

    def add_entries(self, entries: Mapping[Entry, bytes]) -> int:
        """Copies the entries that are not here yet, as they were written, and counts them."""
        if not entries:
            return 0
        with self._writing():
            lines = [text + b"\n" for entry, text in entries.items() if entry not in self._builder.entries]
            if lines:
                self._append(b"".join(lines))
        return len(lines)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        with self.lock:
            self._refresh()  # refuses a wrong file before a lock file is put beside it
            with self.storage.locked():
                self._refresh(force=True)  # a network drive may give an old stamp
                yield

    def _append(self, lines: bytes) -> None:
        if self._data and not self._data.endswith(b"\n"):
            lines = b"\n" + lines
        check_size(len(self._data) + len(lines), self.storage.name)
        self.storage.append(lines)
        self._stamp = object()  # equals no stamp, so the next look reads the file

    def _refresh(self, force: bool = False) -> None:
        stamp = self.storage.stamp()
        if force or stamp != self._stamp:
            data = self.storage.read()
            if data != self._data:
                self._load(data)
            self._stamp = stamp

    def _load(self, data: bytes) -> None:
        """If the file has only grown, parses from the end of the last finished line. Otherwise starts again."""
        check_is_review(data, self.storage.name)
        has_grown = data.startswith(self._data)
        offset, line_count = (self._data.rfind(b"\n") + 1, self._line_count) if has_grown else (0, 0)
        entries, problems = read_lines(data[offset:], self.storage.name, line_count + 1)
        if not has_grown:
            self._builder = StateBuilder()
        self._builder.add(entries)
        earlier = [problem for problem in self._state.problems if problem.line <= line_count]
        self._state = self._builder.snapshot(earlier + problems, xxhash.xxh3_64_hexdigest(data))
        self._data, self._line_count = data, line_count + data.count(b"\n", offset)
