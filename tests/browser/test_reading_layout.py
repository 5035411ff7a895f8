"""How one question is shown: passages, options and outputs."""

import pytest
from playwright.sync_api import expect

from tests.browser.driver import dashboard, settle
from tests.builders import SAMPLES

WANA = "sample=TyDi+QA+-+WANA"
# Of a node's text against what lies behind it, as WCAG defines it.
CONTRAST = """node => {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d");
  const luminance = (colours) => {
    for (const colour of colours) { canvas.fillStyle = colour; canvas.fillRect(0, 0, 1, 1); }
    const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map((value) => ((value / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const style = getComputedStyle(node);
  const behind = [style.getPropertyValue("--st-background-color"), style.backgroundColor];
  const ratio = luminance(behind) / luminance([...behind, style.color]);
  return Math.max(ratio, 1 / ratio);
}"""


@pytest.mark.parametrize("path", ["explore", "compare", f"explore?{WANA}", f"compare?{WANA}"])
def test_the_passage_has_half_of_a_small_window_without_scrolling(visit, samples, path):
    page = visit(f"{samples}/{path}")
    page.set_viewport_size({"width": 1024, "height": 768})
    passage = page.locator(".passage").first
    expect(passage).to_be_in_viewport(ratio=0.99)
    assert passage.bounding_box()["height"] >= 384


def test_truncated_text_is_legible_and_opens_at_its_gold(visit, samples):
    page = visit(f"{samples}/explore?cause=gold_cut_off")
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        page.reload()
        expect(page.locator(".passage .gold.unseen").first).to_be_in_viewport()
        for selector in ("span.unseen", "mark.unseen"):
            assert page.locator(f".passage {selector}").first.evaluate(CONTRAST) >= 4.5


def test_a_right_to_left_row_keeps_its_question_and_answers_on_the_right(visit, samples):
    page = visit(f"{samples}/explore?{WANA}&language=hebrew")
    for selector in (".question", ".passage p"):
        expect(page.locator(selector).first).to_have_attribute("dir", "rtl")
    boxes = [part.bounding_box() for part in page.locator(".row").first.locator(".cut, .chip").all()]
    assert [round(box["x"] + box["width"]) for box in boxes] == [round(boxes[0]["x"] + boxes[0]["width"])] * 3


def test_arrows_scroll_a_focused_article_and_the_legend_jumps_to_its_gold(visit, samples):
    page = visit(f"{samples}/explore?{WANA}&language=armenian&article_length=25,000–49,999+chars&gold_kind=span")
    passage = page.locator(".passage")
    expect(passage.locator("mark").first).to_be_in_viewport()
    key = page.locator(".detail").get_attribute("data-key")
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    passage.evaluate("node => { node.scrollTop = 0; node.focus() }")
    page.keyboard.press("ArrowDown")
    expect(passage).not_to_have_js_property("scrollTop", 0)
    expect(page.locator(".detail")).to_have_attribute("data-key", key)
    page.get_by_role("button", name="To gold").click()
    expect(passage.locator("[data-roles~=gold]").first).to_be_in_viewport()


def test_two_runs_share_one_table_of_options(visit, samples):
    page = visit(f"{samples}/compare?sample=Klokan")
    expect(page.locator(".option")).to_have_count(5)
    expect(page.locator(".option.is-gold .bar")).to_have_count(2)
    expect(page.locator(".options .run-badge")).to_have_text(["Run A", "Run B"])
    expect(page.locator(".options")).to_contain_text("shares among these options")
    page.get_by_text("Exact prompt").first.click()
    expect(page.locator("pre").first).to_be_visible()


def test_outputs_stand_side_by_side_at_their_statement_with_thinking_folded(visit):
    with dashboard(SAMPLES / "reasoning/baseline.jsonl", SAMPLES / "reasoning/improved.jsonl") as (url, _):
        page = visit(f"{url}/compare?q=q01")
        expect(page.locator(".statement")).to_contain_text(["states “A” (rule: Answer phrase)"] * 2)
        for output in page.locator(".output").all():
            expect(output.locator(".stated")).to_be_in_viewport()
        thought = page.locator(".output .thinking").first
        expect(thought).to_be_hidden()
        page.locator(".output summary").click()
        expect(thought).to_be_visible()


def test_long_answers_side_by_side_leave_the_gold_the_scores_and_half_a_window_of_passage(visit, write):
    gold = "the miller, the ferryman and the keeper of the northern lock, with the two sons of the smith"
    row = {
        "id": "q1",
        "question": "Who met at the old bridge, in the spring after the flood had carried off the mill and the barn?",
        "passage": f"In spring {gold} met at the bridge. " * 30,
        "gold": gold,
    }
    runs = [write(f"{name}.jsonl", [row | {"prediction": text}]) for name, text in (("a", gold), ("b", f"{gold} met"))]
    with dashboard(*runs) as (url, _):
        page = visit(f"{url}/compare")
        page.set_viewport_size({"width": 1024, "height": 768})
        expect(page.locator(".pair .scores")).to_have_count(2)
        settle(page)
        hidden = "parts => parts.map((part) => part.scrollHeight - part.clientHeight)"
        assert page.locator(".asked, .summary").evaluate_all(hidden) == [0, 0, 0]
        page.locator(".row").first.click()
        expect(page.locator(".passage").first).to_be_in_viewport(ratio=0.99)
        assert page.locator(".passage").first.bounding_box()["height"] >= 384
