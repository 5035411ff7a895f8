"""The pages that show results. Each lays out what report/ gives for the runs in view."""

from collections.abc import Callable
from contextvars import ContextVar
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from drop_dash.analysis.comparison import PairedRuns
from drop_dash.analysis.filters import mask_of
from drop_dash.model.problems import InputError
from drop_dash.report import export, ranking
from drop_dash.report.content import Block, Page, Questions, Text
from drop_dash.report.pages import checks, compare, explore, overview, slices
from drop_dash.report.results import question_table
from drop_dash.report.tables import paired_questions
from drop_dash.report.view import Link, View
from drop_dash.ui.caches import paired_runs
from drop_dash.ui.drawing import draw
from drop_dash.ui.question_browser import show_questions
from drop_dash.ui.selection import FEWEST_TO_RANK, Selection


class InView(NamedTuple):
    selection: Selection
    view: View  # the URL's, which links start from
    applied: View  # without the filters that mean nothing for these runs
    paired: PairedRuns | None
    notices: list[Block]


# Streamlit runs a page's file without arguments. Nothing is kept between reruns, so no tab holds on to a closed run.
IN_VIEW: ContextVar[InView | None] = ContextVar("in view")
_OPEN_MORE = Link(page="data", label="Open data")


def paired_for(selection: Selection) -> PairedRuns | None:
    view, runs = selection.view, selection.runs
    if len(runs) == 2:
        return paired_runs(runs[0], runs[1], view.metric if all(view.metric in run.metrics for run in runs) else None)
    if view.page == "slices" and view.against in selection.rivals:
        return paired_runs(runs[0], selection.read(view.against), None)
    return None


def show() -> None:
    if not (shown := IN_VIEW.get()):
        return
    selection = shown.selection
    try:
        page = _PAGES[shown.view.page](shown) if selection.names else Page([], "")
    except InputError as error:
        page = Page([Text(str(error), "error")], "")
    signature = page.signature + ", model-written sample" * selection.is_sample
    listed = questions = next((block for block in page.blocks if isinstance(block, Questions)), None)
    if shown.view.page == "overview" and selection.names:
        run = selection.runs[0]
        listed = Questions(
            [run], selection.names, [np.arange(len(run.frame))], mask_of(run, shown.applied.filters), None
        )
    table = {"Questions as CSV": partial(_csv, listed, shown)} if listed else {}
    draw("_page", Page([*shown.notices, *page.blocks], signature), shown.view, table)
    if questions:
        show_questions(questions, shown.view)


def _csv(block: Questions, shown: InView) -> tuple[str, str, str]:
    return "questions", "csv", export.questions_csv(_table(block, shown))


def _of_one_run(content: Callable[..., Page]) -> Callable[[InView], Page]:
    return lambda shown: content(shown.selection.runs[0], shown.selection.names[0], shown.applied)


def _compare(shown: InView) -> Page:
    names = shown.selection.names
    if shown.paired is None:
        sentence = f"Comparing needs predictions of two runs on the same questions. No open run pairs with {names[0]}."
        return Page([Text(sentence, "info", _OPEN_MORE)], "")
    return compare.page(shown.paired, (names[0], names[1]), shown.applied)


def _slices(shown: InView) -> Page:
    selection = shown.selection
    return slices.page(selection.runs[0], selection.names[0], shown.applied, selection.rivals, shown.paired)


def _ranking(shown: InView) -> Page:
    if not shown.selection.can_rank:
        return Page([Text(f"A ranking needs {FEWEST_TO_RANK} systems on the same questions.", "info", _OPEN_MORE)], "")
    return ranking.page(shown.selection.systems, shown.applied)


_PAGES = {
    "overview": _of_one_run(overview.page),
    "explore": _of_one_run(explore.page),
    "compare": _compare,
    "ranking": _ranking,
    "slices": _slices,
    "checks": _of_one_run(checks.page),
}


def _table(block: Questions, shown: InView) -> pd.DataFrame:
    """The listed questions. Of many systems, each one's answer and score."""
    if shown.paired and len(block.runs) == 2:
        return paired_questions(shown.paired, np.isin(shown.paired.frame["row_a"], block.rows[0][block.listed]))
    frames = [run.frame.iloc[rows[block.listed]] for run, rows in zip(block.runs, block.rows, strict=True)]
    if len(frames) == 1:
        return question_table(block.runs[0], frames[0])
    columns = {name: frames[0][name].array for name in ("id", "question", "gold")}
    for name, frame in zip(block.names, frames, strict=True):
        columns |= {f"{name}: {column}": frame[column].array for column in ("prediction", block.metric) if column}
    return pd.DataFrame(columns)
