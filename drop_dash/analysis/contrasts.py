"""Where two runs differ."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from drop_dash.analysis.comparison import PairedRuns
from drop_dash.stats.intervals import differences

_NO_INTERVAL = (np.nan, np.nan)


def by_dimension(
    comparison: PairedRuns, pairs: pd.DataFrame, dimension: str, chosen: Iterable[str] = ()
) -> pd.DataFrame:
    """A, B and their difference per group, corrected for the groups of `dimension` and of those `chosen` by."""
    groups = comparison.column(0, dimension, pairs)
    means = pairs[["a", "b"]].groupby(groups.cat.codes).agg("mean")
    sizes = np.bincount(groups.cat.codes)
    count = comparison.groups_in([dimension, *chosen])
    if any(run.system for run in comparison.runs):
        tests = {int(code): comparison.test_of(pairs[groups.cat.codes == code], count) for code in means.index}
    else:
        tests = differences(pairs["difference"], pairs["cluster"], groups.cat.codes, count)
    table = pd.DataFrame(
        [
            (
                sizes[code],
                *means.loc[code],
                test.mean,
                # Equal scores on a few questions do not show that the difference is exactly 0.
                *(test.interval if test.interval and test.verdict != "identical" else _NO_INTERVAL),
                test.p_value,
                test.verdict,
            )
            for code, test in tests.items()
        ],
        columns=["n", "a", "b", "difference", "low", "high", "p_value", "verdict"],
        index=groups.cat.categories[list(tests)],
    )
    return table.astype({"p_value": float})


def cause_changes(comparison: PairedRuns, pairs: pd.DataFrame) -> pd.DataFrame:
    """For each cause: its failures in A and in B, those of A that B `cured`, and those that B `added`."""
    in_a, in_b = (comparison.column(side, "cause", pairs) for side in (0, 1))
    exact = comparison.runs[0].rule.exact
    counts = {
        "a": in_a[comparison.column(0, exact, pairs) < 1],
        "b": in_b[comparison.column(1, exact, pairs) < 1],
        "cured": in_a[pairs["change"] == "fixed"],
        "added": in_b[pairs["change"] == "broken"],
    }
    table = pd.DataFrame({name: causes.value_counts().to_dict() for name, causes in counts.items()})
    table = table.fillna(0).astype(int)
    table = table[table["a"] + table["b"] > 0]
    return table.loc[(table["cured"] + table["added"]).sort_values(ascending=False, kind="stable").index]
