"""Is B better than A, where, and on which questions?"""

import numpy as np
import pandas as pd
import streamlit as st

from drop_dash.analysis.comparison import CHANGES, PairedRuns
from drop_dash.analysis.filters import Filters
from drop_dash.model.run import ScoredRun
from drop_dash.report import export, tables
from drop_dash.report.verdict import sentence_for, warnings_of
from drop_dash.stats.intervals import Difference
from drop_dash.ui import elements, links, parts
from drop_dash.ui.paired import (
    SIDE_BY_SIDE,
    answer_filters,
    comparison_of,
    has_heads,
    paired_mask,
    question_filters,
)
from drop_dash.ui.question_browser import question_browser
from drop_dash.ui.run_picker import rivals
from drop_dash.ui.screens import compare_tabs
from drop_dash.ui.session import session


def show() -> None:
    current = session()
    if len(current.runs) < 2:
        elements.notice("Comparing needs two runs, and one is open.")
        links.link_button("open", {}, "Open another", page="data")
        return
    comparison = _comparison(*current.runs)
    scope = question_filters(comparison, current.filters)
    in_scope = comparison.frame[paired_mask(comparison, scope)]
    _caveats(comparison)
    test = _verdict(comparison, in_scope, scope) if len(in_scope) else None
    for warning in warnings_of(comparison):
        elements.notice(warning, "warning")
    parts.set_aside(current.filters, scope, "The verdict")
    mask, conditions, changes = answer_filters(comparison)
    moved = comparison.frame[mask]
    if len(moved) < len(in_scope):
        elements.quiet(f"These counts are of {len(moved):,} questions: {'; '.join(conditions)}.")
    _what_moved(moved)
    why = "Heads and causes" if has_heads(comparison) else "Causes"
    names = [SIDE_BY_SIDE, "Where", why, *["Ranking"] * (len(rivals()) > 1)]
    tabs = st.tabs(names, key="view", on_change="rerun", bind="query-params")
    name, tab = next(((name, tab) for name, tab in zip(names, tabs, strict=True) if tab.open), (names[0], tabs[0]))
    signature = parts.signed(comparison.signature, scope.describe())
    with tab, st.container(gap="xsmall"):
        if name == "Where" and test:
            compare_tabs.where(comparison, in_scope, scope, test, signature)
        elif name == "Ranking" and len(in_scope):
            compare_tabs.ranked(comparison, scope, signature)
        elif name == why and len(moved):
            compare_tabs.heads_and_causes(comparison, moved, parts.signed(comparison.signature, conditions))
        elif changes:
            mask = mask & comparison.frame["change"].isin(changes).to_numpy()
            _side_by_side(comparison, mask, [*conditions, " or ".join(changes)])
        else:
            _side_by_side(comparison, mask, conditions)


def _comparison(a: ScoredRun, b: ScoredRun) -> PairedRuns:
    metrics, metric = [name for name in a.metrics if name in b.metrics and a.rule == b.rule], None
    if metrics:
        default = metrics.index(a.rule.headline)
        metric = session().page_controls.selectbox("Metric", metrics, default, key="metric", bind="query-params")
    return comparison_of(a, b, metric)


def _side_by_side(comparison: PairedRuns, mask: np.ndarray, conditions: list[str]) -> None:
    if parts.status_line(int(mask.sum()), len(mask), conditions, lambda: _download_pairs(mask)):
        every = [comparison.frame[name].to_numpy() for name in ("row_a", "row_b")]
        question_browser(every, mask, comparison.metric, 150)


def _caveats(comparison: PairedRuns) -> None:
    for problem in comparison.problems:
        elements.notice(problem.message, "warning")
    for side, run in zip("AB", comparison.runs, strict=True):
        if run.problems:
            counts = "; ".join(f"{problem.check.label.lower()}: {problem.count:,}" for problem in run.problems)
            elements.quiet(
                f"Problems in {side} ({counts})." + " What is missing scores 0." * ("missing_prediction" in run.checks)
            )


def _verdict(comparison: PairedRuns, pairs: pd.DataFrame, scope: Filters) -> Difference:
    selections = comparison.groups_in(scope.values)
    test = comparison.test_of(pairs, selections) if scope.values else comparison.test
    elements.verdict(sentence_for(comparison, test), test.verdict)
    label, (name_a, name_b) = comparison.runs[0].rule.label(comparison.metric), session().labels
    within = f" with {'; '.join(scope.describe())}" * bool(scope.values)
    within += f". The interval and p are corrected for the {selections:,} such groups" * (selections > 1)
    elements.text(
        f"A is {name_a}, {label} {export.percent(pairs['a'].mean())}. B is {name_b}, {label} "
        f"{export.percent(pairs['b'].mean())}. {len(pairs):,} paired questions{within}."
    )
    return test


def _what_moved(pairs: pd.DataFrame) -> None:
    counts, chosen = pairs["change"].value_counts(), st.session_state["change"]
    rule = session().run.rule
    with st.container(horizontal=True, gap="xsmall"):
        for change in CHANGES:
            if "partial" not in change or rule.headline != rule.exact or counts[change]:
                st.button(
                    f"**{counts[change]:,}** {change}",
                    key=f"_moved {change}",
                    on_click=links.narrow,
                    args=({"change": [] if chosen == [change] else [change]},),
                    kwargs={"view": SIDE_BY_SIDE},
                    type="primary" if change in chosen else "secondary",
                    width="stretch",
                )


def _download_pairs(mask: np.ndarray) -> None:
    current = session()

    def content() -> str:
        return (
            elements.BOM + export.questions_csv(tables.paired_questions(current.comparison, mask))
            if current.comparison
            else ""
        )

    elements.download("Questions as CSV", content, "paired questions", "csv")
