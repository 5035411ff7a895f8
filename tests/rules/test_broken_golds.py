import pytest

import drop_dash
from drop_dash.rules.text_answers.broken_golds import whole_words


@pytest.mark.parametrize(
    ("span", "passage", "whole"),
    [
        ("Old Harbou", "They met at Old Harbour.", "Old Harbour"),
        ("arbour", "Harbour dues rose.", "Harbour"),
        ("Москв", "Столица — Москва.", "Москва"),
        ("Kolm", "The Kolmish fled to Kolm.", None),
        ("tax", "Taxis pay. Syntax aside, TAX rose.", None),
        ("Ann", "It was Ann's.", None),
        ("45", "a 45yard goal in the 1945s", None),
        ("York", "went to YorkThen home", None),
        ("Paris", "Nothing here.", None),
        ("", "Nothing here.", None),
        ("ירושלים", "הוא גר בירושלים.", None),
        ("القاهرة", "يسكن بالقاهرة.", None),
        ("北京", "他住在北京市。", None),
        ("IBM", "他在IBM工作。", None),
        ("서울", "서울에서 산다.", None),
    ],
)
def test_only_a_cut_word_is_completed(span, passage, whole):
    assert whole_words(span, passage) == whole


def test_a_cut_gold_is_marked_unless_another_is_whole_and_keeps_its_score():
    row = {"question": "Where?", "context": "They met at Old Harbour.", "prediction": "Old Harbour"}
    run = drop_dash.load(
        [row | {"answers": golds} for golds in (["Old Harbou"], ["Old Harbou", "Old Harbour"])], rule="squad"
    )
    assert (list(run.scored.checks["broken_gold"].rows), run.problems, run.scores["em"]) == ([0], [], 0.5)


def test_quorefs_cut_golds_are_found_among_few(quoref):
    found = " ".join(details := quoref.scored.checks["broken_gold"].rows.values())
    assert "Somerset" in found and "Laboratory" in found and len(details) < 6
