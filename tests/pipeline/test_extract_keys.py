"""Stated answers where options are numbered, several are right, or a log's scorer is no comparison of texts."""

import pytest

import drop_dash
from drop_dash.text.stated import Numbered, stated_option, stated_text
from tests.formats.logs.test_harness import generated

TREES = ("oak", "elm", "ash", "fir")


@pytest.mark.parametrize(
    ("output", "letter"),
    [
        ("The answer is 2.", "B"),
        ("The answer is 2. It has such leaves.", "B"),
        ("Answer: (3)", "C"),
        ("**Answer:** option 3, because of its keys", "C"),
        ("The correct option is 4) fir", "D"),
        ("Option 2 is correct.", "B"),
        ("Hmm.\n\\boxed{2}", "B"),
        ("1", "A"),
        ("2. elm", "B"),
        ("The answer is elm.", "B"),
        ("The answer is B.", "B"),
        ("The answer is 5.", ""),
        ("The answer is -2.", ""),
        ("The answer is 2.5.", ""),
        ("The answer is 2 or 3.", ""),
        ("The answer is 2 trees.", ""),
        ("Answer:\n1. Look at the leaves.\n2. Look at the bark", ""),
        ("1. oak\n2. elm\n3. ash\n4. fir", ""),
    ],
)
def test_a_number_names_a_numbered_option(output, letter):
    assert stated_option(output, Numbered(TREES)).answer == letter


@pytest.mark.parametrize("extract", [True, r"is (\d)"])
@pytest.mark.parametrize(("labels", "gold"), [("1234", "2"), ("ABCD", "C")])
def test_a_number_is_an_options_text_only_among_letters(labels, gold, extract):
    options = dict(zip(labels, "4321", strict=True))
    row = {"question": "How many?", "options": options, "gold": gold, "output": "The answer is 2. I counted."}
    assert drop_dash.load([row], extract=extract).scores["acc"] == 1


def test_a_logs_prompt_shows_that_the_options_are_numbered(write):
    row = generated(0, "1", "2", {"choices": TREES}, "Not the oak.\nThe answer is 2.", exact_match=1.0)
    row["arguments"]["gen_args_0"]["arg_0"] = "Which?\n1) oak\n2) elm\n3) ash\n4) fir\nAnswer:"
    assert drop_dash.load(write("samples_trees.jsonl", [row]), extract=True).frame["extracted"].tolist() == ["B"]


def test_several_letters_are_stated_where_the_key_has_several():
    said = ["A,C", "C and A", "A", "A, C, D", "A or C"]
    rows = [
        {"id": at, "options": TREES, "gold": "AC", "prediction": "AC", "model_output": f"Hmm.\nANSWER: {text}"}
        for at, text in enumerate(said)
    ]
    run = drop_dash.load(rows, extract=True)
    assert run.frame["acc"].tolist() == [1, 1, 0, 0, 0]
    assert run.to_dict()["extraction"]["changed"] == 2


def test_what_a_judge_called_right_stays_right(write):
    outputs = ["Hmm. The answer is NYC.", "New York? No. The answer is Boston."]
    rows = [generated(at, "New York", output, judge=1) for at, output in enumerate(outputs)]
    assert drop_dash.load(write("samples_cities.jsonl", rows), extract=True).frame["judge"].tolist() == [1, 0]


def test_no_warning_where_no_score_depends_on_extraction(write):
    rows = [generated(at, "check(f)", "def f():\n\n  return 1", output="return 1", passed=at) for at in range(2)]
    assert drop_dash.load(write("samples_code.jsonl", rows)).to_dict()["warnings"] == []


@pytest.mark.parametrize(("said", "answer"), [("38 - 24 = 14 yards", "14 yards"), ("x = 14", "x = 14"), ("3-4", "3-4")])
def test_a_sum_states_its_result(said, answer):
    assert stated_text(f"Answer: {said}").answer == answer
