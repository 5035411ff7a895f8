"""Multiple choice as lm-evaluation-harness scores it, and BenCzechMark's two further metrics."""

import math
from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from drop_dash.model.options import highest

# What each metric divides a log-probability by.
LENGTHS: dict[str, Callable[[str], int]] = {
    "acc": lambda scored: 1,
    "acc_norm": len,
    "acc_bytes": lambda scored: len(scored.encode()),
}


def choose(metric: str, log_probabilities: Sequence[float], scored: Sequence[str]) -> int | None:
    lengths = map(LENGTHS[metric], scored)
    # An empty option divides by zero, which is minus infinity in the harness's NumPy.
    return highest(
        [
            score / length if length else score * math.inf
            for score, length in zip(log_probabilities, lengths, strict=True)
        ]
    )


def probabilities(log_probabilities: Sequence[float]) -> list[float]:
    """Softmax over the options. All zero if no option has a usable score."""
    top = max((score for score in log_probabilities if math.isfinite(score)), default=0.0)
    weights = [math.exp(score - top) if math.isfinite(score) else 0.0 for score in log_probabilities]
    total = sum(weights) or 1.0
    return [weight / total for weight in weights]


def macro_f1(gold: np.ndarray, chosen: np.ndarray, letters: Sequence[str]) -> float:
    """The mean F1 over the letters that are a gold or a choice. No choice is a miss, not a class."""
    scores = [
        2 * ((gold == letter) & (chosen == letter)).sum() / total
        for letter in letters
        if (total := (gold == letter).sum() + (chosen == letter).sum())
    ]
    return float(np.mean(scores)) if scores else math.nan


def auroc(gold: np.ndarray, probability: dict[str, np.ndarray]) -> float:
    """The mean over letters of the one-against-rest area, from ranks (Mann-Whitney U)."""
    areas = []
    for letter, scores in probability.items():
        offered = ~np.isnan(scores)
        positive = (gold == letter)[offered]
        hits, others = int(positive.sum()), int((~positive).sum())
        if hits and others:
            ranks = pd.Series(scores[offered]).rank().to_numpy()
            areas.append((ranks[positive].sum() - hits * (hits + 1) / 2) / (hits * others))
    return float(np.mean(areas)) if areas else math.nan
