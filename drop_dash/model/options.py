"""The letters of a multiple-choice question's options, and which option wins."""

import math
from collections.abc import Sequence

OPTION_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
_INDEX_BY_LETTER = {letter: index for index, letter in enumerate(OPTION_LETTERS)}


def letter_index(text: str, option_count: int) -> int | None:
    index = _INDEX_BY_LETTER.get(text.strip().upper(), option_count)
    return index if index < option_count else None


def highest(scores: Sequence[float]) -> int | None:
    """The first wins a tie, and NaN never wins."""
    usable = [index for index, score in enumerate(scores) if not math.isnan(score)]
    return max(usable, key=scores.__getitem__, default=None)
