import numpy as np
import pandas as pd

from drop_dash.stats.votes import suspect_golds


def suspects(*questions):
    """Each question is the systems' answers. The gold is 0."""
    answers = np.array(questions).T
    return [found[:4] for found in suspect_golds(answers, answers == 0)]


def test_only_real_agreement_is_listed_and_the_strongest_first():
    assert suspects([1, 1, 0, 2], [1, 1, 0, 0], [1, 2, 3, -1], [-1, -1, -1, 0], [3, 3, 3, 3], [0, 0, 0, 0]) == [
        (4, 3, 4, 0),
        (0, 1, 2, 1),
    ]
    assert suspects([0, 0], [-1, 0]) == suspects([1], [2]) == []


def test_different_right_answers_all_support_the_gold():
    assert suspect_golds([[1], [1], [2], [3]], [[False], [False], [True], [True]]) == []


def test_good_systems_count_for_more():
    first_two_are_good = [[0, 0, 1, 2]] * 20
    found = suspects([1, 2, 3, 3], [3, 3, 1, 2], [2, 2, 1, 1], *first_two_are_good)
    assert found == [(1, 3, 2, 0), (2, 2, 2, 0), (0, 3, 2, 0)]


def test_planted_wrong_golds_come_first():
    rng = np.random.default_rng(0)
    answers = np.where(rng.random((8, 1000)) < np.linspace(0.2, 0.85, 8)[:, None], 0, rng.integers(0, 4, (8, 1000)))
    gold = np.arange(1000) >= 970
    assert sum(found.question >= 970 for found in suspect_golds(answers, answers == gold)[:30]) >= 25


def test_mmlu_flaws_are_found_at_least_as_well_as_by_counting_votes(data):
    # Shuffled, so that the file's order cannot settle ties in our favour.
    table = pd.read_csv(data / "many/mmlu_answers.csv").sample(frac=1, random_state=0)
    labels = pd.read_csv(data / "many/mmlu_expert_labels.csv", index_col="id")["error_type"]
    letters = table.filter(like="_").to_numpy().T
    found = suspect_golds(pd.factorize(letters.ravel())[0].reshape(letters.shape), letters == table["gold"].to_numpy())
    first = table["id"].iloc[[suspect.question for suspect in found[:50]]]
    assert (labels[first] != "ok").sum() >= 17
