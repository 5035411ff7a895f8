import pytest

import drop_dash
from drop_dash.rules.squad.score import mlqa_tokens, score_question


@pytest.mark.parametrize(
    ("language", "text", "tokens"),
    [
        ("zh", "长城，2 km", ["长", "城", "2", "km"]),
        ("de", "„Der Rhein“", ["rhein"]),
        ("es", "¿La isla?", ["isla"]),
        ("ar", "جمال البحر", ["جم", "بحر"]),
        ("hi", "the नदी।", ["the", "नदी"]),
    ],
)
def test_mlqa_splits_each_language_in_its_own_way(language, text, tokens):
    assert mlqa_tokens(language, text) == tokens


def test_version_1_keeps_a_gold_that_normalises_to_nothing():
    assert score_question("A", ["A", "Plan A"]) == (0, 0)
    assert score_question("A", ["A", "Plan A"], is_version_1=True) == (1, 0)


def test_unspaced_text_is_warned_of_unless_mlqa_scores_it(write):
    path = write("run.jsonl", [{"question": "哪里？", "gold": "黄河南岸", "prediction": "黄河"}])
    by_words, by_characters = drop_dash.load(path, rule="squad"), drop_dash.load(path, rule="mlqa", language="zh-CN")
    assert (by_words.scores["f1"], len(by_words.scored.warnings)) == (0, 1)
    assert (by_characters.scores["f1"], by_characters.scored.warnings) == (pytest.approx(2 / 3), [])
    with pytest.raises(drop_dash.InputError, match="--language"):
        drop_dash.load(path, rule="mlqa")


@pytest.mark.parametrize("settings", [{"rule": "drop"}, {"rule": "squad"}, {"rule": "mlqa", "language": "en"}])
def test_an_empty_answer_that_earns_the_gold_a_is_suspect(write, settings):
    rows = [{"question": "Which grade?", "gold": "A", "prediction": answer} for answer in ("", "A")]
    run = drop_dash.load(write("run.jsonl", rows), **settings)
    assert (run.scores["em"], list(run.scored.checks["suspect_full_marks"].rows)) == (1, [0])
