"""Tagging by keyboard, and what the review's pages offer."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

import drop_dash
from tests.browser.driver import dashboard, open_tab

ROWS = [{"id": f"q{n}", "question": f"Who is {n}?", "gold": "Ann", "prediction": f"Bob {n}"} for n in range(130)]


@pytest.fixture
def run(write):
    return write("run.jsonl", ROWS)


def serve(run):
    return dashboard(run, flags=["--server.address=127.0.0.1"], cwd=run.parent)


def reading(visit, url):
    page = visit(url)
    page.wait_for_selector(".detail[data-key]")
    return page


def download(page, name):
    with page.expect_download() as started:
        page.get_by_role("button", name=name, exact=True).click()
    return Path(started.value.path()).read_text(encoding="utf-8")


def test_a_burst_of_keys_tags_the_right_answers_and_they_outlive_the_server(visit, write):
    # With a column to chart from the start, no chart of the new tags takes height from the list.
    run = write("run.jsonl", [row | {"level": "xy"[at % 2]} for at, row in enumerate(ROWS)])
    with serve(run) as (url, _):
        page = reading(visit, f"{url}/explore")
        page.keyboard.type("1alias\nj2<b>junk 2\n" + "j1j2" * 54 + "j11j12ujgnsee c, r\nn1\n")
        expect(page.locator(".saved")).to_have_text("✓ Saved: note “see c, r 1”")
        top = page.locator(".rows").evaluate("node => node.scrollTop")
        expect(page.get_by_role("combobox", name="Tag", exact=True)).to_be_visible()
        expect(page.locator(".detail")).to_have_attribute("data-key", "q112")
        expect(page.locator(".rows")).to_have_js_property("scrollTop", top)
        page.close()
    frame = drop_dash.load(run, review=run.with_name("drop-dash-review.jsonl")).frame
    assert frame["tag"].tolist() == ["alias", "<b>junk 2"] * 55 + ["(none)", "alias"] + ["(none)"] * 18
    with serve(run) as (url, _):
        page = reading(visit, f"{url}/explore?q=q112")
        expect(page.locator(".notes")).to_contain_text("see c, r 1")
        for key, marks in {"q110": "", "q111": "alias", "q112": "✎ · wrong gold", "q109": "<b>junk 2"}.items():
            expect(page.locator(f".row[data-key={key}] .marks")).to_have_text(marks)


def test_a_failed_save_is_shown_until_it_is_repeated(visit, run):
    review = run.with_name("drop-dash-review.jsonl")
    with serve(run) as (url, _):
        page = reading(visit, f"{url}/explore")
        (lock := run.with_name(f"{review.name}.lock")).mkdir()
        page.keyboard.type("nmy words\nj")
        expect(page.locator(".failures")).to_contain_text("Not saved: note “my words”, on question q0. The edit was")
        lock.rmdir()
        page.keyboard.type("0")
        expect(page.locator(".saved")).to_have_text("✓ Saved: read")
        page.get_by_role("button", name="Try again").click()
        expect(page.locator(".row[data-key=q0] .marks")).to_have_text("✎")
        expect(page.locator(".failures")).to_be_empty()


def test_a_co_authors_file_is_merged_and_its_tag_exported(visit, run, tmp_path):
    theirs = tmp_path / "theirs.jsonl"
    drop_dash.Review(theirs, "co-author").add(drop_dash.load(run), "q1", ["alias"], "their note")
    with serve(run) as (url, _):
        page = reading(visit, f"{url}/explore")
        page.get_by_role("button", name="Saves to drop-dash-review.jsonl").click()
        page.locator("input[type=file]").set_input_files(theirs)
        expect(page.get_by_text("New entries: 2.")).to_be_visible()
        assert download(page, "Download your review") == theirs.read_text(encoding="utf-8")
        for kind in ("LaTeX", "HTML", "Markdown"):
            assert download(page, kind).count("Who is") == 1
        page = reading(visit, f"{url}/explore?review=not+reviewed")
        page.keyboard.type("0")
        expect(page.get_by_text("128 of 130 questions")).to_be_visible()
        expect(page.locator(".row").first).to_have_attribute("data-key", "q0")
        page.get_by_role("button", name="Update the list").click()
        expect(page.locator(".row").first).to_have_attribute("data-key", "q2")
        page = reading(visit, f"{url}/explore?q=q1")
        page.keyboard.type("nmine\n")
        expect(page.locator(".notes > div")).to_contain_text(["co-author: their note", "mine"])


def test_compare_tags_either_answer_of_a_sample_and_its_downloads_have_them(visit, samples):
    page = reading(visit, f"{samples}/compare")
    page.get_by_role("button", name="Review a random sample").click()
    expect(page.get_by_label("Sort by")).to_contain_text("As drawn")
    page.keyboard.type("1of B\na2of A\nj0")
    expect(page.locator(".row .marks").first).to_have_text("A: of A · B: of B")
    expect(page.get_by_text("2 of 30 read")).to_be_visible()
    page.get_by_text("Estimates for all 44").click()
    expect(page.get_by_role("row", name="B: of B")).to_contain_text("50.0")
    table = download(page, "Questions as CSV")
    assert "tag_a,tag_b" in table and ",of A,of B," in table
    assert "of B" in download(page, "Report")


def test_a_suspect_gold_is_confirmed_from_its_list(visit, samples):
    page = reading(visit, f"{samples}/ranking?view=suspects")
    page.keyboard.type("g")
    expect(page.locator(".row .marks").first).to_have_text("wrong gold")
    page.get_by_role("tab", name="Scores").click()
    expect(page.get_by_text("Without the 1 gold marked wrong")).to_be_visible()
    assert "Without the 1 gold marked wrong" in download(page, "Report")
    open_tab(page, "Overview")
    expect(page.get_by_text("Golds marked wrong: 1.")).to_be_visible()
    assert "Golds marked wrong: 1." in download(page, "Report")
