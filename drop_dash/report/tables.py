"""The tables that both the pages and the command line show. Floats in them are shares of 1."""

from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd

from drop_dash.analysis.breakdown import points_lost, with_intervals
from drop_dash.analysis.comparison import Comparison, show_p
from drop_dash.analysis.contrasts import VERDICT_WORDS, by_dimension
from drop_dash.model.causes import EXPLANATIONS
from drop_dash.model.columns import Dimension
from drop_dash.model.run import Run
from drop_dash.report.export import percent, points
from drop_dash.stats.intervals import estimate


def interval_text(bounds: tuple[float, float] | None, show: Callable[[float], str] = percent) -> str:
    return "not estimable" if bounds is None or pd.isna(bounds[0]) else f"[{show(bounds[0])}, {show(bounds[1])}]"


def interval_texts(table: pd.DataFrame, show: Callable[[float], str] = percent) -> list[str]:
    return [interval_text(bounds, show) for bounds in zip(table["low"], table["high"], strict=True)]


def mean_texts(run: Run, frame: pd.DataFrame, metrics: Iterable[str]) -> list[str]:
    """Such as "F1 84.9"."""
    return [f"{run.benchmark.label(metric)} {percent(frame[metric].mean())}" for metric in metrics]


def score_table(run: Run, frame: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for name, score in run.scores_of(frame).items():
        interval = estimate(frame[name], frame["cluster"]).interval if name in run.metrics else None
        rows.append((run.benchmark.label(name), score, interval_text(interval) if interval else ""))
    return pd.DataFrame(rows, columns=["Score", "%", "95% interval"])


def grouped_scores(run: Run, frame: pd.DataFrame, dimension: Dimension) -> pd.DataFrame:
    return with_intervals(frame, dimension.name, run.official_metrics, run.benchmark.headline)


def group_table(run: Run, groups: pd.DataFrame, dimension: Dimension) -> pd.DataFrame:
    benchmark = run.benchmark
    table = groups.drop(columns=["low", "high"]).rename(columns=benchmark.label)
    table[f"{benchmark.label(benchmark.headline)}, 95% interval"] = interval_texts(groups)
    return with_groups(table, dimension.label)


def cause_table(run: Run, frame: pd.DataFrame) -> pd.DataFrame:
    benchmark = run.benchmark
    causes = points_lost(frame, "cause", benchmark.headline, benchmark.exact)
    table = causes.set_axis(["Failures", f"{benchmark.label(benchmark.headline)} points lost"], axis=1)
    return with_groups(table.assign(Meaning=[EXPLANATIONS[cause] for cause in causes.index]), "Cause")


def contrast_table(groups: pd.DataFrame, dimension: Dimension) -> pd.DataFrame:
    table = groups[["n", "a", "b", "difference"]].set_axis(["n", "A", "B", "B minus A"], axis=1)
    table["Corrected interval"] = interval_texts(groups, points)
    table["Corrected p"] = [
        "" if pd.isna(p) else show_p(p).removeprefix("p ").removeprefix("= ") for p in groups["p_value"]
    ]
    table["Verdict"] = groups["verdict"].map(VERDICT_WORDS)
    return with_groups(table, dimension.label)


def contrast_tables(comparison: Comparison, most: int) -> list[pd.DataFrame]:
    varied = [found for found in comparison.dimensions if comparison.runs[0].frame[found.name].nunique() > 1]
    return [contrast_table(by_dimension(comparison, comparison.frame, found.name), found) for found in varied[:most]]


def paired_questions(comparison: Comparison, mask: np.ndarray) -> pd.DataFrame:
    pairs = comparison.frame[mask]
    columns = {name: comparison.column(0, name, pairs) for name in ("id", "question", "gold")}
    for name in ("prediction", comparison.metric, "head", "cause"):
        for side, run in enumerate(comparison.runs):
            if name in run.frame:
                columns[f"{name}_{'ab'[side]}"] = comparison.column(side, name, pairs)
    return pd.DataFrame(columns | {"difference": pairs["difference"], "change": pairs["change"]})


def with_groups(table: pd.DataFrame, label: str) -> pd.DataFrame:
    """The index as the first column. A user's column may be called "n" too."""
    return table.rename_axis(f"{label} (group)" if label in table else label).reset_index()
