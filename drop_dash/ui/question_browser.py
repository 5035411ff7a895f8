"""Mounts the question list and the question being read, whose scripts and style are in static/."""

import secrets
from dataclasses import dataclass
from weakref import WeakValueDictionary

import numpy as np
import streamlit as st

from drop_dash.report.content import Questions
from drop_dash.report.view import View
from drop_dash.ui.listing import PAGE_ROWS, Listing
from drop_dash.ui.server import LISTINGS
from drop_dash.ui.static_files import component_script, static_text


@dataclass
class _Shown:
    """What one tab shows. Only this keeps its listing alive."""

    listing: Listing | None = None
    content: str = ""  # tells the browser when the questions that it has fetched no longer hold


_TABS: WeakValueDictionary[int, _Shown] = WeakValueDictionary()


def show_questions(block: Questions, view: View) -> None:
    """The browser reads the order and the question from the URL. A new `view` makes it read them again."""
    shown = st.session_state.setdefault("_questions", _Shown())
    _TABS[id(shown)] = shown
    listing = shown.listing
    if listing is None or not _has_same_questions(listing.block, block):
        listing, shown.content = None, secrets.token_hex(8)
    if listing is None or not np.array_equal(listing.block.listed, block.listed):
        listing = shown.listing = Listing(block)
        LISTINGS[listing.token] = listing
    data = {
        "token": listing.token,
        "content": shown.content,
        "view": view.to_query(),
        "answerLines": (2 if len(block.runs) == 2 else 1) if block.metric else 0,
        "hasRemarks": any(block.remarks),
        "pageRows": PAGE_ROWS,
        "sorts": [(key, sort.label) for key, sort in listing.rows.sorts().items()],
        "groupNoun": block.runs[0].rule.passage_noun if listing.can_group else None,
    }
    component = st.components.v2.component(
        "questions", js=component_script("questions.js"), css=static_text("questions.css")
    )
    component(data=data, key="_question_browser")


def _has_same_questions(old: Questions, new: Questions) -> bool:
    def described(block: Questions) -> object:
        return list(block.runs), list(block.names), block.metric, block.order, list(block.remarks)

    return described(old) == described(new) and all(map(np.array_equal, old.rows, new.rows))


def close_listings() -> None:
    """Makes every tab's list let go of its runs, so that a closed run leaves memory."""
    for shown in list(_TABS.values()):
        shown.listing = None
