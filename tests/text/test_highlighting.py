import html

import pytest
from hypothesis import given
from hypothesis import strategies as some

import drop_dash
from drop_dash.text.locate import Locator
from drop_dash.text.offsets import character_range, checked_range, cut_point
from drop_dash.text.segments import Mark, segments
from tests.builders import drop_gold, marked, problems, shown

MARKS = some.lists(
    some.builds(Mark, some.sampled_from(["gold", "predicted"]), some.integers(-3, 40), some.integers(-3, 40))
)


@given(some.text(max_size=30), MARKS)
def test_segments_rejoin_to_the_text(text, marks):
    found = segments(text, marks)
    assert "".join(segment.text for segment in found) == text
    assert all(segment.text for segment in found)


@given(some.text("abc ", max_size=30), MARKS)
def test_each_character_has_the_roles_of_the_marks_over_it(text, marks):
    roles = [set(segment.roles) for segment in segments(text, marks) for _ in segment.text]
    assert roles == [{mark.role for mark in marks if mark.start <= at < mark.end} for at in range(len(text))]


def test_a_vowel_mark_stays_with_its_letter():
    assert marked(segments("كَتب", [Mark("gold", 0, 1)]), "gold") == ["كَ"]


@pytest.mark.parametrize(
    ("text", "span", "found"),
    [
        ("Ann is planning; ANN's plan", "Ann", ["Ann", "ANN"]),
        ("1,200 men or 1200.0, not 11,200", "1200", ["1,200", "1200.0"]),
        ("12.25, 112 and 12th", "12", []),
        ("some 1,200  men", "1200 men", ["1,200  men"]),
        ("three goals", "3", ["three"]),
        ("beat Bears", "the Bears", ["Bears"]),
    ],
)
def test_matches_are_whole_words_and_numbers_by_value(text, span, found):
    assert [text[start:end] for start, end in Locator(text).span(span)] == found


def test_dates_match_by_part():
    text = "In 1915, on Sep 7th, 17 ships left."
    assert [text[start:end] for start, end in Locator(text).date("7 September 1915")] == ["1915", "Sep", "7th"]


@pytest.mark.parametrize("before", ["a  b   c ", " a b c ", "a&#160;b &amp; c ", "a\u200b b\n\nc "])
def test_offsets_into_a_cleaned_passage_are_mapped_back(before):
    text = before + "Ida and Ida"
    start = " ".join(html.unescape(text).replace("\u200b", "").split()).rindex("Ida")
    assert checked_range(text, start, start + 3, ["Ida"]) == (len(text) - 3, len(text))
    assert text[cut_point(text, start) :] == "Ida"


def test_offsets_that_nothing_bears_out_mark_nothing():
    assert checked_range("Ann met Bob", 0, 3, ["Eve"]) is None
    assert checked_range("Ann met Bob", 900, 903, ["Bob"]) == (8, 11)


def test_the_cut_is_none_if_the_model_saw_everything():
    assert [cut_point("a   b", seen) for seen in (None, -1, 3, 0)] == [None, None, None, 0]


def test_a_byte_offset_inside_a_character_takes_the_whole_character():
    assert character_range("aşb".encode(), 2, 4) == (1, 3)


@pytest.fixture
def answered(write):
    def load(answer, *golds, **more):
        gold = write("gold.json", drop_gold(("q", *golds), passage="Ann ran  38, Bob 24 and Eve 24 yards."))
        return drop_dash.load(write("run.jsonl", [{"query_id": "q", "answer": answer, **more}]), gold=gold)

    return load


def test_arithmetic_shows_its_expression_and_marks_the_very_operands(answered):
    numbers = [{"value": 100, "sign": 0, "is_special": True}]
    numbers += [{"value": value, "sign": sign} for value, sign in ((38, 1), (24, 0), (24, -1))]
    detail = shown(answered({"value": "14", "numbers": numbers}, "62", predicted_ability="arithmetic"))
    assert detail.expression == "38 - 24 = 14"
    assert [segment.text for segment in detail.passage] == ["Ann ran  ", "38", ", Bob 24 and Eve ", "24", " yards."]
    assert detail.notes == ["Hint: 38 + 24 = 62 gives the gold, perhaps by chance."]


def test_counting_is_not_highlighted(answered):
    assert marked(shown(answered({"value": "24"}, "3", predicted_ability="counting")).passage, "predicted") == []


def test_a_repaired_span_is_bold_and_counted_and_the_tail_is_greyed(answered):
    run = answered({"value": "Bob", "spans": [["p", 12, 15]]}, ["Eve"], max_passage_length=23)
    assert problems(run) == {"repaired_offsets": 1}
    assert marked(shown(run).passage, "model") == ["Bob"]
    assert marked(shown(run).passage, "unseen") == ["Eve", " 24 yards."]


def test_distinct_golds_are_listed_sorted_with_the_best_marked(answered):
    detail = shown(answered({"value": ["Eve", "Ann"]}, ["Bob"], ["BOB"], ["Eve", "Ann"], "2"))
    assert [(gold.spans, gold.kind, gold.is_best) for gold in detail.golds] == [
        (["Bob"], "single_span", False),
        (["Ann", "Eve"], "multi_span", True),
        (["2"], "number", False),
    ]
    assert detail.prediction == ["Ann", "Eve"]
    assert detail.working.rows == [["eve", "eve", "1.00"], ["ann", "ann", "1.00"]]
