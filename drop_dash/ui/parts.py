"""Pieces that several pages are made of."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from drop_dash.analysis.breakdown import cross
from drop_dash.analysis.filters import Filters, mask_of
from drop_dash.model.columns import ANSWER_TYPE, GOLD_TYPE, Dimension
from drop_dash.model.problems import Problem
from drop_dash.model.run import ScoredRun
from drop_dash.model.views import Finding, Matrix, Panel
from drop_dash.report import charts, export, tables
from drop_dash.report.results import question_table
from drop_dash.ui import elements, links
from drop_dash.ui.chart_view import draw
from drop_dash.ui.session import progress_bar, session

_MOST_CELLS_A_SIDE = 26


def filtered(run: ScoredRun, filters: Filters) -> np.ndarray:
    if not (filters.search and filters.search_articles):
        return mask_of(run, filters)
    with progress_bar() as progress:
        return mask_of(run, filters, lambda share: progress("articles", share))


def rows_of(run: ScoredRun, mask: np.ndarray) -> pd.DataFrame:
    """Without the long texts, which no figure needs and which would be copied."""
    return (
        run.frame
        if mask.all()
        else run.frame.drop(columns=["id", "key", "question", "gold", "prediction"], errors="ignore")[mask]
    )


def signed(signature: str, conditions: Sequence[str]) -> str:
    sample = ", model-written sample" * session().is_sample
    return signature + sample + (f"; only {'; '.join(conditions)}" if conditions else "")


def status_line(shown: int, total: int, conditions: Sequence[str], *actions: Callable[[], None]) -> bool:
    """Says what is in view. False if that is nothing."""
    with st.container(horizontal=True, vertical_alignment="center", gap="small", wrap=False):
        count = (
            f"{shown:,} of {total:,} questions: {'; '.join(conditions)}" if conditions else f"All {total:,} questions"
        )
        elements.text(count + " (model-written sample)" * session().is_sample)
        if conditions:
            st.button(
                "Clear", on_click=links.clear_filters, type="tertiary", icon=":material/close:", key="_clear here"
            )
        for action in actions if shown else ():
            action()
    if not shown:
        elements.notice("No question matches these filters. Clear them, or loosen one in the sidebar.")
    return bool(shown)


def download_questions(mask: np.ndarray) -> None:
    current = session()  # not the run itself, which the button would keep alive after it is closed

    def content() -> str:
        return elements.BOM + export.questions_csv(question_table(current.run, current.run.frame[mask]))

    elements.download("Questions as CSV", content, "questions", "csv")


def two_stacks() -> list[DeltaGenerator]:
    """Two columns of cards, which become one in a narrow window."""
    return [column.container(gap="xsmall") for column in st.container(key="stacks").columns(2, gap="xsmall")]


def card() -> DeltaGenerator:
    return st.container(border=True, gap="xsmall")


def tables_switch() -> None:
    """One for the page: tabs on every card would be redrawn with each filter."""
    st.toggle("Show as tables, with downloads", key="tables", bind="query-params")


def chart_or_table(name: str, chart: Callable[[], None], table: Callable[[], pd.DataFrame], signature: str) -> None:
    if st.session_state.get("tables"):
        elements.table(table(), name, signature)
    else:
        chart()


def pick_dimension(label: str, dimensions: Sequence[Dimension], key: str) -> Dimension:
    """By name, not label: the URL holds what the option reads."""
    by_name = {found.name: found for found in dimensions}
    return by_name[st.selectbox(label, list(by_name), key=key, bind="query-params")]


def sentences(findings: Sequence[Finding], key: str, is_warning: bool = False) -> None:
    """Warnings are about the whole run, so their links set the other filters aside."""
    for index, finding in enumerate(findings):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            if is_warning:
                elements.notice(finding.sentence, "warning")
            else:
                elements.text(finding.sentence)
            if finding.link:
                links.link_button(f"{key} {index}", finding.link, afresh=is_warning)


def problem_cases(problem: Problem, key: str, signature: str) -> None:
    elements.text(problem.check.meaning)
    if problem.rows:
        links.link_button(key, {}, afresh=True, marked=problem.kind)
    cases = pd.DataFrame([(str(place), detail) for place, detail in problem.cases], columns=["Where", "What"])
    elements.table(cases, f"{key} cases", signature)


def checks_of(run: ScoredRun) -> list[tuple[Problem, str, str]]:
    """Each with its label and icon, the problems first."""
    return [
        (
            found,
            f"{found.check.label}: {found.count:,}",
            ":material/warning:" if found.check.is_problem else ":material/flag:",
        )
        for found in sorted(run.checks.values(), key=lambda found: not found.check.is_problem)
    ]


def problem_buttons(run: ScoredRun, is_filtered: bool) -> None:
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
        for found, label, icon in checks_of(run):
            box = st.popover(label, icon=icon, key=f"_problem {found.kind}", on_change="rerun", size="small")
            if box.open:
                with box:
                    problem_cases(found, found.kind, run.signature)
        if is_filtered and run.checks:
            st.caption("These counts are of the whole run.", width="content")


def panel_card(panel: Panel, signature: str) -> None:
    with card():
        elements.heading(panel.title, panel.caption)
        if panel.chart is None:
            elements.table(panel.table, panel.title, signature)
            return
        figure = {"bars": charts.paired_bars, "calibration": charts.calibration}[panel.chart]
        chart_or_table(panel.title, lambda: draw(figure(panel.table), panel.title), lambda: panel.table, signature)


def matrix_card(run: ScoredRun, frame: pd.DataFrame, matrix: Matrix, signature: str) -> None:
    if matrix.rows not in run.dimensions or matrix.columns not in run.dimensions:
        return
    metric = run.rule.headline
    counts, means = cross(frame[matrix.rows], frame[matrix.columns], frame[metric])
    titles = run.dimensions[matrix.rows].label, run.dimensions[matrix.columns].label
    label = run.rule.label(metric)
    with card():
        shown = label if matrix.shows == "score" else "Questions"
        elements.heading(matrix.title, f"{shown} in each cell. Rows: {titles[0]}. Columns: {titles[1]}.")
        names = matrix.rows, matrix.columns
        matrix_view(
            matrix.title,
            (counts, means if matrix.shows == "score" else None, titles),
            lambda cell: links.narrow({name: [value] for name, value in zip(names, cell, strict=True)}),
            label,
            signature,
        )


def matrix_view(
    name: str,
    matrix: tuple[pd.DataFrame, pd.DataFrame | None, tuple[str, str]],
    on_click: Callable[[tuple[str, str]], None],
    label: str,
    signature: str,
    is_signed: bool = False,
) -> None:
    counts, means, titles = matrix

    def chart() -> None:
        if max(counts.shape) > _MOST_CELLS_A_SIDE:
            elements.quiet("Too many groups to draw. The table has them all.")
            return
        figure, cells = charts.heat_map(counts, means, is_signed)
        draw(figure, name, lambda index: on_click(cells[index]))

    def table() -> pd.DataFrame:
        if means is None:
            return tables.with_groups(counts, titles[0])
        cells = pd.DataFrame({"n": counts.stack(), label: means.stack()}).rename_axis(list(titles)).reset_index()
        return cells[cells["n"] > 0]

    chart_or_table(name, chart, table, signature)


def set_aside(filters: Filters, kept: Filters, purpose: str) -> None:
    """Says which filters a figure does not follow."""
    if ignored := filters.without(*kept.values).describe():
        instead = f" The filter {GOLD_TYPE.label} is one." * (ANSWER_TYPE.name in filters.values)
        elements.quiet(
            f"{purpose} follows only filters on the questions themselves, so not: {'; '.join(ignored)}.{instead}"
        )
