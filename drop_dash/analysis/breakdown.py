"""Scores by group."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from drop_dash.model.run import ScoredRun
from drop_dash.stats.intervals import Estimate, estimate, moments, score_intervals
from drop_dash.stats.repeats import system_estimate


def breakdown(frame: pd.DataFrame, dimension: str, metrics: Sequence[str]) -> pd.DataFrame:
    """`n` and the mean of each metric, for each group that has questions."""
    codes = frame[dimension].cat.codes.to_numpy()
    n = np.bincount(codes)
    present = n > 0
    means = {metric: np.bincount(codes, frame[metric].to_numpy())[present] / n[present] for metric in metrics}
    return pd.DataFrame({"n": n[present], **means}, index=frame[dimension].cat.categories[np.flatnonzero(present)])


def estimate_of(run: ScoredRun, frame: pd.DataFrame, metric: str) -> Estimate:
    """The mean over some rows of the run's frame, with its interval. With repeats, that carries their noise too."""
    if run.system is None:
        return estimate(frame[metric], frame["cluster"])
    return system_estimate(run.repeat_scores(metric)[:, frame.index], frame["cluster"].to_numpy())


def with_intervals(run: ScoredRun, frame: pd.DataFrame, dimension: str) -> pd.DataFrame:
    """The breakdown of the official metrics, with `low` and `high` for the headline."""
    metric, groups = run.rule.headline, breakdown(frame, dimension, run.official_metrics)
    if run.system is None:
        low, high = score_intervals(moments(frame[metric], frame["cluster"], frame[dimension].cat.codes))
    else:
        parts = (frame[(frame[dimension] == group).to_numpy()] for group in groups.index)
        low, high = np.array([estimate_of(run, part, metric).interval or (np.nan, np.nan) for part in parts]).T
    return groups.assign(low=low, high=high)


def points_lost(frame: pd.DataFrame, dimension: str, metric: str, exact: str) -> pd.DataFrame:
    """Each group's `failures` and what they cost. `lost` adds up to the whole distance from a perfect score."""
    scores = pd.DataFrame({dimension: frame[dimension], "score": frame[metric], "failed": frame[exact] < 1})
    groups = breakdown(scores, dimension, ["score", "failed"])
    table = pd.DataFrame(
        {
            "failures": (groups["failed"] * groups["n"]).round().astype(int),
            "lost": (1 - groups["score"]) * groups["n"] / len(frame),
        }
    )
    return table[table["failures"] > 0].sort_values("lost", ascending=False, kind="stable")


def cross(rows: pd.Series, columns: pd.Series, values: pd.Series) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The count and the mean of `values` for each pair of groups. The mean of an empty cell is NaN."""
    height, width = len(rows.cat.categories), len(columns.cat.categories)
    cell = rows.cat.codes.to_numpy().astype(np.int64) * width + columns.cat.codes.to_numpy()
    counts, sums = (
        pd.DataFrame(
            np.bincount(cell, weights, height * width).reshape(height, width),
            index=rows.cat.categories,
            columns=columns.cat.categories,
        )
        for weights in (None, values.to_numpy())
    )
    counts = counts.loc[counts.sum(axis=1) > 0, counts.sum() > 0]
    return counts, sums.loc[counts.index, counts.columns] / counts.where(counts > 0)
