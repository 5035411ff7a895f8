"""What one browser tab is looking at."""

import sys
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from drop_dash.analysis.comparison import PairedRuns
from drop_dash.analysis.filters import Filters
from drop_dash.api.arguments import dashboard_parser, settings_from
from drop_dash.files.sources import source_at
from drop_dash.model.problems import InputError
from drop_dash.model.run import ScoredRun
from drop_dash.ui.listing import Listing
from drop_dash.ui.workspace import SHARED, OpenRun, Progress, RunStore


@dataclass(eq=False)
class Session:
    root: Path = Path()
    uploads: RunStore = field(default_factory=RunStore)
    is_sample: bool = False
    open_runs: dict[str, OpenRun] = field(default_factory=dict)
    # The run in view, or A and B on Compare, with their labels.
    runs: list[ScoredRun] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    picked: dict[str, str] = field(default_factory=dict)  # the last choice in selectors that only some pages have
    switches: dict[str, Any] = field(default_factory=dict)  # prompt, filter, infer_offsets
    filters: Filters = field(default_factory=Filters)
    comparison: PairedRuns | None = None
    listing: Listing | None = None
    # Set by a callback, where Streamlit cannot yet switch pages.
    next_page: str | None = None
    # Runs that were just opened, to be brought into view on the next rerun.
    to_select: list[OpenRun] = field(default_factory=list)
    # Where in the sidebar a page may add controls of its own.
    page_controls: DeltaGenerator = field(default_factory=lambda: st.sidebar)
    # Counted up to make the browser drop its selected question.
    visit: int = 0

    @property
    def run(self) -> ScoredRun:
        return self.runs[0]

    @property
    def own_runs(self) -> list[OpenRun]:
        return [*SHARED.runs, *self.uploads.runs]


_SESSIONS: "weakref.WeakSet[Session]" = weakref.WeakSet()


def session() -> Session:
    if "_session" not in st.session_state:
        st.session_state["_session"] = new = Session()
        _SESSIONS.add(new)
    found: Session = st.session_state["_session"]
    return found


def forget(closed: OpenRun) -> None:
    """Idle and disconnected tabs must let go of a closed run too, or its memory stays."""
    for other in list(_SESSIONS):
        if closed in other.open_runs.values():
            other.open_runs, other.runs, other.comparison, other.listing = {}, [], None, None


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Appears only once something reports progress."""
    slot = st.empty()

    def show(name: str, share: float) -> None:
        with slot.container():
            st.text(f"Reading {name}")
            st.progress(min(share, 1.0))

    try:
        yield show
    finally:
        slot.empty()


@dataclass
class CommandLine:
    """The runs named when the server started. They are opened once, by the first tab to ask."""

    done: set[str] = field(default_factory=set)
    errors: list[str] = field(default_factory=list)
    is_read: bool = False

    def open(self, progress: Progress) -> None:
        if self.is_read:
            return
        with SHARED.lock:
            try:
                args = dashboard_parser().parse_args(sys.argv[1:])
            except SystemExit:
                self.errors, self.is_read = [f"The arguments were not understood. {_usage()}"], True
                return
            gold = args.gold if args.runs else None
            for path in args.runs or filter(None, [args.gold]):
                if path not in self.done:
                    try:
                        SHARED.open(source_at(path), source_at(gold) if gold else None, settings_from(args), progress)
                    except InputError as error:
                        self.errors.append(str(error))
                    self.done.add(path)
            self.is_read = True


def _usage() -> str:
    return " ".join(dashboard_parser().format_usage().split())


COMMAND_LINE = CommandLine()
