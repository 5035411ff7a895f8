"""The letters of a multiple-choice question's options, and which option wins."""

import math
from collections.abc import Sequence

OPTION_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
MOST_OPTIONS = 256
# After Z come AA, AB and so on. The limit ends them before NA and NO, which models write for no answer.
OPTION_NAMES = tuple(first + last for first in ("", *OPTION_LETTERS) for last in OPTION_LETTERS)[:MOST_OPTIONS]
# In `Prediction.stored`: the harness's verdict on a generated choice. It counts, as the task defines what matches.
VERDICT = "logged verdict"
_INDEX_BY_NAME = {name: index for index, name in enumerate(OPTION_NAMES)}


def letter_index(text: str, option_count: int) -> int | None:
    index = _INDEX_BY_NAME.get(text.strip().upper(), option_count)
    return index if index < option_count else None


def highest(scores: Sequence[float], lengths: Sequence[int] = ()) -> int | None:
    """The first wins a tie, and NaN never wins. Each score is divided by its length, if those are given."""
    if len(set(lengths)) > 1:
        # An empty option divides by zero, which is minus infinity in the harness's NumPy.
        scores = [score / size if size else score * math.inf for score, size in zip(scores, lengths, strict=True)]
    top = max(scores, default=math.nan)
    if math.isnan(top):  # `max` passes over a NaN unless it comes first
        top = max((score for score in scores if not math.isnan(score)), default=math.nan)
    return None if math.isnan(top) else scores.index(top)
