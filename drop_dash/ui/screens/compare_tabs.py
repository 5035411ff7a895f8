"""The tabs of Compare that sum up: where the runs differ, how their answers changed, how all runs rank."""

import pandas as pd
import streamlit as st

from drop_dash.analysis.breakdown import cross
from drop_dash.analysis.comparison import PairedRuns
from drop_dash.analysis.contrasts import VERDICT_WORDS, by_dimension, cause_changes, ranking
from drop_dash.analysis.filters import Filters
from drop_dash.report import charts, tables
from drop_dash.report.export import points
from drop_dash.report.verdict import show_p
from drop_dash.stats.intervals import Difference
from drop_dash.ui import elements, links, parts
from drop_dash.ui.chart_view import draw
from drop_dash.ui.paired import (
    HEAD_ARROW,
    SIDE_BY_SIDE,
    has_heads,
)
from drop_dash.ui.run_picker import read_as_shown, rivals
from drop_dash.ui.session import session


def where(comparison: PairedRuns, pairs: pd.DataFrame, scope: Filters, test: Difference, signature: str) -> None:
    """`test` is the verdict's, on all of `pairs`."""
    label = comparison.runs[0].rule.label(comparison.metric)
    if comparison.dimensions:
        with st.container(width=320):
            dimension = parts.pick_dimension("Compare by", comparison.dimensions, "compare_by")
        groups = by_dimension(comparison, pairs, dimension.name, scope.values)
        count = comparison.groups_in([dimension.name, *scope.values])
        elements.quiet(
            f"Intervals and p are corrected for {count:,} groups (Bonferroni). A filled dot is a real difference. "
            + dimension.caption
        )
        shown = groups[groups["n"].rank(ascending=False, method="first") <= charts.MOST_BARS]
        name, values = dimension.name, list(shown.index)
        for column, figure in zip(st.columns([5, 4]), (charts.a_and_b, charts.differences), strict=True):
            with column:
                draw(
                    figure(shown, label),
                    figure.__name__,
                    lambda at: links.narrow({name: [values[at]]}, view=SIDE_BY_SIDE),
                )
        elements.table(tables.contrast_table(groups, dimension), f"A and B by {name}", signature)
    elements.heading("Overall")
    overall = {
        "Metric": label,
        "n": len(pairs),
        "A": pairs["a"].mean(),
        "B": pairs["b"].mean(),
        "B minus A": test.mean,
        "Corrected interval" if scope.values else "95% interval": tables.interval_text(test.interval, points),
        "p": "" if test.p_value is None else show_p(test.p_value),
        "Verdict": VERDICT_WORDS[test.verdict],
    }
    elements.table(pd.DataFrame([overall]), "A and B overall", signature)


def heads_and_causes(comparison: PairedRuns, pairs: pd.DataFrame, signature: str) -> None:
    parts.tables_switch()
    if has_heads(comparison):
        _heads(comparison, pairs, signature)
    if len(causes := cause_changes(comparison, pairs)):
        _causes(causes, signature)


def _heads(comparison: PairedRuns, pairs: pd.DataFrame, signature: str) -> None:
    label = f"Change in {comparison.runs[0].rule.label(comparison.metric)}"
    in_a, in_b = (comparison.column(side, "head", pairs) for side in (0, 1))
    with parts.card():
        elements.heading("How heads changed", f"{label} in each cell. Rows: the head in A. Columns: the head in B.")
        parts.matrix_view(
            "heads",
            (*cross(in_a, in_b, pairs["difference"]), ("Head in A", "Head in B")),
            lambda cell: links.narrow({"head_change": [HEAD_ARROW.join(cell)]}, view=SIDE_BY_SIDE),
            label,
            signature,
            is_signed=True,
        )


def _causes(causes: pd.DataFrame, signature: str) -> None:
    moved = causes[causes["cured"] + causes["added"] > 0]
    names = list(moved.index)

    def open_cause(at: int) -> None:
        is_added, cause = divmod(at, len(names))
        link = {"cause": [names[cause]], "change": ["broken" if is_added else "fixed"]}
        links.narrow(link, applies_to="AB"[is_added], view=SIDE_BY_SIDE)

    def chart() -> None:
        if names:
            draw(charts.cured_and_added(moved), "cause changes", open_cause)
        else:
            elements.quiet("B fixed nothing and broke nothing.")

    table = tables.with_groups(causes.set_axis(["In A", "In B", "Cured", "Added"], axis=1), "Cause")
    with parts.card():
        elements.heading(
            "Causes that B cured and added", "Cured: A's cause where B is right. Added: B's cause where A was right."
        )
        parts.chart_or_table("cause changes", chart, lambda: table, signature)


def ranked(comparison: PairedRuns, scope: Filters, signature: str) -> None:
    every = {label: read_as_shown(label) for label in dict.fromkeys([*session().labels, *rivals()])}
    runs = {label: run for label, run in every.items() if comparison.metric in run.metrics}
    labels = list(runs)
    ranks = ranking(
        list(runs.values()), comparison.metric, parts.filtered(session().run, scope), comparison.groups_in(scope.values)
    )
    table = pd.DataFrame(
        {
            "Rank": ranks["score"].rank(ascending=False, method="min").astype(int),
            "Run": [labels[position] for position in ranks.index],
            "n": ranks["n"],
            "Missing predictions": [int((runs[labels[at]].frame["outcome"] == "missing").sum()) for at in ranks.index],
            comparison.runs[0].rule.label(comparison.metric): ranks["score"],
            "95% interval": tables.interval_texts(ranks),
            "Really better than": [", ".join(labels[worse] for worse in beaten) or "none" for beaten in ranks["beats"]],
        }
    )
    elements.quiet(
        "On the questions that all ranked runs share; a missing prediction scores 0. "
        "Each gap is a paired test, corrected for the number of pairs."
    )
    if left_out := [label for position, label in enumerate(labels) if position not in ranks.index]:
        elements.quiet(f"Left out, as they lack over a tenth of A's questions: {', '.join(left_out)}.")
    others = "".join(
        f", also {run.provenance}" for run in (runs[labels[at]] for at in ranks.index) if run not in comparison.runs
    )
    elements.table(table, "ranking", signature + others)
