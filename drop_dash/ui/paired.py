"""Filters over a pair of runs, for Compare and for Slices."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import streamlit as st

from drop_dash.analysis.comparison import CHANGES, PairedRuns
from drop_dash.analysis.filters import Filters
from drop_dash.model.run import ScoredRun
from drop_dash.ui import parts
from drop_dash.ui.session import session

SIDE_BY_SIDE = "Side by side"
HEAD_ARROW = " → "


def comparison_of(a: ScoredRun, b: ScoredRun, metric: str | None = None) -> PairedRuns:
    current = session()
    known = current.comparison
    if known is None or known.runs != (a, b) or known.metric != (metric or a.rule.headline):
        with st.spinner("Pairing the runs"):
            known = current.comparison = PairedRuns(a, b, metric)
    return known


def question_filters(comparison: PairedRuns, filters: Filters) -> Filters:
    """A test on questions picked by their outcome would find what it was given, so tests follow only these."""
    return filters.only([dimension.name for dimension in comparison.dimensions])


def paired_mask(comparison: PairedRuns, filters: Filters, side: str = "A") -> np.ndarray:
    masks = [
        parts.filtered(run, filters)[comparison.frame[f"row_{name.lower()}"].to_numpy()]
        for name, run in zip("AB", comparison.runs, strict=True)
        if side in (name, "either")
    ]
    return np.asarray(np.logical_or.reduce(masks))


def has_heads(comparison: PairedRuns) -> bool:
    return all("head" in run.dimensions for run in comparison.runs)


def answer_filters(comparison: PairedRuns) -> tuple[np.ndarray, list[str], list[str]]:
    """Draws Compare's own filters. Gives what all but `change` let through, those in words, and `change`."""
    current = session()
    side = current.page_controls.segmented_control(
        "Filters on answers apply to",
        ["either", "A", "B"],
        default="either",
        required=True,
        key="applies_to",
        bind="query-params",
        width="stretch",
    )
    mask, conditions = paired_mask(comparison, current.filters, side), current.filters.describe()
    if conditions != question_filters(comparison, current.filters).describe():
        conditions = [f"in {'either run' if side == 'either' else side}, {'; '.join(conditions)}"]
    changes = _multiselect("Change from A to B", CHANGES, "change")
    if has_heads(comparison):
        first, second = (comparison.column(at, "head", comparison.frame).cat for at in (0, 1))
        width = len(second.categories)
        cells = first.codes.to_numpy().astype(int) * width + second.codes.to_numpy()
        options = {
            first.categories[cell // width] + HEAD_ARROW + second.categories[cell % width]: cell
            for cell in pd.unique(cells).tolist()
        }
        if picked := _multiselect("Head in A → head in B", sorted(options), "head_change"):
            mask &= np.isin(cells, [options[name] for name in picked])
            conditions.append(" or ".join(picked))
    return mask, conditions, changes


def _multiselect(label: str, options: Sequence[str], key: str) -> list[str]:
    return st.sidebar.multiselect(label, options, key=key, bind="query-params", placeholder="All", select_all=False)
