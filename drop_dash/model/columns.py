"""Dimensions are the columns that questions are grouped, filtered and sliced by."""

from bisect import bisect_right
from dataclasses import dataclass
from itertools import pairwise

NONE = "(none)"


@dataclass(frozen=True)
class Dimension:
    name: str
    label: str
    # Known only from the answer. Such a dimension never makes a slice, nor narrows a verdict.
    from_answer: bool = False
    order: tuple[str, ...] = ()
    # Rarer values than the `most` commonest are merged.
    most: int | None = None
    is_user_column: bool = False
    caption: str = ""


class Bins:
    """Fixed ranges, so that a question is in the same one in every run."""

    def __init__(self, *edges: int, unit: str = "") -> None:
        self._edges = edges
        inner = (f"{low:,}–{high - 1:,}{unit}" for low, high in pairwise(edges))
        self.labels = (f"under {edges[0]:,}{unit}", *inner, f"{edges[-1]:,}{unit} or more")

    def __call__(self, value: float) -> str:
        return self.labels[bisect_right(self._edges, value)]


FIFTHS = Bins(20, 40, 60, 80, unit="%")
SCORE_BANDS = ("0", "0–20", "20–40", "40–60", "60–80", "80–100", "100")

OUTCOME = Dimension("outcome", "Outcome", from_answer=True, order=("right", "partly right", "wrong", "missing"))
SCORE_BAND = Dimension("score_band", "Score band", from_answer=True, order=SCORE_BANDS)
CAUSE = Dimension("cause", "Cause", from_answer=True)
HEAD = Dimension("head", "Head (predicted_ability)", from_answer=True)
ANSWER_TYPE = Dimension(
    "answer_type",
    "Answer type",
    from_answer=True,
    caption="Of the gold that scores best. Slices and comparisons go by the first gold's type, so their counts differ.",
)
GOLD_TYPE = Dimension(
    "gold_type",
    "First gold's type",
    caption="The first gold's type is the same in every run, unlike the answer type, which is the best-scoring gold's.",
)
LANGUAGE = Dimension("language", "Language")
WORDING = Dimension("wording", "Question wording", most=24)
