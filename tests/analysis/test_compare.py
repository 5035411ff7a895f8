import pytest

import drop_dash
from drop_dash.analysis.contrasts import by_dimension, cause_changes
from tests.builders import SAMPLES, drop_gold, problems


def table(*rows):
    return [dict(zip(("id", "question", "gold", "prediction"), row.split(","), strict=True)) for row in rows]


def test_the_verdict_names_the_better_run_whichever_side_it_is_on(baseline, improved):
    forward, backward = drop_dash.compare(baseline, improved), drop_dash.compare(improved, baseline)
    assert (forward.verdict, backward.verdict) == ("b", "a")
    assert forward.interval == pytest.approx([-bound for bound in backward.interval[::-1]])
    assert forward.sentence.startswith("B is better") and drop_dash.compare(baseline, baseline).verdict == "identical"


def test_the_changes_add_up_and_a_missing_prediction_pairs_with_0(baseline, improved):
    result = drop_dash.compare(baseline, improved).to_dict()
    counts = [result[name] for name in ("fixed", "broken", "partial_gain", "partial_loss", "both_right", "both_wrong")]
    assert counts == [29, 8, 5, 2, 74, 22] and result["paired"] == 140
    assert result["a"] == baseline.scores["f1"]


def test_one_cluster_is_not_estimable(write):
    gold = write("gold.json", drop_gold(("q1", "1"), ("q2", "2")))
    a, b = (
        drop_dash.load(write(name, {"q1": answer, "q2": "2"}), gold=gold) for name, answer in (("a", "0"), ("b", "1"))
    )
    comparison = drop_dash.compare(a, b)
    assert (comparison.verdict, comparison.interval, comparison.p_value) == ("undecided", None, None)
    assert comparison.sentence.startswith("Not estimable")


def test_other_questions_and_other_content_are_reported_and_left_out(write):
    a = drop_dash.load(write("a", table("1,q1,x,x", "2,q2,x,x", "3,q3,x,x", "4,q4,x,x")))
    b = drop_dash.load(write("b", table("5,q5,x,x", "3,q3,other,x", "2,changed,x,x", "1,q1,x,y")))
    comparison = drop_dash.compare(a, b)
    assert problems(comparison) == {"only_in_a": 1, "only_in_b": 1, "different_content": 2}
    assert comparison.frame["change"].tolist() == ["broken"]


def test_without_ids_runs_pair_by_content_in_any_order(write):
    a = drop_dash.load(write("a", "question,gold,prediction\nq1,x,x\nq2,y,no\nq2,z,z\n"))
    b = drop_dash.load(write("b", "question,gold,prediction\nq2,z,z\nq2,y,y\nq1,x,no\n"))
    assert drop_dash.compare(a, b).frame["change"].tolist() == ["broken", "fixed", "both right"]


def test_what_cannot_be_compared_is_refused_in_words(baseline, write):
    with pytest.raises(drop_dash.InputError, match="different benchmarks"):
        drop_dash.compare(baseline, drop_dash.load(SAMPLES / "klokan/baseline"))
    with pytest.raises(drop_dash.InputError, match="no question in common"):
        drop_dash.compare(baseline, drop_dash.load(write("b", table("1,q1,x,x"))))
    with pytest.raises(drop_dash.InputError, match="no metric 'acc'"):
        drop_dash.compare(baseline, baseline, metric="acc")


def test_slices_are_of_the_questions_and_corrected_for_their_number(baseline, improved):
    comparison = drop_dash.compare(baseline, improved)
    names = {dimension.name for dimension in comparison.paired.dimensions}
    assert "gold_type" in names and not {"head", "answer_type", "cause", "loss_range"} & names
    groups = by_dimension(comparison.paired, comparison.frame, "gold_type")
    alone = comparison.paired.test_of(
        comparison.frame[comparison.paired.column(0, "gold_type", comparison.frame) == "number"]
    )
    assert groups.loc["number", "p_value"] == pytest.approx(alone.p_value * len(groups))
    assert groups.loc["number", "low"] < alone.interval[0]


def test_cured_and_added_causes_add_up_to_fixed_and_broken(baseline, improved):
    comparison = drop_dash.compare(baseline, improved)
    assert cause_changes(comparison.paired, comparison.frame)[["cured", "added"]].sum().tolist() == [29, 8]


def test_a_group_with_equal_scores_gets_no_interval(baseline):
    comparison = drop_dash.compare(baseline, baseline)
    groups = by_dimension(comparison.paired, comparison.frame, "gold_type")
    assert set(groups["verdict"]) == {"identical"} and groups[["low", "high"]].isna().all(axis=None)
