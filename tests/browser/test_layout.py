import re
from itertools import pairwise
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.driver import settle


def test_cards_follow_each_other_closely_also_after_a_filter(visit, samples):
    page = visit(samples)
    page.get_by_role("switch", name="Failures only").click()
    expect(page.get_by_text(re.compile(r"\d+ of 140 questions"))).to_be_visible()
    page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
    cards = sorted(
        (box["x"], box["y"], box["height"])
        for card in page.locator(".dd-grid > *").all()
        if (box := card.bounding_box())
    )
    gaps = [below[1] - above[1] - above[2] for above, below in pairwise(cards) if above[0] == below[0]]
    assert len(gaps) >= 3
    assert all(4 <= gap <= 16 for gap in gaps), gaps


def test_a_notice_that_comes_or_goes_leaves_the_rest_in_place(visit, samples):
    page = visit(samples)
    settle(page)
    kept = page.evaluate("""async () => {
        const loaded = performance.getEntriesByType("resource").find(({ name }) => name.endsWith("/morph.js"));
        const { morph } = await import(loaded.name);
        const parse = (innerHTML) => Object.assign(document.createElement("div"), { innerHTML });
        const node = parse("<h1>a</h1><figure>b</figure>");
        const figure = node.lastChild;
        return ["<h1>c</h1><p>d</p><figure>e</figure>", "<figure>f</figure>"].map((html) => {
            morph(node, parse(html));
            return node.innerHTML === html && node.lastChild === figure;
        });
    }""")
    assert kept == [True, True]


def test_in_a_narrow_window_the_counts_of_changes_take_one_line(visit, samples):
    page = visit(f"{samples}/compare")
    page.set_viewport_size({"width": 1024, "height": 768})
    buttons = page.get_by_role("group", name="Change from A to B")
    assert page.locator(".dd-row", has=buttons).bounding_box()["height"] < 35


def test_a_downloaded_chart_of_many_columns_keeps_a_column_s_width(visit, samples):
    page = visit(f"{samples}/explore?failures_by=language&sample=TyDi+QA+-+WANA")
    page.get_by_text("Download", exact=True).click()
    with page.expect_download() as saved:
        page.get_by_role("button", name="SVG").click()
    svg = Path(saved.value.path()).read_text(encoding="utf-8")
    assert re.search(r'<svg[^>]* width="420"', svg)
    assert ">Jordanian Arabic<" in svg


def test_in_a_narrow_window_a_random_sample_shows_its_progress(visit, samples):
    page = visit(f"{samples}/explore?sample_size=10")
    page.set_viewport_size({"width": 1024, "height": 768})
    expect(page.get_by_text("0 of 10 read")).to_be_visible()
