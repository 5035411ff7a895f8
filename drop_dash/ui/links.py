"""Setting filters from code: a click on a bar, a count or a sentence."""

from contextlib import suppress
from typing import Any

import streamlit as st
from streamlit.errors import StreamlitAPIException

from drop_dash.analysis.filters import BEST_GOLD
from drop_dash.model.columns import Dimension
from drop_dash.model.views import Link
from drop_dash.rules import RULES
from drop_dash.ui.session import session

# Widget keys, which are also the URL's parameters.
DEFAULTS: dict[str, Any] = {
    "search": "",
    "search_articles": False,
    "failures": False,
    "score": (0, 100),
    "type_match": BEST_GOLD,
    "marked": None,
    "change": [],
    "head_change": [],
}


def key_of(dimension: Dimension) -> str:
    """A user's column may have any name, so those are kept apart."""
    return dimension.name


def _keys() -> dict[str, str]:
    return {name: key_of(dimension) for run in session().runs for name, dimension in run.dimensions.items()}


def clear_filters() -> None:
    """Also those of the runs out of view, which would come back with them."""
    dimensions = (found for opened in session().open_runs.values() for found in opened.run.dimensions.values())
    keys = {*_keys().values(), *map(key_of, dimensions)}
    st.session_state.update(DEFAULTS | {key: [] for key in keys})


def narrow(link: Link, **settings: Any) -> None:
    """Adds to the filters in force, so that what opens is what the figure counted."""
    keys = _keys()
    st.session_state.update({keys.get(name, name): list(values) for name, values in link.items()} | settings)
    if "answer_type" in link:
        st.session_state["type_match"] = BEST_GOLD
    session().visit += 1


def open_questions(link: Link, afresh: bool = False, page: str = "explore", **settings: Any) -> None:
    if afresh:
        clear_filters()
    narrow(link, **settings)
    session().next_page = page


def keep_in_url(key: str, default: object) -> bool:
    """Call before drawing a widget that may be new. True if it has a value, in the URL or set by code.

    Streamlit writes a value that code has set to the URL only if the widget was already there.
    """
    value = st.session_state.get(key)
    if value and value != default and key not in st.query_params:
        with suppress(StreamlitAPIException):  # raised if it was already there
            st.query_params[key] = value
        return True
    return key in st.query_params


def unmet_by_data(linked: Link) -> str:
    """Streamlit drops a URL value that its widget lacks, which would show other figures under the same link."""
    declared = {dimension.name for rule in RULES.values() for dimension in rule.dimensions}
    watched = {*declared, *_keys().values(), "run", "sample", "marked", "prompt", "filter"}
    watched |= {"a", "b"} if len(session().runs) > 1 else set()
    unmet = []
    for key, values in linked.items():
        taken = st.session_state.get(key)
        if key in watched or key.startswith("column."):
            unmet += [
                f"{key} = {value}" for value in values if value not in (taken if isinstance(taken, list) else [taken])
            ]
    return "; ".join(unmet)


def link_button(key: str, link: Link, label: str = "Show questions", **how: Any) -> None:
    st.button(
        label,
        key=f"_link {key}",
        on_click=open_questions,
        args=(link,),
        kwargs=how,
        type="tertiary",
        icon=":material/arrow_forward:",
        icon_position="right",
    )
