"""What can be wrong with input: a refusal when there can be no result, a report when there can."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple


class InputError(ValueError):
    """The files cannot give a result. The message names the file, the cause and the remedy."""


class ColumnsUnclear(InputError):
    """A table was read, but what its columns mean is open. The page asks over a preview."""


class SeveralRuns(InputError):
    """One path holds more than one run. The dashboard opens `paths` one by one."""

    def __init__(self, message: str, paths: Sequence[Path]) -> None:
        super().__init__(message)
        self.paths = list(paths)


class BadRow(Exception):
    """One row cannot be read. It is reported and the rest go on."""


class Place(NamedTuple):
    """A row of an input file. `unit` is "line", or "row" where lines mean nothing."""

    file: str
    unit: str = ""
    number: int = 0

    def __str__(self) -> str:
        return f"{self.file} {self.unit} {self.number}" if self.number else self.file


class Check(NamedTuple):
    """One thing to look out for. Those that are not problems only mark questions as worth a look."""

    kind: str
    label: str
    meaning: str
    is_problem: bool = True


@dataclass
class Problem:
    """All the cases of one check: where each is, and the frame rows of those that are questions."""

    check: Check
    cases: list[tuple[Place, str]] = field(default_factory=list)
    rows: dict[int, str] = field(default_factory=dict)  # with what was found in each

    @property
    def kind(self) -> str:
        return self.check.kind

    @property
    def count(self) -> int:
        return len(self.cases)

    @property
    def message(self) -> str:
        place, detail = self.cases[0]
        first = f"{place}: {detail}" if detail else str(place)
        return f"{self.check.label}: {self.count:,}. {self.check.meaning} First: {first}"

    def to_dict(self) -> dict[str, object]:
        return {"kind": self.kind, "count": self.count, "message": self.message}


# How a scorer reports something about the question in hand.
Report = Callable[[Check, str], None]


class Log:
    """Collects the problems of one load, and notes on how its files were read."""

    def __init__(self) -> None:
        self.found: dict[str, Problem] = {}
        self.notes: list[str] = []

    def report(self, check: Check, place: Place, detail: str = "", row: int | None = None) -> None:
        problem = self.found.get(check.kind)
        if problem is None:
            problem = self.found[check.kind] = Problem(check)
        problem.cases.append((place, detail))
        if row is not None:
            problem.rows[row] = detail

    def note(self, sentence: str) -> None:
        if sentence not in self.notes:
            self.notes.append(sentence)


MALFORMED = Check("malformed_row", "Malformed rows", "They could not be read and were left out.")


def quoted(value: object, length: int = 60) -> str:
    """A user's value, short and on one line, for use in a message."""
    text = repr(value[: length + 1] if isinstance(value, str) else value)
    return text if len(text) <= length + 2 else text[:length] + "…"


def listed(values: Sequence[object], most: int = 3) -> str:
    return ", ".join(map(quoted, values[:most])) + (", …" if len(values) > most else "")
