"""One multiple-choice question: its golds, the option that was chosen, and why that was wrong."""

import math

from drop_dash.model.columns import LANGUAGE, TASK, Bins, Column, Dimension
from drop_dash.model.options import OPTION_NAMES, highest, letter_index
from drop_dash.model.problems import SUSPECT, Check, Report, quoted
from drop_dash.model.records import Prediction, Question
from drop_dash.model.rule import Cells, Diagnosis
from drop_dash.rules.choice.score import NO_CHOICE, probabilities
from drop_dash.rules.tasks import PROMPT_SCORES
from drop_dash.rules.text_answers.lenient import chosen_option

NOT_A_NUMBER = Check("nan_score", "Questions with a log-probability that is no number", "Such an option never wins.")
TIED = Check("tie", "Ties for the top score", "The first option wins, so the order decided.", is_problem=False)
EMPTY_OPTION = Check("empty_option", "Questions with an empty option", "It was scored like any other.", False)
REPEATED_OPTION = Check("repeated_option", "Questions with repeated options", "Only one counts as gold.", False)

_PROMPT_LENGTHS = Bins(250, 500, 750, 1000, 2000, 4000, unit=" chars")
_QUESTION_LENGTHS = Bins(100, 200, 300, 500, unit=" chars")
_NEAR, _CONFIDENT = 0.10, 0.75

DIMENSIONS = (
    Dimension("subject", "Subject", from_file=True),
    Dimension("category", "Category", from_file=True),
    Dimension("topic", "Topic", from_file=True),
    Dimension("grade", "Grade", from_file=True),
    Dimension("year", "Year", from_file=True),
    TASK,
    LANGUAGE,
    Dimension("gold_letter", "Gold letter", order=OPTION_NAMES),
    Dimension("chosen", "Chosen letter", from_answer=True, order=OPTION_NAMES),
    Dimension("prompt_length", "Prompt length", order=_PROMPT_LENGTHS.labels),
    Dimension("question_length", "Question length", order=_QUESTION_LENGTHS.labels),
)
COLUMNS = (
    Column("chance", "Chance"),
    Column("confidence", "Confidence"),
    Column("shares", "Each option's share of the probability"),
    PROMPT_SCORES,
)


def gold_options(question: Question) -> list[int]:
    """Any of them is right. Empty if the gold cannot be told."""
    count = len(question.options)
    return [index for gold in question.golds if (index := letter_index(gold.spans[0], count)) is not None]


def chosen_by(question: Question, prediction: Prediction, verdict: float | None = None) -> int | None:
    """Where a log gave the `verdict`, an answer such as "(B)" is a choice too."""
    if prediction.choices.log_probabilities:
        chosen = highest(prediction.choices.log_probabilities)
    else:
        chosen = letter_index(prediction.text, len(question.options))
        if chosen is None and verdict is not None:
            chosen = chosen_option(prediction.text, question.options)
    if verdict == 1 and (golds := gold_options(question)) and chosen not in golds:
        return golds[0]
    return chosen


def letter(index: int | None) -> str:
    return NO_CHOICE if index is None else OPTION_NAMES[index]


def named(question: Question, index: int) -> str:
    return f"{OPTION_NAMES[index]}. {question.options[index]}"


def describe_options(question: Question, golds: list[int], report: Report) -> Cells:
    texts = [option.strip() for option in question.options]
    if "" in texts:
        report(EMPTY_OPTION, f"option {letter(texts.index(''))}")
    if len(set(texts)) < len(texts) and (repeated := [text for text in texts if text and texts.count(text) > 1]):
        report(REPEATED_OPTION, quoted(repeated[0]))
    return {
        "gold": " or ".join([named(question, gold) for gold in golds]),
        "gold_letter": " or ".join(map(letter, golds)) or None,
        "chance": (len(golds) or 1) / len(texts),
        "question_length": _QUESTION_LENGTHS(len(question.text)),
    }


def choice_cells(question: Question, prediction: Prediction, chosen: int | None, report: Report) -> Cells:
    cells: Cells = {"chosen": letter(chosen)}
    if prediction.generation.prompt is not None:
        cells["prompt_length"] = _PROMPT_LENGTHS(len(prediction.generation.prompt))
    if log_probabilities := prediction.choices.log_probabilities:
        if any(map(math.isnan, log_probabilities)):
            report(NOT_A_NUMBER, quoted(question.id))
        if chosen is not None:
            shares = probabilities(log_probabilities)
            cells |= {"shares": tuple(shares), "confidence": shares[chosen]}
    return cells


def diagnose_choice(
    question: Question, prediction: Prediction, chosen: int | None, is_right: bool, report: Report
) -> Diagnosis:
    cause = "correct" if is_right else "no_choice" if chosen is None else "wrong_choice"
    if scores := prediction.choices.log_probabilities:
        narrower = chosen is not None and _cause_by_scores(scores, chosen, gold_options(question), report)
        return Diagnosis(narrower or cause)
    if is_right:
        return Diagnosis(cause, False)
    meant = chosen_option(prediction.text, question.options) if chosen is None else chosen
    is_forgiven = meant in gold_options(question)
    return Diagnosis("formatting" if is_forgiven else cause, is_forgiven)


def _cause_by_scores(scores: tuple[float, ...], chosen: int, golds: list[int], report: Report) -> str | None:
    tied = [index for index, score in enumerate(scores) if score == scores[chosen]]
    if len(tied) > 1:
        report(TIED, " and ".join(map(letter, tied)))
        if chosen in golds and not set(tied) <= set(golds):
            report(SUSPECT, f"{letter(chosen)} is right only as the first of a tie")
    if not golds or chosen in golds:
        return None
    if not set(tied).isdisjoint(golds):
        return "tie"
    shares = probabilities(scores)
    of_gold = max(shares[gold] for gold in golds)
    if sum(share > of_gold for share in shares) == 1 and shares[chosen] - of_gold < _NEAR:
        return "near_miss"
    return "confident_wrong" if shares[chosen] >= _CONFIDENT else None
