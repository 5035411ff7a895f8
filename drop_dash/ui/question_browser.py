"""Mounts the question list and passage view, whose JavaScript and CSS are in browser/."""

import secrets
from collections.abc import Callable
from functools import cache
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np
import streamlit as st

from drop_dash.model.run import ScoredRun
from drop_dash.ui.listing import PAGE_ROWS, Listing
from drop_dash.ui.server import LISTINGS
from drop_dash.ui.session import session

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


def question_browser(every: list[np.ndarray], mask: np.ndarray, metric: str | None, room_above: int) -> None:
    """`room_above` is how many pixels of the window the page needs for itself."""
    current = session()
    listing = current.listing
    is_same = (
        listing is not None
        and (list(listing.runs), listing.metric) == (current.runs, metric)
        and np.array_equal(listing.rows[0], every[0][mask])
    )
    if listing is None or not is_same:
        listing = current.listing = Listing(current.runs, every, mask, metric)
        LISTINGS[listing.token] = listing
    rule = current.run.rule
    data = {
        "token": listing.token,
        "runs": [_RUN_TOKENS.setdefault(run, secrets.token_hex(8)) for run in current.runs],
        "labels": current.labels,
        "visit": current.visit,
        "pageRows": PAGE_ROWS,
        "sortKeys": list(listing.sort_keys().items()),
        "groupNoun": rule.passage_noun if current.run.frame["passage_id"].notna().any() else None,
        "metric": rule.label(metric) if metric else None,
        "roomAbove": room_above,
    }
    _component()(data=data, key=f"_browser_{len(current.runs)}")
