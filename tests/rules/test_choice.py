import pytest

import drop_dash
from tests.builders import SAMPLES, harness_row, problems

STAMP = "2026-01-01T00-00-00.0"


@pytest.mark.parametrize("target", [1, "1", "B", "option B"])
def test_a_target_is_an_index_a_letter_or_a_text(write, target):
    assert drop_dash.load(write("log.jsonl", [harness_row(0, [-2, -1], target)])).scores["acc"] == 1


def test_numeric_options_are_told_from_indices_by_the_logged_verdicts(write):
    rows = [harness_row(at, [-1, -2], "1", ["1", "0"], ["1", "0"], acc=1.0) for at in range(2)]
    run = drop_dash.load(write("log.jsonl", rows))
    assert (run.frame["gold_letter"].tolist(), run.problems) == (["A", "A"], [])


def test_an_untold_gold_uses_the_logged_verdict_and_a_wrong_verdict_is_reported(write):
    run = drop_dash.load(
        write("log.jsonl", [harness_row(0, [-1, -2], "?", acc=1), harness_row(1, [-1, -2], "1", acc=1)])
    )
    assert (run.frame["acc"].tolist(), problems(run)) == ([1, 0], {"unknown_gold": 1, "stored_score_differs": 1})


@pytest.mark.parametrize(
    ("scores", "cause"),
    [
        ([-1, -1, -5], "tie"),
        ([-1, -1.1, -5], "near_miss"),
        ([-1, -4, -5], "confident_wrong"),
        ([-1, -2, -2], "wrong_choice"),
        (["nan", "nan", "nan"], "no_choice"),
        (["nan", -1, -5], "correct"),
    ],
)
def test_causes(write, scores, cause):
    assert drop_dash.load(write("log.jsonl", [harness_row(0, scores, "1")])).frame["cause"][0] == cause


@pytest.fixture
def folder(write):
    for task, scores in {
        "umimeto_math_0": [-1, -2],
        "umimeto_math_1": [-2, -1],
        "umimeto_czech_0": [-1, -2],
        "umimeto_czech_1": [-1, -2],
    }.items():
        write(f"out/samples_{task}_{STAMP}.jsonl", [harness_row(at, scores, "0") for at in range(3)])
    return write(f"out/results_{STAMP}.json", {"results": {}, "model_name": "org/model"}).parent


def test_prompt_variants_are_never_more_questions(folder):
    run = drop_dash.load(folder)
    assert (run.name, len(run.frame), list(run.to_dict()["by"]["subject"])) == ("org/model", 6, ["czech", "math"])
    assert [run.scores[name] for name in ("acc", "acc_prompt_mean", "acc_prompt_best", "acc_prompt_spread")] == [
        1,
        0.75,
        1,
        0.5,
    ]
    assert run.scored.checks["prompt_flip"].count == 3 and "--prompt 0" in run.signature
    assert drop_dash.load(folder, prompt=1).scores["acc"] == 0.5


def test_numbered_tasks_on_other_questions_are_not_variants(write):
    for year in (19, 20):
        row = harness_row(0, [-1, -2], "0")
        path = write(f"out/samples_exam_{year}_{STAMP}.jsonl", [row | {"doc": row["doc"] | {"question": f"Of {year}"}}])
    assert len(drop_dash.load(path.parent).frame) == 2


def test_two_models_in_one_folder_are_refused():
    with pytest.raises(drop_dash.InputError, match="more than one run"):
        drop_dash.load(SAMPLES / "klokan")


def generated(doc, answer, **more):
    return {
        "doc_id": 0,
        "doc": doc,
        "target": "B",
        "arguments": [["Prompt", {}]],
        "resps": [["raw"]],
        "filtered_resps": [answer],
        **more,
    }


@pytest.mark.parametrize("is_named", [True, False])
def test_filters_are_never_averaged(write, is_named):
    doc = {"question": "q", "A": "x", "B": "y"}
    rows = [
        generated(doc, answer, **({"filter": name} if is_named else {})) for name, answer in (("1", "?"), ("2", "b"))
    ]
    path = write("log.jsonl", rows)
    assert [drop_dash.load(path, filter=name).scores["acc"] for name in (None, "2")] == [0, 1]


def test_a_generative_drop_log_is_scored_by_the_drop_rule(write):
    validated = {"number": [""], "date": [{"day": "", "month": "", "year": ""}], "spans": [["Ann Lee"]]}
    doc = {
        "query_id": "q7",
        "passage": "Ann Lee",
        "question": "Who?",
        "answer": {"number": "2", "spans": []},
        "validated_answers": validated,
    }
    run = drop_dash.load(write("log.jsonl", [generated(doc, " Ann")]))
    assert (run.rule, run.frame["id"][0], run.scores["f1"]) == ("drop", "q7", 0.67)


def test_no_valid_letter_is_counted_apart_from_a_wrong_one(write):
    rows = "".join(
        f"q{at},1,2,B,{answer},The answer is {answer}\n" for at, answer in enumerate([" b", "A", "NA", "(B)"])
    )
    run = drop_dash.load(
        write("run.csv", "question,answers.A,answers.B,correct_answer,prediction,model_output\n" + rows)
    )
    assert run.frame["cause"].tolist() == ["correct", "wrong_choice", "no_answer_stated", "formatting"]
    assert (run.scores["no_choice"], run.scores["lenient_acc"]) == (0.5, 0.5)
    assert run.scored.output_at(1) == "The answer is A" and "auroc" not in run.scores


def test_umimetos_rows_are_gold_for_a_log_and_chance_is_per_question(write):
    gold = write("gold.csv", "math;Sums;3;Question 0;option A;option B\nmath;Sums;3;Other;x;y\n")
    run = drop_dash.load(write("log.jsonl", [harness_row(0, [-1, -2], "0")]), gold=gold)
    assert run.frame["acc"].tolist() == [1, 0] and "right option first" in run.notes[0]
    mixed = drop_dash.load(write("mixed.jsonl", [harness_row(0, [-1, -2], "0"), harness_row(1, [-1, -2, -3, -4], "0")]))
    assert mixed.scores["chance"] == 0.375


def test_a_model_that_mostly_answers_one_letter_is_called_out():
    assert (
        drop_dash.load(SAMPLES / "klokan/baseline").scored.warnings[0].sentence.startswith("The model mostly answers A")
    )
    assert drop_dash.load(SAMPLES / "klokan/improved").scored.warnings == []


def test_calibration_error_is_the_gap_between_confidence_and_accuracy(write):
    rows = [harness_row(at, [0, -1.3862943611], str(at % 2)) for at in range(4)]  # 80% sure, half right
    assert drop_dash.load(write("log.jsonl", rows)).scores["calibration_error"] == pytest.approx(0.3)


def test_each_prompt_is_scored_by_its_own_key(write):
    write(f"out/samples_t_0_{STAMP}.jsonl", [harness_row(0, [-1, -2], "0", ["yes", "no"])])
    path = write(f"out/samples_t_1_{STAMP}.jsonl", [harness_row(0, [-2, -1], "1", ["no", "yes"], acc=0)])
    run = drop_dash.load(path.parent)
    assert (run.scores["acc_prompt_mean"], list(run.scored.checks)) == (1, ["prompt_verdict_differs"])


def test_a_missing_log_never_mixes_prompts(folder):
    (folder / f"samples_umimeto_czech_0_{STAMP}.jsonl").unlink()
    run = drop_dash.load(folder)
    assert (run.scores["acc"], problems(run)) == (0.5, {"missing_prompt_log": 1})


def test_a_short_log_scores_0_where_it_ends(folder, write):
    write(f"out/samples_umimeto_czech_1_{STAMP}.jsonl", [harness_row(0, [-1, -2], "0")])
    run = drop_dash.load(folder)
    assert run.scores["acc_prompt_mean"] == pytest.approx(
        run.scored.rule.summary.panels(run.frame)[0].table["Mean"].iloc[-1]
    )
    assert (run.scores["acc_prompt_mean"], problems(run)) == (pytest.approx(7 / 12), {"uneven_prompts": 2})
    with pytest.raises(drop_dash.InputError, match="1 of the 3 questions"):
        drop_dash.load(folder, prompt=1)


def test_the_gold_follows_the_order_of_options_that_the_model_saw(write):
    gold = write("gold.csv", "math;Sums;3;q;right;wrong\n")
    run = drop_dash.load(write("run.csv", "question,A,B,prediction\nq,wrong,right,B\n"), gold=gold)
    assert (run.scores["acc"], run.frame["gold"][0]) == (1, "B. right")


def test_runs_under_different_prompts_are_reported(folder):
    comparison = drop_dash.compare(drop_dash.load(folder), drop_dash.load(folder, prompt=1))
    assert problems(comparison) == {"different_setting": 1}


def warnings_for(write, keys, answers):
    rows = [
        {"question": f"q{at}", "options": list("wxyz"), "gold": key, "prediction": answer}
        for at, (key, answer) in enumerate(zip(keys, answers, strict=True))
    ]
    return " ".join(found.sentence for found in drop_dash.load(write("run.jsonl", rows)).scored.warnings)


def test_a_favoured_letter_is_tested_against_the_key(write):
    key = "A" * 9 + "BCD" * 17
    assert "favours A: 50%" in warnings_for(write, key, "A" * 30 + key[30:])
    assert "mostly answers C" in warnings_for(write, "C" * 51 + "ABD" * 3, "C" * 60)
    assert warnings_for(write, "C" * 51 + "ABD" * 3, "C" * 52 + "BD" + "ABD" * 2) == ""


def test_a_score_wholly_below_chance_is_called_that(write):
    assert warnings_for(write, "ABCD" * 15, "BCDA" * 15).startswith("Accuracy is below chance")


def test_a_key_of_several_letters_needs_them_all(write):
    rows = [
        {"question": f"q{at}", "options": list("wxyz"), "gold": "AD", "prediction": answer}
        for at, answer in enumerate(["D, A", "A", "ABD"])
    ]
    run = drop_dash.load(write("run.jsonl", rows))
    assert run.frame["cause"].tolist() == ["correct", "wrong_choice", "wrong_choice"]


def test_auroc_counts_a_tie_as_half(write):
    rows = [harness_row(at, [score, -2], key) for at, (score, key) in enumerate([(-1, "0"), (-3, "0"), (-3, "1")])]
    assert drop_dash.load(write("log.jsonl", rows)).scores["auroc"] == 0.75
