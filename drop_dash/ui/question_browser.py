"""Mounts the question list and passage view, whose JavaScript and CSS are in browser/."""

import secrets
from collections.abc import Callable
from functools import cache
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np
import streamlit as st

from drop_dash.model.run import ScoredRun
from drop_dash.report.content import Questions
from drop_dash.report.view import View
from drop_dash.ui.listing import PAGE_ROWS, Listing
from drop_dash.ui.server import LISTINGS

# Tells the browser when the questions it has cached are of another run.
_RUN_TOKENS: WeakKeyDictionary[ScoredRun, str] = WeakKeyDictionary()
_FOLDER = Path(__file__).parent / "browser"
# There is no build step: the files are joined into one module, in this order.
_SCRIPTS = ("dom.js", "passage.js", "detail.js", "list.js", "browser.js")


@cache
def _sources() -> tuple[str, str]:
    script = "\n".join((_FOLDER / name).read_text(encoding="utf-8") for name in _SCRIPTS)
    return script, (_FOLDER / "browser.css").read_text(encoding="utf-8")


def _component() -> Callable[..., object]:
    script, style = _sources()
    return st.components.v2.component("question_browser", js=script, css=style)


def show_questions(block: Questions, view: View) -> None:
    listing = st.session_state.get("_listing")
    is_same = (
        listing is not None
        and (list(listing.runs), listing.metric) == (list(block.runs), block.metric)
        and np.array_equal(listing.rows[0], block.rows[0][block.listed])
    )
    if listing is None or not is_same:
        listing = st.session_state["_listing"] = Listing(block.runs, block.rows, block.listed, block.metric)
        LISTINGS[listing.token] = listing
    run = block.runs[0]
    data = {
        "token": listing.token,
        "runs": [_RUN_TOKENS.setdefault(run, secrets.token_hex(8)) for run in block.runs],
        "labels": list(block.names),
        "visit": 0,
        "pageRows": PAGE_ROWS,
        "sortKeys": list(listing.sort_keys().items()),
        "groupNoun": run.rule.passage_noun if run.frame["passage_id"].notna().any() else None,
        "metric": run.rule.label(block.metric) if block.metric else None,
        "roomAbove": 200,
    }
    _component()(data=data, key=f"_browser_{len(block.runs)}")


def close_listings() -> None:
    """Makes every tab's list let go of its runs, so that a closed run leaves memory."""
    while LISTINGS:
        LISTINGS.popitem()[1].runs = ()


def question_browser(every: list[np.ndarray], mask: np.ndarray, metric: str | None, room_above: int) -> None:
    from drop_dash.ui.session import session

    show_questions(Questions(session().runs, session().labels, every, mask, metric), View())
    session().listing = st.session_state.pop("_listing")
