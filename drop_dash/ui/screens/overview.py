"""The landing page: the scores, what matters most, and where the points go."""

import pandas as pd
import streamlit as st

from drop_dash.analysis.breakdown import breakdown, points_lost
from drop_dash.model.columns import GOLD_TYPE, SCORE_BAND, Dimension
from drop_dash.model.run import ScoredRun
from drop_dash.report import charts, tables
from drop_dash.report.export import percent
from drop_dash.report.findings import findings
from drop_dash.stats.intervals import estimate
from drop_dash.ui import elements, links, parts
from drop_dash.ui.chart_view import draw
from drop_dash.ui.session import session

_ALWAYS_CHARTED = 2


def show() -> None:
    current = session()
    run, conditions = current.run, current.filters.describe()
    mask = parts.filtered(run, current.filters)
    elements.title(f"{current.labels[0]} · {run.title}")
    actions = (lambda: links.link_button("overview", {}), lambda: parts.download_questions(mask))
    if not parts.status_line(int(mask.sum()), len(mask), conditions, *actions):
        return
    frame, signature = parts.rows_of(run, mask), parts.signed(run.signature, conditions)
    is_filtered = len(frame) < len(mask)
    with st.container(gap="xsmall"):  # its lines come and go, and would move and so rebuild every chart below
        _headline(run, frame, is_filtered)
    parts.problem_buttons(run, is_filtered)
    for note in run.notes:
        elements.quiet(note)
    parts.sentences(run.warnings, "warning", is_warning=True)
    if run.metrics:
        if found := findings(run, frame):
            with parts.card():
                elements.heading("What matters most" + f" in these {len(frame):,} questions" * is_filtered)
                parts.sentences(found, "finding")
        for panel in run.rule.summary.panels(frame):
            if panel.page == "overview":
                parts.panel_card(panel, signature)
    _cards(run, frame, signature)
    elements.quiet(signature)


def _headline(run: ScoredRun, frame: pd.DataFrame, is_filtered: bool) -> None:
    rule, cards = run.rule, []
    predicted = frame["outcome"] != "missing" if run.metrics else pd.Series(False, frame.index)
    main = list(dict.fromkeys([rule.exact, rule.headline])) if run.metrics else []
    for metric in main:
        mean, interval = estimate(frame[metric], frame["cluster"])
        below = f"95%: {tables.interval_text(interval)}" if interval else "interval not estimable"
        cards.append((rule.label(metric), percent(mean), below))
    if (lenient := f"lenient_{rule.headline}") in run.metrics:
        cards.append((rule.label(lenient), percent(frame[lenient].mean()), "not official"))
    cards.append(("Questions", f"{len(frame):,}", ""))
    cards.append(("Predictions", f"{predicted.sum():,}", "" if run.metrics else "gold alone"))
    if passages := frame["passage_id"].nunique():
        cards.append((f"{rule.passage_noun.capitalize()}s", f"{passages:,}", ""))
    elements.figures(cards)
    if main and is_filtered:
        whole = ", ".join(tables.mean_texts(run, run.frame, main))
        elements.notice(f"Scores and points on this page are of the filtered questions. The whole run has {whole}.")
    if predicted.any() and not predicted.all():
        scores = ", ".join(tables.mean_texts(run, frame.loc[predicted, main], main))
        elements.text(f"Over the {predicted.sum():,} predicted questions only, not the official score: {scores}.")


def _cards(run: ScoredRun, frame: pd.DataFrame, signature: str) -> None:
    dimensions = [found for found in run.listed_dimensions if found.name not in ("cause", "outcome")]
    if run.metrics:
        parts.tables_switch()
    left, right = parts.two_stacks()
    with right if run.metrics else left:
        for dimension in dimensions[:_ALWAYS_CHARTED]:
            with parts.card():
                elements.heading(dimension.label)
                _groups(run, frame, dimension, signature)
    with right:
        if others := sorted(dimensions[_ALWAYS_CHARTED:], key=lambda found: found is GOLD_TYPE):
            with parts.card():
                _groups(run, frame, parts.pick_dimension("Break down by", others, "by"), signature)
        if SCORE_BAND.name in run.dimensions:
            _distribution(run, frame, signature)
    if not run.metrics:
        return
    with left:
        _causes(run, frame, signature)
        for matrix in run.rule.summary.matrices:
            if matrix.page == "overview":
                parts.matrix_card(run, frame, matrix, signature)
        with parts.card():
            elements.heading("All scores")
            elements.table(tables.score_table(run, frame), "scores", signature)


def _causes(run: ScoredRun, frame: pd.DataFrame, signature: str) -> None:
    rule = run.rule
    causes = points_lost(frame, "cause", rule.headline, rule.exact)
    if causes.empty:
        return
    label, names = rule.label(rule.headline), list(causes.index)
    with parts.card():
        elements.heading(
            "Why it fails", f"The causes add up to the {percent(causes['lost'].sum())} points short of 100."
        )
        parts.chart_or_table(
            "causes",
            lambda: draw(charts.cause_bars(causes, label), "causes", lambda at: links.narrow({"cause": [names[at]]})),
            lambda: tables.cause_table(run, frame),
            signature,
        )


def _groups(run: ScoredRun, frame: pd.DataFrame, dimension: Dimension, signature: str) -> None:
    name, metric = dimension.name, run.rule.headline
    if not run.metrics:
        elements.table(tables.with_groups(breakdown(frame, name, []), dimension.label), f"by {name}", signature)
        return
    if dimension.caption:
        elements.quiet(dimension.caption)
    groups = tables.grouped_scores(run, frame, dimension)

    def chart() -> None:
        shown = groups[groups["n"].rank(ascending=False, method="first") <= charts.MOST_BARS]
        chance = (
            breakdown(frame, name, ["chance"])["chance"][shown.index] if "chance" in run.rule.summary.labels else None
        )
        values = list(shown.index)
        figure = charts.score_bars(shown, metric, run.rule.label(metric), chance)
        draw(figure, f"by {name}", lambda at: links.narrow({name: [values[at]]}))
        if len(shown) < len(groups):
            st.caption(f"The {len(shown)} largest of {len(groups):,} groups. The table has them all.")

    parts.chart_or_table(f"by {name}", chart, lambda: tables.group_table(run, groups, dimension), signature)


def _distribution(run: ScoredRun, frame: pd.DataFrame, signature: str) -> None:
    label = run.rule.label(run.rule.headline)
    counts = frame[SCORE_BAND.name].value_counts(sort=False)
    bands = list(counts.index)
    with parts.card():
        elements.heading(f"{label} distribution", "Questions in each band.")
        parts.chart_or_table(
            "distribution",
            lambda: draw(
                charts.count_columns(counts, charts.SCORE_COLOUR, 170),
                "distribution",
                lambda at: links.narrow({SCORE_BAND.name: [bands[at]]}),
            ),
            lambda: tables.with_groups(counts.to_frame("n"), label),
            signature,
        )
