"""Scores by group."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from drop_dash.stats.intervals import moments, score_intervals


def answered(frame: pd.DataFrame) -> pd.DataFrame:
    """The questions that have a prediction."""
    is_missing = frame["outcome"] == "missing"
    return frame[~is_missing] if is_missing.any() else frame


def breakdown(frame: pd.DataFrame, dimension: str, metrics: Sequence[str]) -> pd.DataFrame:
    """`n` and the mean of each metric, for each group that has questions."""
    codes = frame[dimension].cat.codes.to_numpy()
    n = np.bincount(codes)
    present = n > 0
    means = {metric: np.bincount(codes, frame[metric].to_numpy())[present] / n[present] for metric in metrics}
    return pd.DataFrame({"n": n[present], **means}, index=frame[dimension].cat.categories[np.flatnonzero(present)])


def with_intervals(frame: pd.DataFrame, dimension: str, metrics: Sequence[str], of: str) -> pd.DataFrame:
    """The breakdown, with `low` and `high` for the metric `of`."""
    low, high = score_intervals(moments(frame[of], frame["cluster"], frame[dimension].cat.codes))
    return breakdown(frame, dimension, metrics).assign(low=low, high=high)


def points_lost(frame: pd.DataFrame, dimension: str, metric: str, exact: str) -> pd.DataFrame:
    """Each group's `failures` and what they cost. `lost` adds up to the whole distance from a perfect score."""
    groups = breakdown(frame, dimension, list(dict.fromkeys([metric, exact])))
    table = pd.DataFrame(
        {
            "failures": ((1 - groups[exact]) * groups["n"]).round().astype(int),
            "lost": (1 - groups[metric]) * groups["n"] / len(frame),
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
