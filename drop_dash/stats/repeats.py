"""Scores and verdicts for systems that were run several times, with both question noise and seed noise.

Scores are (repeats x questions) arrays without gaps, and `clusters` is an integer code per question.
docs/statistics.md has the formulas.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from drop_dash.stats.intervals import (
    NO_SEED_NOISE,
    ROUNDING,
    Difference,
    Estimate,
    SeedNoise,
    estimate,
    moments,
    paired_test,
)


class Repeats(NamedTuple):
    """What a test needs to know of one system."""

    scores: np.ndarray  # per question, the mean over the repeats
    repeats: int
    variance: float  # of the repeats' means
    seed_variance: float  # the part of it that question noise does not already hold

    def seed_noise(self, weight: float) -> SeedNoise:
        if not self.seed_variance:
            return NO_SEED_NOISE
        return SeedNoise(weight * self.seed_variance, (weight * self.variance) ** 2 / (self.repeats - 1))


def summarise(scores: ArrayLike, clusters: ArrayLike) -> Repeats:
    table = np.atleast_2d(np.asarray(scores, dtype=float))
    # Measured from the first repeat, so that copies of one run give exactly its scores.
    means = table[0] + (table - table[0]).mean(axis=0)
    if len(table) == 1:
        return Repeats(means, 1, 0.0, 0.0)
    # Answers that flip independently also move the repeats' means, but they already count as question noise.
    flips = sum(mean_variance(cluster_sums(row - means, clusters), len(means)) for row in table) / (len(table) - 1)
    variance = float(table.mean(axis=1).var(ddof=1))
    return Repeats(means, len(table), variance, variance - flips if variance - flips > ROUNDING**2 else 0.0)


def cluster_sums(values: np.ndarray, clusters: ArrayLike) -> np.ndarray:
    """Per cluster, the sum of the values' deviations from their mean."""
    return np.bincount(pd.factorize(np.asarray(clusters))[0], values - values.mean())


def mean_variance(sums: np.ndarray, questions: int) -> float:
    """The clustered variance of a mean, from its `cluster_sums`. NaN for one cluster."""
    count = len(sums)
    return count / (count - 1) * float(np.einsum("i,i", sums, sums)) / questions**2 if count > 1 else np.nan


def difference_seed_noise(a: Repeats, b: Repeats) -> SeedNoise:
    """A single run cannot show its own seed noise, so it is taken to have that of the other side."""
    if min(a.repeats, b.repeats) == 1:
        repeated = a if a.repeats > 1 else b
        return repeated.seed_noise(1 + 1 / repeated.repeats)
    of_a, of_b = a.seed_noise(1 / a.repeats), b.seed_noise(1 / b.repeats)
    return SeedNoise(of_a.variance + of_b.variance, of_a.uncertainty + of_b.uncertainty)


def system_difference(a: ArrayLike, b: ArrayLike, clusters: ArrayLike, tests: int = 1) -> Difference:
    """B minus A, with Bonferroni's correction for `tests` tests. With one repeat a side, this is `difference`."""
    first, second = summarise(a, clusters), summarise(b, clusters)
    table = moments(second.scores - first.scores, clusters)
    mean, variance, plain, count = (table[name].item() for name in ("mean", "variance", "plain_variance", "clusters"))
    return paired_test(mean, variance, plain, count, tests, difference_seed_noise(first, second))


def system_estimate(scores: ArrayLike, clusters: ArrayLike) -> Estimate:
    """With one repeat, this is `estimate`."""
    system = summarise(scores, clusters)
    return estimate(system.scores, clusters, system.seed_noise(1 / system.repeats))


def spread(scores: ArrayLike) -> float | None:
    """The standard deviation (n - 1) of the repeats' means. None for one repeat."""
    means = np.atleast_2d(np.asarray(scores, dtype=float)).mean(axis=1)
    return float((means - means[0]).std(ddof=1)) if len(means) > 1 else None
