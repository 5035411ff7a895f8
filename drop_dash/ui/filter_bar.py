"""The filters in the sidebar. Their widgets keep themselves in the URL."""

from collections.abc import Sequence

import streamlit as st

from drop_dash.analysis.filters import BEST_GOLD, TYPE_MATCHES, Filters
from drop_dash.model.columns import Dimension
from drop_dash.model.run import ScoredRun
from drop_dash.ui.elements import as_code
from drop_dash.ui.links import DEFAULTS, clear_filters, keep_in_url, key_of

_LEADING = 2


def draw_filters(runs: Sequence[ScoredRun]) -> Filters:
    first = runs[0]
    dimensions = {name: dimension for run in runs for name, dimension in run.dimensions.items()}
    leading = [name for name in dimensions if name not in ("outcome", "cause")][:_LEADING]
    prominent = [name for name in ("outcome", *leading, "cause") if name in dimensions]
    st.button("Clear filters", on_click=clear_filters, icon=":material/filter_alt_off:", width="stretch", key="_clear")
    search = st.text_input(
        "Search", key="search", bind="query-params", placeholder="id, question, answer…", max_chars=300
    )
    articles = any(question.passage and question.passage.on_disk for question in first.questions[:1]) and st.toggle(
        "Search articles too", key="search_articles", bind="query-params", help="Reads every article from its file."
    )
    failures = bool(first.metrics) and st.toggle("Failures only", key="failures", bind="query-params")
    values = {name: _pick(dimensions[name], runs) for name in prominent}
    type_match = BEST_GOLD
    low, high = 0, 100
    if first.metrics and first.rule.headline != first.rule.exact:
        label = f"{first.rule.label(first.rule.headline)} range"
        low, high = st.slider(label, 0, 100, (0, 100), key="score", bind="query-params")
    more, marked = st.expander("More filters", key="_more", on_change="rerun"), None

    def is_needed(key: str) -> bool:
        """Every widget is redrawn with each filter change, so hidden ones are there only while in use."""
        return keep_in_url(key, DEFAULTS.get(key)) or bool(more.open)

    with more:
        if "answer_type" in dimensions and is_needed("type_match"):
            type_match = st.selectbox("Answer type matches", TYPE_MATCHES, key="type_match", bind="query-params")
        for name, dimension in dimensions.items():
            if name not in prominent and is_needed(key_of(dimension)):
                values[name] = _pick(dimension, runs)
        kinds = list(dict.fromkeys(kind for run in runs for kind, found in run.checks.items() if found.rows))
        if kinds and is_needed("marked"):
            marked = st.selectbox("Marked by a check", kinds, None, key="marked", bind="query-params")
    chosen = {name: picked for name, picked in values.items() if picked}
    return Filters(chosen, type_match, failures, (low / 100, high / 100), marked, search.strip(), articles)


def _pick(dimension: Dimension, runs: Sequence[ScoredRun]) -> tuple[str, ...]:
    name = dimension.name
    options = [value for run in runs if name in run.dimensions for value in run.frame[name].cat.categories]
    if name == "answer_type":  # a type may belong to some gold without ever being the best one's
        options += [kind for types in runs[0].frame["gold_types"].unique() for kind in types.split("+")]
    label = as_code(dimension.label) if dimension.is_user_column else dimension.label
    picked = st.multiselect(
        label,
        list(dict.fromkeys(options)),
        key=key_of(dimension),
        bind="query-params",
        placeholder="All",
        select_all=False,
    )
    return tuple(picked)
