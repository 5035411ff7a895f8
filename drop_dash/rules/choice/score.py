"""Multiple choice as lm-evaluation-harness scores it, and BenCzechMark's two further metrics."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from drop_dash.model.options import highest

NO_CHOICE = "no valid letter"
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
    """The mean over letters of the area under the curve for that letter against the rest."""
    areas = []
    for letter, scores in probability.items():
        hits, others = (scores[~np.isnan(scores) & side] for side in (gold == letter, gold != letter))
        if len(hits) and len(others):
            from scipy.stats import mannwhitneyu

            areas.append(mannwhitneyu(hits, others, method="asymptotic").statistic / (len(hits) * len(others)))
    return float(np.mean(areas)) if areas else math.nan
