"""The top of the sidebar: which runs are in view, and how they are read."""

from dataclasses import replace
from typing import Any

import streamlit as st

from drop_dash.model.run import ScoredRun
from drop_dash.ui.links import clear_filters, keep_in_url
from drop_dash.ui.session import COMMAND_LINE, Session, progress_bar, session
from drop_dash.ui.workspace import SAMPLES, OpenRun, Progress, labelled, sample_runs


def pick_runs(current: Session, count: int, progress: Progress) -> list[OpenRun]:
    """Fills in the session's runs: one, or A and B if `count` is 2 and there are two."""
    runs = current.own_runs
    current.is_sample = not runs and not COMMAND_LINE.errors
    if current.is_sample:
        title = st.selectbox(
            "Sample",
            list(SAMPLES),
            key="sample",
            bind="query-params",
            help="The samples are model-written and illustrative. Open your own files on the Open data page.",
        )
        runs = sample_runs(current.root / "sample_data", title, progress)
    current.open_runs = labelled(runs)
    labels = list(current.open_runs)
    if opened := [label for label, found in current.open_runs.items() if found in current.to_select]:
        _bring_into_view(current, opened)
    if not labels:
        current.labels = []
    elif count == 1 or len(labels) == 1:
        current.labels = [_pick_label("Run", labels, 0, "run")]
    else:
        current.labels = [_pick_label(f"Run {key.upper()}", labels, index, key) for index, key in enumerate("ab")]
        st.button("Swap A and B", on_click=_swap, icon=":material/swap_vert:", type="tertiary", key="_swap")
    picked = [current.open_runs[label] for label in current.labels]
    current.switches = _switches(picked)
    current.runs = [read_as_shown(label) for label in current.labels]
    return picked


def _bring_into_view(current: Session, opened: list[str]) -> None:
    """Compare then shows the first two of them, or the one as B against the run that was in view."""
    before = current.picked.get("run")
    current.runs, current.labels, current.to_select = [current.open_runs[opened[0]].run], opened[:1], []
    clear_filters()
    st.session_state["run"] = opened[0]
    if len(opened) > 1:
        current.picked.update(a=opened[0], b=opened[1])
    elif current.run.metrics and (others := rivals()):
        current.picked.update(a=before if before in others else others[0], b=opened[0])


def rivals() -> list[str]:
    """The labels of the other open runs that the first one in view could be compared with."""
    current = session()
    alike = [
        label for label, found in current.open_runs.items() if found.run.rule == current.run.rule and found.run.metrics
    ]
    return [label for label in alike if label != current.labels[0]]


def read_as_shown(label: str) -> ScoredRun:
    """An open run under the sidebar's switches. Any change reads its files again, so only real ones are made."""
    found, switches = session().open_runs[label], session().switches
    run = found.run
    changes = {
        name: switches[name]
        for name, (taken, offered) in run.available_settings.items()
        if taken != switches.get(name) in offered
    }
    if run.rule.can_infer_offsets and "infer_offsets" in switches:
        changes["infer_offsets"] = switches["infer_offsets"]
    with progress_bar() as progress:
        return found.read_with(replace(run.settings, **changes), progress)


def _pick_label(title: str, labels: list[str], default: int, key: str) -> str:
    """Streamlit forgets a widget on a page that lacks it, and Compare has A and B in place of the one run."""
    remembered = session().picked
    if key not in st.session_state and remembered.get(key) in labels:
        st.session_state[key] = remembered[key]
    keep_in_url(key, labels[default])
    remembered[key] = st.selectbox(title, labels, default, key=key, bind="query-params")
    return remembered[key]


def _swap() -> None:
    st.session_state["a"], st.session_state["b"] = st.session_state["b"], st.session_state["a"]


def _switches(picked: list[OpenRun]) -> dict[str, Any]:
    runs = [found.run for found in picked]
    switches: dict[str, Any] = {}
    for name in dict.fromkeys(name for run in runs for name in run.available_settings):
        (taken, offered), *others = [run.available_settings[name] for run in runs if name in run.available_settings]
        shared = [value for value in offered if all(value in theirs for _, theirs in others)] or offered
        default = shared.index(taken) if taken in shared else 0
        switches[name] = st.selectbox(name.capitalize(), shared, default, key=name, bind="query-params")
    if any(run.rule.can_infer_offsets and run.metrics for run in runs):
        switches["infer_offsets"] = st.toggle(
            "Infer offsets",
            runs[0].settings.infer_offsets,
            key="infer_offsets",
            bind="query-params",
            help="Ignore the given byte indices and take each answer's first occurrence, as WANA's notebook does.",
        )
    return switches
