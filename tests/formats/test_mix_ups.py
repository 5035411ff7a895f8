"""Files and columns that look like runs or golds, and are not."""

import pandas as pd
import pytest

import drop_dash
from tests.builders import problems
from tests.formats.test_table_runs import scores, systems

GOLD = [{"id": "q1", "question": "One?", "gold": "oak"}, {"id": "q2", "question": "Two?", "gold": "elm"}]
HALF = {"q1": "oak", "q2": "ash"}
WIDE = "id,gold,big,big_correct,small,small score\nq1,oak,oak,1,oak,1\nq2,elm,elm,1,ash,0\n"


def test_a_submission_file_is_gold_only_on_request(write):
    run, other = write("a.json", HALF), write("b.json", {"q1": "oak", "q2": "fir"})
    with pytest.raises(drop_dash.InputError, match=r"as a predictions file does.*--map gold=value"):
        drop_dash.load(run, other)
    assert drop_dash.load(run, other, columns={"gold": "value"}).scores["em"] == 0.5
    assert drop_dash.load(write("gold.jsonl", GOLD), run).scores["em"] == 0.5


def test_a_gold_of_only_ids_and_answers_is_pointed_out(write):
    gold = write("gold.csv", "id,answer\nq1,oak\nq2,elm\n")
    assert any("only ids and answers" in note for note in drop_dash.load(HALF, gold).notes)


def test_a_pattern_skips_the_columns_that_score_a_run(write):
    assert scores(write("wide.csv", WIDE), runs=("big*", "small*")) == {"big": 1, "small": 0.5}


def test_a_pattern_that_matches_no_run_is_named(write):
    [run] = systems(write("wide.csv", WIDE), runs=("big", "smal"))
    assert any("matches 'smal'" in note for note in run.log.notes)


def test_settings_and_results_beside_runs_are_no_predictions(write):
    write("runs/config.json", {"seed": 1})
    write("runs/2/eval_metrics.json", {"em": 1.0})
    write("runs/2/answers.json", {"q1": "oak", "q2": "elm"})
    run = drop_dash.load(write("runs/1/answers.json", HALF).parent.parent, GOLD)
    assert (run.scores["em"], run.problems) == (0.75, [])
    assert any("runs/config.json" in note for note in run.notes)
    assert drop_dash.load(write("alone/summary.json", HALF).parent, GOLD).scores["em"] == 0.5


def test_the_line_under_a_markdown_header_is_no_question(write):
    run = drop_dash.load(write("run.txt", "| id | gold | pred |\n|:--|---|--:|\n| 1 | oak | oak |\n| 2 | elm | -- |\n"))
    assert run.frame["em"].tolist() == [1, 0]


def test_an_unnamed_index_in_parquet_is_the_id(tmp_path):
    pd.Series(HALF).to_frame("prediction").to_parquet(tmp_path / "run.parquet")
    assert drop_dash.load(tmp_path / "run.parquet", GOLD).scores["em"] == 0.5


def test_row_numbers_do_not_pass_for_ids_silently():
    table = pd.DataFrame({"id": [1, 0], "gold": ["oak", "elm"], "prediction": ["oak", "elm"]})
    for run in (table["prediction"], table[["prediction"]]):
        assert problems(drop_dash.load(run, table)) == {"row_numbers_as_ids": 1}
    by_id = drop_dash.load(table.set_index("id")["prediction"], table)
    assert (by_id.scores["em"], by_id.problems) == (1, [])


@pytest.mark.parametrize("extract", [False, True])
def test_a_worked_solution_is_scored_by_its_answer(extract):
    solution = "3 + 4 = 7\n#### 7"
    rows = [{"id": at, "answer": solution, "prediction": text} for at, text in enumerate(["7", "3", solution])]
    assert drop_dash.load(rows, extract=extract).frame["f1"].tolist() == [1, 0, 1]


def test_refusals_name_a_missing_header_and_the_ways_to_read_a_key(write):
    with pytest.raises(drop_dash.InputError, match="add a header row"):
        drop_dash.load(write("run.csv", "q1,oak\nq2,ash\n"), GOLD)
    with pytest.raises(drop_dash.InputError, match="counted from 0 or counted from 1"):
        drop_dash.load([{"question": "One?", "choices": ["oak", "elm"], "answer": 1, "prediction": "B"}])


def test_a_task_asked_of_a_table_is_not_ignored_silently():
    assert any("(--task) was ignored" in note for note in drop_dash.load(HALF, GOLD, task="trees").notes)
