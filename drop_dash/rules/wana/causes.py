"""The cause for a failed WANA answer, where the place of a span counts and not only its words."""

import re
from collections.abc import Sequence

from drop_dash.model.records import NO_ANSWER, SPAN, YES_NO, Gold
from drop_dash.rules.text_answers.lenient import is_abstention, meaning, same_answer
from drop_dash.rules.text_answers.number_causes import is_cut_decimal
from drop_dash.rules.text_answers.span_causes import is_sentence, numbers_in, ran_on, span_cause
from drop_dash.rules.wana.score import ByteRange, gold_text, overlap

_YES_OR_NO = re.compile(r"\W*(yes|no)(\W*$|[,!\n]|\. \D)", re.IGNORECASE)


def kind_of(answer: str) -> str:
    """What an answer amounts to, whatever its form: span, yes, no or no answer."""
    if is_abstention(answer):
        return "no answer"
    said = _YES_OR_NO.match(answer)
    return said[1].lower() if said else "span"


def is_forgiven(answer: str, place: ByteRange | None, kept: Sequence[Gold]) -> bool:
    """Right but for its form. The same words at another place are not forgiven."""
    if kept[0].kind == NO_ANSWER:
        return bool(answer.strip()) and is_abstention(answer)
    return any(
        same_answer([answer], gold.spans) and (gold.kind != SPAN or not place or overlap(place, gold.offsets[0]))
        for gold in kept
    )


def wana_cause(answer: str, place: ByteRange | None, kept: Sequence[Gold], article: str) -> str:
    """`kept` are the annotations left by consensus, best-scoring first."""
    kind = kind_of(answer)
    spans = [gold for gold in kept if gold.kind == SPAN]
    if not answer.strip():
        return "empty_answer"
    if not place and any(ran_on(answer, gold_text(gold)) for gold in kept):
        return "ran_on"
    if is_forgiven(answer, place, kept):
        return "formatting"
    if kept[0].kind == NO_ANSWER:
        return "answered_unanswerable"
    if kind == "no answer":
        return "missed_answer"
    if any(gold.kind == YES_NO and gold.spans[0].strip().lower() == kind for gold in kept):
        return "answer_in_sentence"
    if kind != "span" or not spans:
        is_flipped = kind != "span" and any(gold.kind == YES_NO for gold in kept)
        return "yes_no_flipped" if is_flipped else "wrong_type"
    if place is None:
        cause = span_cause(answer, spans[0].spans[0], "", "")
        return cause if cause in ("answer_in_sentence", "misspelt", "word_order") else "not_in_passage"
    gold, (start, end) = spans[0].spans[0], spans[0].offsets[0]
    if not overlap(place, (start, end)):
        return "wrong_occurrence" if any(same_answer([answer], gold.spans) for gold in spans) else "wrong_span"
    if start <= place[0] and place[1] <= end:
        numbers = numbers_in(answer), numbers_in(gold)
        is_cut = len(meaning(gold)) == 1 and all(numbers) and is_cut_decimal(answer, numbers[0][0], numbers[1][0])
        return "cut_decimal" if is_cut else "too_short"
    if place[0] > start or place[1] < end:
        return "shifted_span"
    if ran_on(answer, gold):
        return "ran_on"
    return "answer_in_sentence" if is_sentence(answer, gold, article) else "too_long"
