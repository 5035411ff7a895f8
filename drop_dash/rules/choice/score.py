"""Multiple choice as lm-evaluation-harness scores it, and BenCzechMark's two further metrics."""

import math
from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from drop_dash.model.options import highest

NO_CHOICE = "no valid letter"
# What each metric divides a log-probability by.
LENGTHS: dict[str, Callable[[str], int]] = {
    "acc": lambda scored: 1,
    "acc_norm": len,
    "acc_bytes": lambda scored: len(scored.encode()),
}


def choose(metric: str, log_probabilities: Sequence[float], scored: Sequence[str]) -> int | None:
    return highest(log_probabilities, list(map(LENGTHS[metric], scored)))


def probabilities(log_probabilities: Sequence[float]) -> list[float]:
    """Softmax over the options. All zero if no option has a usable score."""
    top = max(filter(math.isfinite, log_probabilities), default=0.0)
    weights = [math.exp(score - top) if math.isfinite(score) else 0.0 for score in log_probabilities]
    total = sum(weights) or 1.0
    return [weight / total for weight in weights]


def macro_f1(gold: np.ndarray, chosen: np.ndarray) -> float:
    """The mean F1 over the options, by index, that are a gold or a choice. No choice (-1) is a miss, not a class."""
    totals = np.bincount(np.concatenate([gold, chosen[chosen >= 0]]))
    hits = np.bincount(gold[gold == chosen], minlength=len(totals))
    return float(np.mean(2 * hits[totals > 0] / totals[totals > 0])) if len(gold) else math.nan


def auroc(gold: np.ndarray, shares: pd.DataFrame) -> float:
    """The mean over options of the area under the curve for that option against the rest: Mann and Whitney's U."""
    ranks = shares.rank()
    of_golds = ranks.where(gold[:, np.newaxis] == np.arange(shares.shape[1]))
    hits, others = of_golds.count(), ranks.count() - of_golds.count()
    return float(((of_golds.sum() - hits * (hits + 1) / 2) / (hits * others).where(hits * others > 0)).mean())
