import csv
import json
import re
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.driver import choose, dashboard, free_port, running
from tests.builders import ROOT, SAMPLES

ODD_COLUMNS = "Frage,Text,Wahrheit,Tipp\nWer lief?,Ann sah Jörg laufen.,Jörg,Ann\nWer sah?,Eva sah Udo.,Eva,Eva\n"


def test_an_upload_with_unusual_columns_reaches_its_failures_and_no_other_visitor(visit, samples, write):
    page = visit(f"{samples}/data")
    page.locator("input[type=file]").first.set_input_files(write("mein lauf.csv", ODD_COLUMNS))
    expect(page.get_by_role("cell", name="Wer lief?")).to_be_visible()
    page.get_by_role("button", name="Open and score").click()
    expect(page.get_by_role("alert")).to_contain_text("'Frage', 'Text'")
    for field, column in {"Question": "Frage", "Passage": "Text", "Gold": "Wahrheit", "Prediction": "Tipp"}.items():
        choose(page, f"{field} column", column)
    page.get_by_role("button", name="Open and score").click()
    expect(page.get_by_role("heading", name="mein lauf")).to_be_visible()
    page.get_by_text("Failures only", exact=True).click()
    expect(page.get_by_text("1 of 2 questions")).to_be_visible()
    page.get_by_role("link", name="Explore").click()
    expect(page.locator(".passage .gold")).to_have_text("Jörg")
    expect(page.locator(".passage .predicted")).to_have_text("Ann")
    with page.expect_download() as download:
        page.get_by_role("button", name="Questions as CSV").click()
    content = Path(download.value.path()).read_text(encoding="utf-8")
    assert content[0] == "\ufeff" and [row["gold"] for row in csv.DictReader(content.splitlines())] == ["Jörg"]
    expect(visit(f"{samples}/data").get_by_text("None of your files is open")).to_be_visible()


def test_a_newly_opened_run_is_compared_as_b_without_the_old_filters(visit, write):
    drop = SAMPLES / "drop"
    lines = (drop / "improved.jsonl").read_text(encoding="utf-8").splitlines()
    headless = write("third.json", {row["query_id"]: row["answer"]["value"] for row in map(json.loads, lines)})
    with dashboard("--gold", drop / "gold.json", drop / "baseline.jsonl", drop / "improved.jsonl") as (url, _):
        page = visit(f"{url}/compare?head=arithmetic")
        expect(page.get_by_text("B is improved")).to_be_visible()
        page.get_by_role("link", name="Open data").click()
        page.get_by_role("radio", name="Path").click()
        for label, path in {"Predictions": headless, "Gold": drop / "gold.json"}.items():
            page.get_by_role("textbox", name=label).fill(str(path))
            page.keyboard.press("Enter")
        page.get_by_role("button", name="Open and score").click()
        expect(page.get_by_role("heading", name="third")).to_be_visible()
        page.get_by_role("link", name="Compare").click()
        expect(page.get_by_text("B is third")).to_contain_text("A is baseline")
        expect(page.get_by_text(re.compile(r"^All \d+ questions"))).to_be_visible()
        page.get_by_role("link", name="Open data").click()
        expect(page.get_by_role("textbox", name="Predictions")).to_be_visible()


def test_markup_in_any_field_stays_text_and_fetches_nothing(visit, write):
    markup = "<img src=/bait>![x](/bait) **2*3*4** $x$ :smile: `"
    rows = [
        {
            "id": f"{markup}{at}",
            "question": markup,
            "passage": f"{markup} {at}",
            "gold": markup,
            "prediction": f"{at}",
            "head": markup,
            markup: markup[at % 2 :],
        }
        for at in range(4)
    ]
    runs = [write(f"<b>![x](bait){name}.jsonl", rows) for name in "ab"]
    with dashboard(*runs) as (url, _):
        for path in ("", "explore", "compare", "compare?view=Where", "compare?view=Heads+and+causes", "checks", "data"):
            page = visit(f"{url}/{path}")
            expect(
                page.get_by_text("![x](" if path != "checks" else "Model or scorer").locator("visible=true").first
            ).to_be_visible()
            page.get_by_text("More filters").click()
            expect(page.locator("label code")).to_have_text(markup)
            assert page.locator("img[src*=bait], .katex").count() == 0
            assert not page.evaluate("performance.getEntriesByType('resource').some(e => e.name.endsWith('/bait'))")
            page.close()


def test_a_typed_path_opens_beside_the_runs_already_open(visit):
    with dashboard(SAMPLES / "wana/baseline.jsonl") as (url, _):
        page = visit(f"{url}/data")
        page.get_by_text("Path", exact=True).click()
        page.get_by_label("Predictions: file").fill(str(SAMPLES / "wana/improved.jsonl"))
        page.keyboard.press("Enter")
        expect(page.get_by_text("The first rows of improved.jsonl")).to_be_visible()
        page.get_by_role("button", name="Open and score").click()
        expect(page.get_by_role("heading", name="improved · TyDi")).to_be_visible()
        expect(visit(f"{url}/compare").get_by_text("80 paired questions")).to_be_visible()


def test_the_wheel_serves_from_another_folder(visit, tmp_path):
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", tmp_path / "site", ROOT]
    subprocess.run(install, check=True)
    port = free_port()
    command = [sys.executable, "bin/drop-dash", "serve", "--no-browser", "--port", port]
    with running(
        command, port, cwd=tmp_path / "site", env={"PYTHONPATH": str(tmp_path / "site"), "HOME": str(tmp_path)}
    ) as (url, _):
        expect(visit(f"{url}/explore").locator(".passage mark").first).to_be_visible()
        assert (tmp_path / "site/drop_dash/_app/.streamlit/config.toml").exists()
