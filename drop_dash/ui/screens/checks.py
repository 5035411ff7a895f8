"""Whether to believe the score: the input's problems, the scorer's quirks, the model's habits."""

from functools import partial
from itertools import cycle

import pandas as pd
import streamlit as st

from drop_dash.model.run import ScoredRun
from drop_dash.ui import elements, links, parts
from drop_dash.ui.session import session


def show() -> None:
    current = session()
    run, conditions = current.run, current.filters.describe()
    elements.title("Can the score be believed?")
    parts.sentences(run.warnings, "warning", is_warning=True)
    _whole_run(run)
    mask = parts.filtered(run, current.filters)
    if not run.metrics or not parts.status_line(int(mask.sum()), len(mask), conditions):
        return
    frame, signature = parts.rows_of(run, mask), parts.signed(run.signature, conditions)
    _lenient(run, frame, signature)
    panels = [partial(parts.panel_card, panel) for panel in run.rule.summary.panels(frame) if panel.page == "checks"]
    matrices = [
        partial(parts.matrix_card, run, frame, found) for found in run.rule.summary.matrices if found.page == "checks"
    ]
    if panels or matrices:
        parts.tables_switch()
    for stack, draw in zip(cycle(parts.two_stacks()), panels + matrices):
        with stack:
            draw(signature)


def _whole_run(run: ScoredRun) -> None:
    with parts.card():
        elements.heading("Rows worth a look", "In the whole run, whatever the filters.")
        if not run.problems:
            elements.text("Every row was read and accounted for, without a problem.")
        for note in run.notes:
            elements.quiet(note)
        for found, label, icon in parts.checks_of(run):
            box = st.expander(label, icon=icon, key=f"_check {found.kind}", on_change="rerun")
            if box.open:
                with box:
                    parts.problem_cases(found, found.kind, run.signature)


def _lenient(run: ScoredRun, frame: pd.DataFrame, signature: str) -> None:
    pairs = {metric: f"lenient_{metric}" for metric in run.metrics if f"lenient_{metric}" in run.metrics}
    if not pairs:
        return
    rows = [
        (
            run.rule.label(metric),
            frame[metric].mean(),
            frame[lenient].mean(),
            (frame[lenient] - frame[metric]).mean(),
        )
        for metric, lenient in pairs.items()
    ]
    with parts.card():
        elements.heading(
            "Model or scorer?",
            "The lenient score forgives form (brackets, signs, number words, accents written apart) and never "
            "substance. It is not official: quote the official one.",
        )
        elements.table(
            pd.DataFrame(rows, columns=["Score", "Official", "Lenient", "Lost to form"]), "lenient", signature
        )
        forgiven = run.checks.get("forgiven")
        if forgiven:
            links.link_button("forgiven answers", {}, "Show the forgiven answers", marked=forgiven.kind)
