"""Literal text, tables and downloads.

Markdown is live in nearly every Streamlit label, so anything from a user's file goes through here.
"""

import re
from collections.abc import Callable, Sequence
from functools import partial
from html import escape
from typing import Literal

import pandas as pd
import streamlit as st

from drop_dash.report import export

_MOST_ROWS = 500
_MOST_CHARACTERS = 400
# Spreadsheets read a CSV file as UTF-8 only if it starts with this.
BOM = "\ufeff"


def title(text: str) -> None:
    st.html(f'<h1 class="dd-title">{escape(text)}</h1>')


def heading(text: str, caption: str = "") -> None:
    st.html(
        f'<h2 class="dd-heading">{escape(text)}</h2>' + f'<div class="dd-quiet">{escape(caption)}</div>' * bool(caption)
    )


def text(sentence: str) -> None:
    st.html(f'<div class="dd-text">{escape(sentence)}</div>')


def quiet(sentence: str) -> None:
    st.html(f'<div class="dd-quiet">{escape(sentence)}</div>')


def notice(sentence: str, tone: Literal["info", "warning", "error"] = "info") -> None:
    st.html(
        f'<div class="dd-notice dd-{tone}" role="{"alert" if tone == "error" else "note"}">{escape(sentence)}</div>'
    )


def verdict(sentence: str, winner: str) -> None:
    lead, _, rest = sentence.partition(":")
    tone = winner if winner in ("a", "b") else "info"
    st.html(f'<div class="dd-notice dd-verdict dd-{tone}"><b>{escape(lead)}:</b>{escape(rest)}</div>')


def figures(cards: Sequence[tuple[str, str, str]]) -> None:
    """Each card is a label, a value and a line below it."""
    boxes = (
        f'<div class="dd-figure"><span>{escape(label)}</span><b>{escape(value)}</b><span>{escape(below)}</span></div>'
        for label, value, below in cards
    )
    st.html(f'<div class="dd-figures">{"".join(boxes)}</div>')


def as_code(label: str) -> str:
    """For widget labels, which take only Markdown: nothing is live inside a code span."""
    fence = "`" * (max(map(len, re.findall("`+", label)), default=0) + 1)
    return f"{fence} {export.one_line(label)} {fence}"


def table(frame: pd.DataFrame, name: str = "", signature: str = "") -> None:
    """With a `name`, it can be downloaded."""
    header, *rows = export.cells(frame.head(_MOST_ROWS))
    kinds = [' class="dd-number"' * is_number for is_number in export.numeric_columns(frame)]

    def line(tag: str, row: list[str]) -> str:
        short = (cell if len(cell) <= _MOST_CHARACTERS else cell[:_MOST_CHARACTERS] + "…" for cell in row)
        return "".join(
            f"<{tag}{kind}><bdi>{escape(cell)}</bdi></{tag}>" for cell, kind in zip(short, kinds, strict=True)
        )

    body = "".join(f"<tr>{line('td', row)}</tr>" for row in rows)
    st.html(
        f'<div class="dd-table"><table><thead><tr>{line("th", header)}</tr></thead><tbody>{body}</tbody></table></div>'
    )
    if len(frame) > _MOST_ROWS:
        quiet(f"The first {_MOST_ROWS} of {len(frame):,} rows. A download has them all.")
    if name:
        downloads(frame, name, signature)


def downloads(frame: pd.DataFrame, name: str, signature: str) -> None:
    with st.container(horizontal=True, gap="small", horizontal_alignment="right"):
        download("CSV", lambda: BOM + export.as_csv(frame, signature), name, "csv")
        download("Markdown", partial(export.as_markdown, frame, signature), name, "md")
        download("LaTeX", partial(export.as_latex, frame, signature), name, "tex")


def download(label: str, content: Callable[[], str], name: str, extension: str) -> None:
    stem = re.sub(r"\W+", "-", name.lower()).strip("-")
    st.download_button(
        label,
        content,
        f"{stem}.{extension}",
        "text/csv" if extension == "csv" else "text/plain",
        key=f"_download {name}.{extension}",
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
        size="small",
    )
