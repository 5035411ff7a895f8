"""What a rule reads, and what it gives back."""

from collections.abc import Sequence
from typing import NamedTuple


class Output(NamedTuple):
    text: str  # without what is ignored
    lowered: str
    options: Sequence[str] | None  # None when the answer is a text


class Found(NamedTuple):
    answer: str
    start: int
    end: int
