"""Groups of questions that score worse than the rest, or where two runs differ most."""

from collections.abc import Callable

import numpy as np
import pandas as pd
import streamlit as st

from drop_dash.analysis.filters import Filters
from drop_dash.analysis.slices import SMALLEST, Search, Slice, find_slices, sliceable
from drop_dash.model.run import ScoredRun, answered
from drop_dash.report import tables
from drop_dash.report.export import percent, points
from drop_dash.report.findings import slice_link, slice_name, weak_slices
from drop_dash.stats.intervals import difference, estimate
from drop_dash.ui import elements, links, parts
from drop_dash.ui.paired import SIDE_BY_SIDE, comparison_of, paired_mask
from drop_dash.ui.run_picker import read_as_shown, rivals
from drop_dash.ui.session import session

_ALONE = "nothing: find weak spots"


def show() -> None:
    current = session()
    run, label = current.run, current.labels[0]
    elements.title("Slices")
    if not run.metrics:
        elements.notice("This is gold alone. Slices need predictions.")
        return
    others = rivals()
    against = (
        st.selectbox("Set this run against", [_ALONE, *others], key="against", bind="query-params", width=320)
        if others
        else _ALONE
    )
    if against == _ALONE:
        _weak_spots(run)
    else:
        _differences(run, read_as_shown(against), label, against)


def _weak_spots(run: ScoredRun) -> None:
    scope = session().filters.only(sliceable(run))
    mask = parts.filtered(run, scope)
    if not _status(mask, scope):
        return
    frame, metric = parts.rows_of(run, mask), run.rule.headline
    label, searched = run.rule.label(metric), answered(frame)
    _say_missing(len(frame) - len(searched))

    def row(found: Slice) -> dict[str, object]:
        interval = estimate(searched[metric][found.mask], searched["cluster"][found.mask]).interval
        shown = tables.interval_text(interval)
        return {label: found.mean, "95% interval": shown, "The rest": found.rest, "Points lost": found.points}

    _results(weak_slices(run, frame), "scores clearly worse than the rest", row, scope, run.signature)


def _differences(a: ScoredRun, b: ScoredRun, name_a: str, name_b: str) -> None:
    comparison = comparison_of(a, b)
    allowed = set(sliceable(a)) & set(sliceable(b))
    names = [dimension.name for dimension in comparison.dimensions if dimension.name in allowed]
    scope = session().filters.only(names)
    mask = paired_mask(comparison, scope)
    if not _status(mask, scope):
        return
    pairs = comparison.frame[mask]
    is_missing = np.any([comparison.column(side, "outcome", pairs) == "missing" for side in (0, 1)], axis=0)
    _say_missing(int(is_missing.sum()))
    pairs = pairs[~is_missing]
    if pairs.empty:
        return
    gains, clusters = pairs["difference"].to_numpy(), pairs["cluster"].to_numpy()
    elements.text(f"A is {name_a} and B is {name_b}. Overall, B minus A is {points(gains.mean())} points.")
    search = find_slices(gains, clusters, {name: comparison.column(0, name, pairs) for name in names}, either_way=True)

    def row(found: Slice) -> dict[str, object]:
        interval = difference(gains[found.mask], clusters[found.mask]).interval
        shown = tables.interval_text(interval, points)
        return {"B minus A": found.mean, "95% interval": shown, "The rest": found.rest, "Points moved": -found.points}

    opens = {"page": "compare", "a": name_a, "b": name_b, "view": SIDE_BY_SIDE}
    _results(search, "changes clearly more or less than the rest", row, scope, comparison.signature, **opens)


def _say_missing(count: int) -> None:
    if count:
        elements.quiet(f"Left out of the search for want of a prediction: {count:,}.")


def _status(mask: np.ndarray, scope: Filters) -> bool:
    is_filled = parts.status_line(int(mask.sum()), len(mask), scope.describe())
    run = session().run
    parts.set_aside(session().filters, scope, "The search")
    searched = sliceable(run)
    if echoes := [
        found.label for found in run.dimensions.values() if found.is_user_column and found.name not in searched
    ]:
        elements.quiet(f"Not searched, as they seem to describe the answer or its score: {', '.join(echoes)}.")
    return is_filled


def _results(
    search: Search, claim: str, row: Callable[[Slice], dict[str, object]], scope: Filters, signature: str, **opens: str
) -> None:
    run = session().run
    method = (
        f"{search.tried:,} groups of at least {SMALLEST} questions were tried: single properties and pairs. The test "
        f"is corrected for that number, and allows for questions on one {run.rule.passage_noun}."
    )
    if not search.tried:
        elements.notice(f"Nothing was searched: these questions form no group of at least {SMALLEST} beside a rest.")
        return
    if not search.slices:
        elements.notice(f"No group {claim}. {method}")
        return
    elements.quiet(
        f"Each of these {claim}. {method} Points say how far the overall score would move if it were like the rest."
    )
    rows = [{"Slice": slice_name(run, found), "n": found.n, **row(found)} for found in search.slices]
    for index, (found, shown) in enumerate(zip(search.slices, rows, strict=True)):
        with parts.card():
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                alike = f"Other groups with mostly the same questions, not listed: {found.merged}."
                elements.heading(str(shown["Slice"]), alike * bool(found.merged))
                link = {name: list(values) for name, values in scope.values.items()}
                link |= slice_link(run, found)
                links.link_button(f"slice {index}", link, afresh=True, **opens)
            cells = [
                (name, percent(value) if isinstance(value, float) else str(value)) for name, value in shown.items()
            ]
            elements.table(pd.DataFrame([dict(cells[1:])]))
    elements.downloads(pd.DataFrame(rows), "slices", parts.signed(signature, scope.describe()))
