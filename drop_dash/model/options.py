"""The letters of a multiple-choice question's options, and which option wins."""

import math
from collections.abc import Sequence

OPTION_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"


def letter_index(text: str, option_count: int) -> int | None:
    letter = text.strip().upper()
    index = OPTION_LETTERS.find(letter) if len(letter) == 1 else -1
    return index if 0 <= index < option_count else None


def highest(scores: Sequence[float]) -> int | None:
    """The first wins a tie, and NaN never wins."""
    usable = [index for index, score in enumerate(scores) if not math.isnan(score)]
    return max(usable, key=scores.__getitem__, default=None)
