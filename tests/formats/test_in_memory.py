"""Data in memory gives the result of the same data in a file, and stays as it was."""

import re
from collections import UserList
from copy import deepcopy
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import drop_dash
from tests.builders import problems

GOLD = [
    {"id": "a", "question": "How long?", "gold": "33.3"},
    {"id": "b", "question": "Which?", "gold": ["oak", "elm"]},
    {"id": "c", "question": "Who?", "gold": "Eva"},
]
ANSWERS = {"a": np.float32(33.3), "b": np.array(["elm", "oak"]), "c": pd.NA}
ROWS = [{"id": id, "prediction": answer} for id, answer in ANSWERS.items()]
FRAME = pd.DataFrame(ROWS)


class Dataset:
    """As much of Hugging Face's as is used."""

    features = None

    def __init__(self, rows):
        self.rows = rows

    def with_format(self, kind):
        return iter(self.rows)


RUNS = {
    "dict": ANSWERS,
    "series": pd.Series(ANSWERS),
    "frame": FRAME,
    "named index": FRAME.set_index("id"),
    "unnamed index": FRAME.set_index("id").rename_axis(None),
    "rows": ROWS,
    "columns": {"id": np.array(list(ANSWERS)), "prediction": FRAME["prediction"]},
    "dataset": Dataset(ROWS),
    "a dataset's columns": {"id": UserList(ANSWERS), "prediction": UserList(ANSWERS.values())},
    "polars": SimpleNamespace(to_dicts=lambda: ROWS),
}
GOLDS = {
    "rows": GOLD,
    "frame": pd.DataFrame(GOLD),
    "unnamed index": pd.DataFrame(GOLD).set_index("id").rename_axis(None),
    "lists as text": pd.DataFrame(GOLD).astype(str),
    "dict": {row["id"]: row["gold"] for row in GOLD},
    "dataset": Dataset(GOLD),
}


@pytest.mark.parametrize(("run", "gold"), [*((run, "rows") for run in RUNS), *(("dict", gold) for gold in GOLDS)])
def test_each_form_of_run_and_gold(run, gold):
    frame = drop_dash.load(RUNS[run], gold=GOLDS[gold], rule="drop").frame
    assert frame.set_index("id")["outcome"].to_dict() == {"a": "right", "b": "right", "c": "missing"}


@pytest.mark.parametrize("kind", ["float32", "Float32"])
def test_a_frame_scores_like_its_file(write, kind):
    answers = pd.array([33.3, None, 2], dtype=kind)
    frame = pd.DataFrame({"id": [1.0, 2.0, 3.0], "gold": ["33.3", "1", "3"], "pred": answers, "level": [1, None, 1]})
    from_file = drop_dash.load(write("run.parquet", frame.to_parquet())).frame
    pd.testing.assert_frame_equal(drop_dash.load(frame).frame, from_file)
    assert from_file["outcome"].tolist() == ["right", "missing", "wrong"]


def test_the_input_is_unchanged():
    gold = {"p": {"passage": "Two.", "qa_pairs": [{"query_id": "a", "question": "Many?", "answer": {"number": "2"}}]}}
    before, frame = deepcopy(gold), pd.DataFrame({"id": ["a"], "pred": ["['2']"]})
    assert drop_dash.load(frame, gold=gold).scores["em"] == 1
    assert (gold, frame["pred"][0]) == (before, "['2']")


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (7, "type int.*DataFrame"),
        (np.zeros(3), "type ndarray"),
        ([1.5, 2], "dict of answers by id"),
        (pd.DataFrame(), "no rows"),
        (pd.DataFrame([[1, 2]], columns=["gold", "gold"]), "more than one column 'gold'"),
    ],
)
def test_anything_else_is_refused_in_words(data, reason):
    with pytest.raises(drop_dash.InputError, match=reason):
        drop_dash.load(data)


@pytest.mark.parametrize("rows", [[1, 0, 2], [0, 2]])
def test_row_numbers_are_reported_also_once_shuffled_or_filtered(rows):
    answers, gold = pd.Series(["x", "y", "z"], name="pred").iloc[rows], {2: "x", 0: "y", 1: "z"}
    for run in (answers, answers.to_frame()):
        assert "row_numbers_as_ids" in problems(drop_dash.load(run, gold=gold))
        assert "row_numbers_as_ids" not in problems(drop_dash.load(run.rename_axis("id"), gold=gold))


def test_columns_may_be_numbers_and_a_date_has_no_time():
    frame = pd.DataFrame([[pd.Timestamp("2021-05-06"), "2021-05-06"]])
    assert drop_dash.load(frame, columns={"gold": 0, "prediction": 1}).scores["em"] == 1


@pytest.mark.parametrize("keywords", [{"columns": ["gold"]}, {"extract": re.compile("x")}], ids=str)
def test_a_keyword_of_another_type_is_refused(keywords):
    with pytest.raises(drop_dash.InputError, match=f"Expected .*{next(iter(keywords))}"):
        drop_dash.load(ROWS, gold=GOLD, rule="drop", **keywords)
