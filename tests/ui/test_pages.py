"""Every page through Streamlit's test runner. Clicks on rows and charts are in browser/."""

import gc
import html
import re
import sys
import weakref

import numpy as np
import pytest
import streamlit
from streamlit.testing.v1 import AppTest

import drop_dash
from drop_dash.analysis.contrasts import by_dimension
from drop_dash.report.export import points
from drop_dash.rules import RULES
from drop_dash.ui import workspace
from drop_dash.ui.listing import Listing, Order
from drop_dash.ui.session import COMMAND_LINE
from tests.builders import ROOT, SAMPLES, drop_gold

PAGES = ["overview", "explore", "compare", "slices", "checks", "data"]


@pytest.fixture
def start(monkeypatch):
    """AppTest renders nothing for a file that ends in st.App, so a wrapper calls its `main`."""

    def begin(*arguments, page="overview", **query):
        monkeypatch.setattr(sys, "argv", ["dashboard.py", *map(str, arguments)])
        monkeypatch.setattr(workspace.SHARED, "runs", [])
        COMMAND_LINE.__init__()
        app = AppTest.from_string("import dashboard\ndashboard.main()", default_timeout=60)
        app.query_params.update(query)
        return visit(app.run(), page) if page != "overview" else app.run()

    return begin


def visit(app, page):
    return app.switch_page(str(ROOT / "pages" / f"{page}.py")).run()


def text_of(app):
    assert not app.exception, app.exception[0].stack_trace
    bodies = (element.proto.body for element in app.get("html"))
    return html.unescape(re.sub(r"(<[^>]+>)+", " ", " ".join(body for body in bodies if "<style" not in body)))


@pytest.mark.parametrize("sample", workspace.SAMPLES)
def test_every_page_shows_every_sample(start, sample):
    app = start(sample=sample)
    expected = [
        "What matters most",
        "failed",
        "B is better|Cannot tell",
        "were tried",
        "Rows worth a look",
        "Open files",
    ]
    for page, words in zip(PAGES, expected, strict=True):
        assert re.search(words, text_of(visit(app, page))), page


def test_figures_follow_the_filters_and_one_button_clears_them(start, baseline):
    app = start(head="arithmetic", failures="true")
    frame = baseline.frame
    count = ((frame["head"] == "arithmetic") & (frame["em"] == 0)).sum()
    assert f"{count} of 140 questions" in text_of(app) and "EM 0.0" in text_of(app)
    assert "No question matches" in text_of(app.text_input(key="search").set_value("zzzz").run())
    assert f"F1 {100 * baseline.scores['f1']:.1f}" in text_of(app.button(key="_clear").click().run())


def test_the_verdict_ignores_filters_on_the_outcome_and_says_so(start):
    text = text_of(start(page="compare", failures="true"))
    assert "140 paired questions" in text and "so not: failures only" in text


@pytest.mark.parametrize(("side", "count"), [("A", 58), ("B", 37), ("either", 66)])
def test_a_filter_on_answers_applies_to_the_run_chosen(start, side, count):
    app = start(page="compare", failures="true")
    app.session_state["applies_to"] = side
    assert f"{count} of 140 questions" in text_of(app.run())


def test_views_that_do_not_apply_are_absent(start):
    app = start(sample="Klokan")
    app.session_state["_more"] = True  # folded filters are drawn only while the fold is open
    offered = {widget.key for widget in app.run().multiselect}
    assert "gold_letter" in offered and not {"head", "answer_type", "truncated"} & offered
    assert not app.slider and "distribution" not in text_of(app) and "Prompt variants" in text_of(app)


def test_gold_alone_is_browsable(start):
    app = start("--gold", SAMPLES / "drop/gold.json")
    assert "gold alone" in text_of(app) and "F1" not in text_of(app)
    assert all(text_of(visit(app, page)) for page in PAGES)


def test_a_bad_file_is_refused_in_the_page_and_the_others_stay_open(start, write):
    text = text_of(start(write("empty.csv", ""), SAMPLES / "wana/baseline.jsonl"))
    assert "empty.csv is empty" in text and "Scores per variety" in text


def test_samples_never_stand_in_for_a_file_that_failed(start, write):
    assert "EM" not in text_of(start(write("empty.csv", "")))


def test_a_run_of_one_question_shows_on_every_page(start, write):
    app = start(
        "--gold", write("gold.json", drop_gold(("q", "1"))), write("a.json", {"q": "1"}), write("b.json", {"q": "2"})
    )
    assert all(text_of(visit(app, page)) for page in PAGES)
    assert "Not estimable" in text_of(visit(app, "compare"))


def test_every_reference_folder_of_logs_opens(start, data):
    for folder in [data / "choice", *(path for path in (data / "choice").rglob("*") if path.is_dir())]:
        assert "Accuracy" in text_of(start(folder)), folder
        assert COMMAND_LINE.errors == []


def test_a_closed_run_is_freed_although_another_tab_showed_it(start, monkeypatch):
    monkeypatch.setattr("drop_dash.ui.screens.data.paths_allowed", lambda: True)
    other_tab = start(SAMPLES / "wana/baseline.jsonl", page="explore")
    run = weakref.ref(workspace.SHARED.runs[0].run)
    app = visit(AppTest.from_string("import dashboard\ndashboard.main()", default_timeout=60).run(), "data")
    assert len(workspace.SHARED.runs) == 1
    app.button(key="_close baseline").click().run()
    gc.collect()
    assert run() is None and not other_tab.exception


def test_the_list_sorts_by_any_column_and_groups_by_passage(baseline):
    listing = Listing([baseline.scored], [np.arange(140)], np.ones(140, dtype=bool), "f1")
    worst = baseline.frame["key"][baseline.frame["loss"].idxmax()]
    assert listing.page(Order("column.loss", descending=True), 0, None)["rows"][0]["key"] == worst
    grouped = listing.page(Order(grouped=True), 0, None)
    first = baseline.frame[:10]
    summary = f"10 questions · EM {100 * first['em'].mean():.1f}, F1 {100 * first['f1'].mean():.1f}"
    assert (grouped["total"], grouped["rows"][0]) == (154, {"heading": "nfl_101", "summary": summary})


def test_a_link_to_what_is_not_there_says_so(start):
    assert "ignored: run = gone; head = nosuch." in text_of(start(run="gone", head="nosuch"))


def test_the_verdict_on_one_group_is_as_corrected_as_its_row_in_where(start, baseline, improved):
    comparison = drop_dash.compare(baseline, improved)
    row = by_dimension(comparison.paired, comparison.frame, "gold_type").loc["number"]
    assert f"interval {points(row['low'])} to {points(row['high'])}" in text_of(
        start(page="compare", gold_type="number")
    )


def test_a_filtered_overview_says_so_and_gives_the_whole_runs_scores(start):
    whole = drop_dash.load(SAMPLES / "drop/baseline.jsonl", gold=SAMPLES / "drop/gold.json")
    text = text_of(start(failures="true"))
    assert f"The whole run has EM {100 * whole.scores['em']:.1f}, F1 {100 * whole.scores['f1']:.1f}." in text
    assert f"What matters most in these {(whole.frame['em'] < 1).sum()} questions" in text
    assert "whole run" not in text_of(start())


def test_a_run_that_always_picks_one_letter_is_called_out_on_overview_and_compare(start, write):
    def answering(name, letter):
        rows = [{"question": f"q{n}", "A": "x", "B": "y", "correct_answer": "AB"[n % 2]} for n in range(60)]
        return write(name, [row | {"prediction": letter or row["correct_answer"]} for row in rows])

    app = start(answering("stuck.jsonl", "A"), answering("able.jsonl", None))
    assert "wrong_choice costs 50.0 points" in text_of(app)
    text = text_of(visit(app, "compare"))
    assert re.search(r" A: .*not clearly above chance", text) and " B: " not in text


def test_too_few_questions_are_not_passed_off_as_a_search(start, write):
    rows = [{"question": f"Who {n}?", "gold": "Ann", "prediction": "Bo"} for n in range(5)]
    text = text_of(start(write("few.jsonl", rows), page="slices"))
    assert "Nothing was searched" in text and "No group" not in text


def test_a_group_with_equal_scores_gets_no_interval():
    run = drop_dash.load(SAMPLES / "wana/baseline.jsonl")
    comparison = drop_dash.compare(run, run)
    groups = by_dimension(comparison.paired, comparison.frame, "language")
    assert set(groups["verdict"]) == {"identical"} and groups[["low", "high"]].isna().all(axis=None)


def test_the_benchmark_that_the_docs_add_works_on_every_page(start, write, monkeypatch):
    example = {}
    exec(
        re.search(r"```python\n(.*?)```", (ROOT / "docs/development.md").read_text(encoding="utf-8"), re.S)[1], example
    )
    monkeypatch.setitem(RULES, "anagram", example["ANAGRAM"])
    monkeypatch.setattr("drop_dash.pipeline.read.READERS", [example["ANAGRAM_ROWS"]])
    words = [{"letters": "stop", "anagram": "pots"}, {"letters": "tea", "anagram": "eat"}]
    app = start(*(write(f"{guess}.jsonl", [word | {"guess": guess} for word in words]) for guess in ("spot", "ate")))
    assert "Accuracy 50.0" in text_of(app) and "Word length" in text_of(app)
    assert all(text_of(visit(app, page)) for page in PAGES)


@pytest.mark.parametrize(("address", "is_offered"), [("127.0.0.1", True), ("0.0.0.0", False), (None, False)])
def test_paths_can_be_typed_and_shared_runs_closed_only_on_loopback(start, monkeypatch, address, is_offered):
    get_option = streamlit.get_option
    monkeypatch.setattr(streamlit, "get_option", lambda name: address if name == "server.address" else get_option(name))
    app = start(SAMPLES / "wana/baseline.jsonl", page="data")
    assert ("_from" in app.session_state, "_close baseline" in {button.key for button in app.button}) == (
        is_offered,
    ) * 2
