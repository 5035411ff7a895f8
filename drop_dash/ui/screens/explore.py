"""The questions beside their highlighted passages, under a chart of the failures."""

import numpy as np
import pandas as pd
import streamlit as st

from drop_dash.analysis.breakdown import points_lost
from drop_dash.model.run import ScoredRun
from drop_dash.report import charts, colours, tables
from drop_dash.ui import elements, links, parts
from drop_dash.ui.chart_view import draw
from drop_dash.ui.question_browser import question_browser
from drop_dash.ui.session import session

_MOST_COLUMNS = 8


def show() -> None:
    current = session()
    run = current.run
    mask = parts.filtered(run, current.filters)
    if not parts.status_line(
        int(mask.sum()), len(mask), current.filters.describe(), lambda: parts.download_questions(mask)
    ):
        return
    if run.metrics:
        _failures(run, parts.rows_of(run, mask))
    metric = run.rule.headline if run.metrics else None
    question_browser([np.arange(len(mask))], mask, metric, 262 if metric else 130)


def _failures(run: ScoredRun, frame: pd.DataFrame) -> None:
    rule = run.rule
    dimensions = sorted(
        (found for found in run.listed_dimensions if found.name != "outcome"), key=lambda d: d.name != "cause"
    )
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        with st.container(width=190, gap="xxsmall"):
            name = parts.pick_dimension("Failures by", dimensions, "failures_by").name
            failures = points_lost(frame, name, rule.headline, rule.exact)["failures"]
            metrics = dict.fromkeys([rule.exact, rule.headline])
            scores = " · ".join(tables.mean_texts(run, frame, metrics))
            hidden = f", top {_MOST_COLUMNS} of {len(failures)} groups" * (len(failures) > _MOST_COLUMNS)
            elements.quiet(scores)
            elements.quiet(f"{failures.sum():,} failed{hidden}")
        if failures.empty:
            elements.quiet("None of these questions failed.")
            return
        shown = failures.nlargest(_MOST_COLUMNS)
        values = list(shown.index)
        figure = charts.count_columns(shown, colours.WRONG, 84, 96 // max(len(shown), 4) + 6)
        draw(figure, "failures", lambda at: links.narrow({name: [values[at]]}, failures=True))
