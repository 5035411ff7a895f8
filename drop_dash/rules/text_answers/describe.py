"""What the rules for free-text answers share: their dimensions, causes and signs of damage."""

import re
from collections.abc import Sequence

import pandas as pd

from drop_dash.model.columns import ANSWER_TYPE, FIFTHS, GOLD_TYPE, HEAD, LANGUAGE, WORDING, Bins, Dimension
from drop_dash.model.problems import SUSPECT, Report, quoted
from drop_dash.model.records import Gold, Prediction, Question, show_spans
from drop_dash.model.rule import Cells, Diagnosis, Metric, Score, Summary
from drop_dash.model.run import answered
from drop_dash.model.views import Finding, Matrix
from drop_dash.rules.text_answers.causes import failure_cause
from drop_dash.rules.text_answers.lenient import same_answer, suspicion
from drop_dash.text.words import lowered

METRICS = (
    Metric("em", "EM"),
    Metric("f1", "F1"),
    Metric("lenient_em", "Lenient EM", lenient_of="em"),
    Metric("lenient_f1", "Lenient F1", lenient_of="f1"),
)
_LENGTHS = Bins(750, 1000, 1500, 2000, 3000, unit=" chars")
_SPAN_COUNTS = ("0", "1", "2", "3", "4+")
DIMENSIONS = (
    HEAD,
    ANSWER_TYPE,
    GOLD_TYPE,
    LANGUAGE,
    Dimension("truncated", "Truncated", order=("no", "yes")),
    WORDING,
    Dimension("passage_length", "Passage length", order=_LENGTHS.labels),
    Dimension("gold_spans", "Number of gold spans", order=_SPAN_COUNTS),
    Dimension(
        "answer_position", "Answer position", order=(*FIFTHS.labels, "not in the passage", "a number", "no answer")
    ),
)

_OPENING = re.compile(r"\b(?:how (?:many|much) \w+|(?:how|what|which|whose) \w+|who|whom|when|where|why)\b")
_FIRST_WORD = re.compile(r"[^\W\d]+")
_FEW = 5


def wording(question: str) -> str | None:
    """An English question's asking words, such as "how many years". In other languages, the first word."""
    lowered = question[:300].lower()
    found = _OPENING.search(lowered) or _FIRST_WORD.search(lowered)
    return found[0] if found else None


def describe_text(question: Question) -> Cells:
    first = question.golds[0]
    columns: Cells = {
        "gold": show_spans(first.spans),
        "gold_type": first.kind,
        "answer_type": first.kind,
        "gold_types": "+".join(sorted({gold.kind for gold in question.golds})),
        "wording": wording(question.text),
        "gold_spans": "0" if first.is_blank else _SPAN_COUNTS[min(len(first.spans), 4)],
    }
    if question.passage and (passage := question.passage.text):
        columns["passage_length"] = _LENGTHS(len(passage))
        columns["answer_position"] = _position(first, passage)
    return columns


def _position(gold: Gold, passage: str) -> str:
    if gold.is_blank or gold.kind == "number":  # mostly computed, and in the passage only by chance
        return "no answer" if gold.is_blank else "a number"
    text = gold.spans[0].split()[-1] if gold.kind == "date" else gold.spans[0]
    start = passage.find(text)
    if gold.offsets and passage[slice(*gold.offsets[0])] == text:
        start = gold.offsets[0][0]
    elif start < 0:
        start = lowered(passage).find(text.strip(" .,").casefold())
    return FIFTHS(100 * start / len(passage)) if start >= 0 else "not in the passage"


def text_score(prediction: Prediction, em: float, f1: float, best: Gold | None) -> Score:
    cells: Cells = {"head": prediction.evidence.head, "answer_type": best.kind if best else "none"}
    return Score({"em": em, "f1": f1}, show_spans(prediction.spans), cells, best)


def diagnose_text(
    question: Question,
    prediction: Prediction,
    score: Score,
    golds: Sequence[Gold],
    report: Report,
    cut: int | None = None,
) -> Diagnosis:
    """`golds` are the usable ones, best-scoring first. `cut` is where the model stopped reading."""
    spans, em, f1 = prediction.spans, score.metrics["em"], score.metrics["f1"]
    doubt = f1 == 1 and golds and spans != golds[0].spans and suspicion(spans, golds[0].spans)
    if doubt and not any(same_answer(spans, gold.spans) for gold in golds):
        report(SUSPECT, f"{quoted(score.answer)} for {quoted(show_spans(golds[0].spans))}: {doubt}")
    if em:
        return Diagnosis("correct", False, show_spans(golds[0].spans) if golds else None)
    accepting = next((gold for gold in golds if same_answer(spans, gold.spans)), None)
    shown = golds[0] if f1 and golds else accepting or question.golds[0]
    cause, against = failure_cause(question, prediction, golds, accepting, cut)
    other = show_spans(against.spans) if against and sorted(against.spans) != sorted(shown.spans) else None
    return Diagnosis(cause, accepting is not None, show_spans(shown.spans), other)


def signs_of_damage(frame: pd.DataFrame) -> list[Finding]:
    predicted = answered(frame)
    answers, found = predicted["prediction"], []
    decimal = r"\d\.\d"
    decimal_golds = int(predicted["gold"].str.fullmatch(r"-?[\d,]*\.\d*[1-9]\d*").sum())
    if decimal_golds >= _FEW and not answers.str.contains(decimal).any():
        found.append(
            Finding(
                f'No answer has a decimal point, although {decimal_golds:,} golds do. Was "." a stop sequence?',
                {"cause": ["cut_decimal"]},
            )
        )
    several = int((predicted["gold_type"] == "multi_span").sum())
    if several >= max(_FEW, len(predicted) / 50) and not answers.str.contains(" | ", regex=False).any():
        found.append(
            Finding(
                f"No answer is a list, although {several:,} golds have several spans and only a list can match them.",
                {"gold_type": ["multi_span"]},
            )
        )
    unsplit = int(((predicted["gold_type"] != "multi_span") & predicted["gold"].str.contains(r"\S\|\S")).sum())
    if unsplit >= _FEW:
        sentence = f"{unsplit:,} golds hold a |. If it separates accepted answers, these scores and causes are wrong"
        found.append(Finding(f"{sentence}: open the file with | as the alternatives separator."))
    shares = predicted["cause"].value_counts()
    for cause, symptom in {
        "ran_on": "run on past the right answer. Check the stop sequence",
        "answer_in_sentence": "mention the gold inside a sentence. Ask for the answer alone, or extract it",
        "empty_answer": "are empty. Check that generation finished",
    }.items():
        if (count := int(shares.get(cause, 0))) >= max(_FEW, len(predicted) / 10):
            found.append(Finding(f"{count:,} of {len(predicted):,} answers {symptom}.", {"cause": [cause]}))
    return found + one_answer_everywhere(predicted)


def one_answer_everywhere(predicted: pd.DataFrame) -> list[Finding]:
    wrong = predicted.loc[predicted["outcome"] == "wrong", "prediction"].value_counts()
    if len(predicted) < 20 or wrong.empty or wrong.iloc[0] * 2 < len(predicted):
        return []
    answer = quoted(wrong.index[0])
    return [Finding(f"{wrong.iloc[0]:,} of {len(predicted):,} questions got the same wrong answer, {answer}.")]


SUMMARY = Summary(matrices=(Matrix("Head by answer type", "head", "answer_type", "score"),), warnings=signs_of_damage)
