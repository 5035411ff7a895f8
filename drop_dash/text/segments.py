"""From a text and overlapping ranges to flat segments."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from drop_dash.model.views import Role, Segment

Range = tuple[int, int]


class Mark(NamedTuple):
    role: Role
    start: int
    end: int


def marks_of(role: Role, ranges: Iterable[Range]) -> list[Mark]:
    return [Mark(role, start, end) for start, end in ranges]


def segments(text: str, marks: Iterable[Mark]) -> list[Segment]:
    """The segments rejoin to `text`. None starts with an accent that belongs to the letter before it."""
    changes: defaultdict[int, Counter[Role]] = defaultdict(Counter)
    for role, start, end in marks:
        start, end = _edge(text, start), _edge(text, end)
        if start < end:
            changes[start][role] += 1
            changes[end][role] -= 1
    active: Counter[Role] = Counter()
    found: list[Segment] = []
    for start, end in pairwise(sorted({0, len(text), *changes})):
        active.update(changes[start])
        roles = tuple(sorted(+active))
        joined = found.pop().text if found and found[-1].roles == roles else ""
        found.append(Segment(joined + text[start:end], roles))
    return found


def _edge(text: str, position: int) -> int:
    position = min(max(position, 0), len(text))
    while 0 < position < len(text) and unicodedata.combining(text[position]):
        position += 1
    return position
