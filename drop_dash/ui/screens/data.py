"""Opening and closing runs."""

import ipaddress
from collections.abc import Sequence
from urllib.parse import urlsplit

import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from drop_dash.files.scratch import Scratch
from drop_dash.files.sources import Source, source_at
from drop_dash.model.problems import InputError
from drop_dash.model.settings import Settings
from drop_dash.pipeline.preview import preview
from drop_dash.rules import RULES
from drop_dash.ui import elements, parts
from drop_dash.ui.session import COMMAND_LINE, forget, progress_bar, session
from drop_dash.ui.workspace import SHARED, OpenRun, RunStore, labelled

_AUTOMATIC = "(automatic)"
_FIELDS = ("id", "question", "passage", "gold", "prediction", "head", "language")
_WANA_FIELDS = ("generated_answer_byte_start_index", "generated_answer_byte_end_index")


def show() -> None:
    elements.title("Open data")
    _open_runs()
    with parts.card():
        elements.heading(
            "Open files",
            "Predictions, with a gold file unless they hold the answers themselves. JSON, JSON lines, CSV, Parquet, "
            "xlsx or harness logs, packed or not. Gold alone can be browsed.",
        )
        # A new round has new widgets, which empties the form and lets go of the uploaded bytes.
        round_ = st.session_state.setdefault("_round", 0)
        by_path = paths_allowed() and _pick_way() == "Path"
        runs, gold = _typed_paths(round_) if by_path else _uploads(round_)
        options = _options([*runs[:1], *filter(None, [gold])], round_)
        if st.button("Open and score", type="primary", key="_open"):
            if runs or gold:
                _open(SHARED if by_path else session().uploads, runs, gold, options)
            else:
                elements.notice("Choose a file first.", "warning")


def _pick_way() -> str:
    remembered = session().picked
    st.session_state.setdefault("_from", remembered.get("from", "Upload"))
    remembered["from"] = st.segmented_control("From", ["Upload", "Path"], required=True, key="_from") or "Upload"
    return remembered["from"]


def paths_allowed() -> bool:
    """Only for someone at this machine: the server listens on loopback, and was reached by such a name."""
    headers = st.context.headers
    host = urlsplit(f"//{headers.get('Host', 'localhost')}").hostname
    is_proxied = "X-Forwarded-For" in headers or "Forwarded" in headers
    return _is_loopback(st.get_option("server.address")) and _is_loopback(host) and not is_proxied


def _is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def _open_runs() -> None:
    current = session()
    if not current.own_runs:
        elements.quiet("None of your files is open, so the other pages show the model-written samples.")
    for label, found in labelled(current.own_runs).items():
        store = SHARED if found in SHARED.runs else current.uploads
        with st.container(border=True, horizontal=True, vertical_alignment="center", wrap=False):
            elements.heading(label, f"{len(found.run.frame):,} questions. {found.run.signature}")
            if store is SHARED and not paths_allowed():
                continue  # a visitor must not take away what the others are looking at
            if found.has_changed and st.button("Reload", key=f"_reload {label}"):
                with progress_bar() as progress:
                    store.reload(found, progress)
                _let_go(found)
            if st.button("Close", key=f"_close {label}"):
                store.close(found)
                _let_go(found)


def _let_go(found: OpenRun) -> None:
    forget(found)
    st.rerun()


def _typed_paths(round_: int) -> tuple[list[Source], Source | None]:
    left, right = st.columns(2)
    run = left.text_input("Predictions: file, folder or archive", key=f"_run path {round_}").strip().strip("\"'")
    gold = right.text_input("Gold, if separate", key=f"_gold path {round_}").strip().strip("\"'")
    return [source_at(run)] if run else [], source_at(gold) if gold else None


def _uploads(round_: int) -> tuple[list[Source], Source | None]:
    left, right = st.columns(2)
    runs = left.file_uploader("Predictions, one file a run", accept_multiple_files=True, key=f"_run files {round_}")
    gold = right.file_uploader("Gold, if separate", key=f"_gold file {round_}")
    elements.quiet(
        f"Up to {st.get_option('server.maxUploadSize'):,} MB a file; open larger ones by path or on the command line. "
        "Upload a folder as one zip. Only this tab sees an upload, until it is reloaded."
    )
    files = [*runs, *filter(None, [gold])]
    saved: dict[str, Source] = st.session_state.get("_saved", {})
    saved = st.session_state["_saved"] = {file.file_id: saved.get(file.file_id) or _save(file) for file in files}
    return [saved[file.file_id] for file in runs], saved[gold.file_id] if gold else None


def _save(file: UploadedFile) -> Source:
    scratch = Scratch()
    source = Source(file.name, scratch.new_file(), scratch)
    source.path.write_bytes(file.getbuffer())
    return source


def _options(sources: Sequence[Source], round_: int) -> Settings:
    with st.container(horizontal=True):
        rule = st.selectbox("Rule", [_AUTOMATIC, *RULES], key=f"_rule {round_}", width=170)
        separator = st.text_input(
            "Alternatives separator", key=f"_separator {round_}", placeholder="such as |", width=170
        )
        encoding = (
            st.text_input("Encoding", key=f"_encoding {round_}", placeholder=_AUTOMATIC, width=170).strip() or None
        )
    known: dict[object, pd.DataFrame | None] = st.session_state.get("_previews", {})
    keys = [(source.path, encoding) for source in sources]
    previews = {
        key: known[key] if key in known else preview(source, encoding)
        for key, source in zip(keys, sources, strict=True)
    }
    st.session_state["_previews"] = previews
    mapping = []
    for index, (key, source) in enumerate(zip(keys, sources, strict=True)):
        if (table := previews[key]) is not None:
            elements.quiet(f"The first rows of {source.name}")
            elements.table(table)
            mapping += _mapping(list(table.columns), f"{round_} {index}")
    return Settings(None if rule == _AUTOMATIC else rule, tuple(mapping), separator or None, encoding=encoding)


def _mapping(columns: list[str], key: str) -> list[tuple[str, str]]:
    chosen = {}
    with st.container(horizontal=True):
        for field in _FIELDS + _WANA_FIELDS * ("article_plaintext" in columns):
            label = field.removeprefix("generated_answer_").replace("_", " ").capitalize()
            chosen[field] = st.selectbox(
                f"{label} column", [_AUTOMATIC, *columns], key=f"_map {field} {key}", width=140
            )
    return [(field, column) for field, column in chosen.items() if column != _AUTOMATIC]


def _open(store: RunStore, runs: list[Source], gold: Source | None, options: Settings) -> None:
    opened: list[OpenRun] = []
    errors = []
    with progress_bar() as progress:
        for source in runs or filter(None, [gold]):
            try:
                opened += store.open(source, gold if runs else None, options, progress)
            except InputError as error:
                errors.append(str(error))
    for message in errors:
        elements.notice(message + " The choices above do what those flags do." * (" --" in message), "error")
    if opened and errors:
        elements.notice(f"Opened: {', '.join(found.run.name for found in opened)}.")
    elif opened:
        COMMAND_LINE.errors.clear()
        session().to_select = opened
        st.session_state["_round"] += 1
        st.session_state["_saved"] = {}
        session().next_page = "overview"
        st.rerun()
