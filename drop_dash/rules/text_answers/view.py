"""Shows a free-text answer in its passage and question."""

import math
from collections.abc import Sequence

from drop_dash.files.values import as_number
from drop_dash.model.records import Gold, Prediction, Question
from drop_dash.model.views import Detail, ShownGold
from drop_dash.rules.text_answers.number_causes import (
    ARITHMETIC_HEADS,
    COUNTING_HEADS,
    expression,
    short_sum,
    signed_terms,
)
from drop_dash.text.locate import Locator
from drop_dash.text.offsets import checked_range, cut_point
from drop_dash.text.segments import Mark, Range, marks_of, segments
from drop_dash.text.words import number_form


def distinct_golds(golds: Sequence[Gold]) -> list[Gold]:
    first: dict[object, Gold] = {}
    for gold in golds:
        first.setdefault(_identity(gold), gold)
    return list(first.values())


def _identity(gold: Gold) -> object:
    return gold.kind, tuple(sorted(span.lower() for span in gold.spans))


def show_text(question: Question, prediction: Prediction | None, best: Gold | None, is_right: bool) -> Detail:
    passage = question.passage.text if question.passage else ""
    golds = distinct_golds(question.golds)
    marks = _marks(passage, "p", golds, prediction)
    cut = cut_point(passage, prediction.evidence.characters_seen) if prediction else None
    if cut is not None:
        marks.append(Mark("unseen", cut, len(passage)))
    detail = Detail(
        question=segments(question.text, _marks(question.text, "q", golds, prediction)),
        golds=[
            ShownGold(sorted(gold.spans), gold.kind, best is not None and _identity(gold) == _identity(best))
            for gold in golds
        ],
        passage=segments(passage, marks),
    )
    if prediction:
        detail.prediction = sorted(prediction.spans)
        _add_arithmetic(detail, prediction, passage, [] if is_right else golds)
        if prediction.generation.prompt:
            detail.folded = [("Exact prompt", prediction.generation.prompt)]
    return detail


def _marks(text: str, where: str, golds: Sequence[Gold], prediction: Prediction | None) -> list[Mark]:
    locator = Locator(text)
    marks = marks_of("gold", [found for gold in golds for found in _gold_ranges(gold, text, where, locator)])
    if prediction is None or prediction.evidence.head in COUNTING_HEADS:
        return marks
    if prediction.evidence.head in ARITHMETIC_HEADS and prediction.evidence.operands is not None:
        return marks + marks_of("operand", locator.operands(prediction.evidence.operands) if where == "p" else [])
    own = [
        found
        for span in prediction.evidence.spans
        if span.where == where and (found := checked_range(text, span.start, span.end, prediction.spans))
    ]
    mentions = [found for span in prediction.spans for found in locator.span(span)]
    return marks + marks_of("predicted", mentions + own) + marks_of("model", own)


def _gold_ranges(gold: Gold, text: str, where: str, locator: Locator) -> list[Range]:
    if where == "p" and gold.offsets and text[slice(*gold.offsets[0])] == gold.spans[0]:
        return list(gold.offsets)
    if gold.kind == "date":
        return locator.date(gold.spans[0])
    return [found for span in gold.spans for found in locator.span(span)]


def _add_arithmetic(detail: Detail, prediction: Prediction, passage: str, missed: Sequence[Gold]) -> None:
    if prediction.evidence.operands is not None:
        terms = signed_terms(prediction.evidence.operands)
        total = round(sum(terms), 6)
        if math.isfinite(total):
            detail.expression = f"{expression(terms)} = {number_form(total + 0)}" if terms else "no operands"
            if constants := [number_form(o.value) for o in prediction.evidence.operands if o.sign and o.is_constant]:
                detail.notes.append(f"Constants of the model, not from the passage: {', '.join(constants)}.")
            if as_number(prediction.text) != total:
                detail.notes.append("The expression does not add up to the answer given.")
    numbers = [as_number(gold.spans[0].replace(",", "")) for gold in missed if gold.kind == "number"]
    is_arithmetic = prediction.evidence.head in ARITHMETIC_HEADS or prediction.evidence.operands is not None
    if is_arithmetic and numbers and numbers[0] is not None and (hint := short_sum(passage, numbers[0])):
        detail.notes.append(f"Hint: {expression(hint)} = {number_form(numbers[0])} gives the gold, perhaps by chance.")
