from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as some

from drop_dash.model.options import highest
from drop_dash.model.records import Gold
from drop_dash.rules.choice import score as choice
from drop_dash.rules.drop import score as drop
from drop_dash.rules.squad import score as squad
from drop_dash.rules.text_answers import lenient

SPANS = some.lists(
    some.lists(some.sampled_from(["Ann", "bob", "the", "3", "3.0", "x-ray", "yards,"]), max_size=4).map(" ".join),
    min_size=1,
    max_size=5,
)


@pytest.mark.parametrize(
    ("predicted", "gold", "scores"),
    [
        (["the Red Sox."], ["red sox"], (1, 1)),
        (["2,400"], ["2400.0"], (1, 1)),
        (["-8"], ["8"], (1, 1)),
        (["(2.5)"], ["2.5"], (0, 0)),
        (["7 yards"], ["9 yards"], (0, 0)),
        (["red red fox"], ["red fox"], (0, 1)),
        (["Eve"], ["Eve", "Ida", "Uma"], (0, 0.33)),
        ([], ["Eve"], (0, 0)),
    ],
)
def test_drop_scores_with_its_quirks(predicted, gold, scores):
    assert drop.score_answer(predicted, gold) == scores


@given(SPANS, SPANS, some.randoms())
def test_span_order_never_changes_a_score(predicted, gold, random):
    shuffled = random.sample(predicted, len(predicted)), random.sample(gold, len(gold))
    assert drop.score_answer(*shuffled) == drop.score_answer(predicted, gold)


@given(SPANS, SPANS)
def test_pairing_reaches_the_best_total_of_all_pairings(predicted, gold):
    guesses, wanted = [drop.normalise(s) for s in predicted], [drop.normalise(s) for s in gold]
    padded = guesses + [None] * len(wanted)
    best = max(
        sum(drop.span_f1(guess, span) for guess, span in zip(order, wanted, strict=True) if guess is not None)
        for order in set(permutations(padded[: max(len(guesses), len(wanted))], len(wanted)))
    )
    assert sum(pair.f1 for pair in drop.pair_spans(guesses, wanted)) == pytest.approx(best)


def test_the_answer_type_is_that_of_the_last_best_gold_and_blank_golds_are_skipped():
    golds = [Gold("number", ("3",)), Gold("single_span", ("3",)), Gold("none", ("",)), Gold("date", ("1990",))]
    assert drop.score_question(("3",), golds) == (1, 1, golds[1])
    assert drop.score_question(("",), golds[2:3]) == (0, 0, None)


@pytest.mark.parametrize(
    ("predicted", "golds", "scores"),
    [
        ("red red fox", ["the red fox"], (0, 0.8)),
        ("x-ray", ["no", "xray"], (1, 1)),
        ("", [], (1, 1)),
        ("fox", [], (0, 0)),
        ("", ["the", "fox"], (0, 0)),
    ],
)
def test_squad_counts_tokens_and_takes_the_best_gold(predicted, golds, scores):
    assert squad.score_question(predicted, golds) == pytest.approx(scores)


def test_the_first_option_wins_a_tie_and_nan_never_wins():
    nan = float("nan")
    assert [highest(scores) for scores in ([-2, -1, -1], [nan, -9], [nan, nan])] == [1, 1, None]


def test_lengths_are_characters_for_acc_norm_and_bytes_for_acc_bytes():
    scores, scored = [-5.0, -4.0, -6.0], ["žžž", "a", "abcd"]
    assert [choice.choose(metric, scores, scored) for metric in choice.LENGTHS] == [1, 2, 0]


@pytest.mark.parametrize(
    ("predicted", "gold"),
    [
        ("10\n\nPassage: next", "10"),
        ("(3.14)", "3.14"),
        ("25.5%", "25.5"),
        ("three", "3"),
        ("twenty-one", "21"),
        ("−5", "-5"),
        ("1.6 million", "1600000"),
        ("القاهرة،", "القاهرة"),
        ("Dvor\u030cák", "Dvořák"),
        ("İSTANBUL", "istanbul"),
        ("May 7, 1915", "7 May 1915"),
        ("U. S.", "US"),
        ("10\nmore text", "10"),
        ("one hundred twenty", "120"),
        ("1 000", "1000"),
        ("٥٫٥", "5.5"),
        ("1915-05-07", "7 May 1915"),
        ("Ann, Bob", "Ann and Bob"),
        ("$5", "5"),
    ],
)
def test_lenient_forgives_form(predicted, gold):
    assert lenient.same_answer([predicted], [gold])


@pytest.mark.parametrize(
    ("predicted", "gold"),
    [
        ("12", "12.25"),
        ("-5", "5"),
        ("It was Ann", "Ann"),
        ("10 yards", "10"),
        ("Ann\nBob", "Ann"),
        ("1 2", "12"),
        ("20-17", "17-20"),
        ("Dvorak", "Dvořák"),
        ("", "A"),
        ("?", "!"),
        ("10\n\nNo wait, it is 12", "10"),
        ("10\nCorrection: 12", "10"),
        ("$5 million", "£5 million"),
        ("≥5", "5"),
        ("1-2", "1/2"),
        ("10²", "102"),
        ("\u20102.5", "2.5"),
        ("sir", "sır"),
        ("C#", "C++"),
    ],
)
def test_lenient_never_forgives_substance(predicted, gold):
    assert not lenient.same_answer([predicted], [gold])


@pytest.mark.parametrize(
    ("answer", "index"),
    [
        ("(B)", 1),
        ("Odpověď: c", 2),
        ("B. dva", 1),
        ("dva", 1),
        ("A or B", None),
        ("NA", None),
        ("Not: B", None),
        ("B\n\nActually C", None),
    ],
)
def test_lenient_reads_a_dressed_letter(answer, index):
    assert lenient.chosen_option(answer, ["jedna", "dva", "tři"]) == index
