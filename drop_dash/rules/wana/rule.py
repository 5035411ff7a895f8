"""TyDi QA - WANA."""

import math
from dataclasses import replace

import pandas as pd

from drop_dash.model.columns import ANSWER_TYPE, FIFTHS, GOLD_TYPE, LANGUAGE, WORDING, Bins, Column, Dimension
from drop_dash.model.problems import Check, Report, quoted
from drop_dash.model.records import NO_ANSWER, SPAN, Gold, Prediction, Question
from drop_dash.model.rule import Cells, Diagnosis, Rule, Score, Scoring, Summary
from drop_dash.model.run import answered
from drop_dash.model.settings import Settings
from drop_dash.model.views import Detail, Finding, Link, Matrix, Panel, ShownGold, Working
from drop_dash.rules.text_answers import describe as text_answers
from drop_dash.rules.text_answers.warnings import one_answer_everywhere
from drop_dash.rules.wana.causes import is_forgiven, kind_of, wana_cause
from drop_dash.rules.wana.score import (
    ByteRange,
    Position,
    consensus,
    cuts_out,
    gold_text,
    position,
    score_annotation,
)
from drop_dash.text.offsets import character_range, splits_character
from drop_dash.text.segments import Mark, segments

BAD_GOLD = Check(
    "gold_offsets",
    "Gold indices that miss their text",
    "They are scored as given, as officially, but highlighted only where the text bears them out.",
)
BAD_INDICES = Check(
    "prediction_offsets",
    "Predicted indices that miss their answer",
    "The answer's first occurrence was used instead. Indices must be UTF-8 bytes, end exclusive.",
)
PLACED_BY_INDICES = Check(
    "scored_by_indices",
    "Answers whose score rests on their indices",
    "The official notebook ignores indices by default and takes the first occurrence, which scores otherwise.",
    is_problem=False,
)
_LENGTHS = Bins(2000, 5000, 10_000, 25_000, 50_000, unit=" chars")
# Those of WANA, and of the first TyDi QA, whose files have the same layout.
_LANGUAGES = (
    "armenian azerbaijani farsi hebrew tajik turkish "
    "arabic bengali english finnish indonesian japanese korean russian swahili telugu thai"
)
_VARIETIES = {
    "arabic_algeria": "Algerian Arabic",
    "arabic_egypt": "Egyptian Arabic",
    "arabic_iraq": "Iraqi Arabic",
    "arabic_jordan": "Jordanian Arabic",
    **{name: name.capitalize() for name in _LANGUAGES.split()},
}
_KINDS = ("span", "yes", "no", "no answer")


def _article(question: Question) -> tuple[str, bytes]:
    return (question.passage.text, question.passage.utf8) if question.passage else ("", b"")


def _miss(article: bytes, start: int, end: int) -> str:
    if splits_character(article, start) or splits_character(article, end):
        return f"bytes {start}-{end} fall inside a character"
    return f"bytes {start}-{end} cut out {quoted(article[max(start, 0) : max(end, 0)].decode())}"


def _describe(question: Question, report: Report) -> Cells:
    text, article = _article(question)
    spans = [gold for gold in question.golds if gold.kind == SPAN]
    if off := next((gold for gold in spans if not cuts_out(article, *gold.offsets[0], gold.spans[0])), None):
        report(BAD_GOLD, f"{_miss(article, *off.offsets[0])}, for {quoted(off.spans[0])}")
    kept = consensus(question.golds)
    first = kept[0]
    return {
        "gold": gold_text(first),
        "gold_type": first.kind,
        "answer_type": first.kind,
        "gold_types": "+".join(sorted({gold.kind for gold in kept})),
        "gold_kind": "span" if first.kind == SPAN else kind_of(gold_text(first)),
        "wording": text_answers.wording(question.text),
        "article_length": _LENGTHS(len(text)),
        "answer_depth": FIFTHS(100 * first.offsets[0][0] / (len(article) or 1)) if first.offsets else "no span",
    }


def _position(article: bytes, prediction: Prediction, settings: Settings) -> Position:
    return position(
        article, prediction.text, (None, None) if settings.infer_offsets else prediction.evidence.byte_range
    )


def _best_first(question: Question, answer: str, place: ByteRange | None) -> list[tuple[float, Gold]]:
    scored = [(score_annotation(answer, place, gold), gold) for gold in consensus(question.golds)]
    return sorted(scored, key=lambda pair: -pair[0])


def _score(question: Question, prediction: Prediction, settings: Settings, report: Report) -> Score:
    article, answer, (start, end) = _article(question)[1], prediction.text, prediction.evidence.byte_range
    found, kind = _position(article, prediction, settings), kind_of(answer)
    is_no_span = (start, end) == (-1, -1) and (kind != "span" or found.range is None)
    if not (settings.infer_offsets or found.is_given or is_no_span or (start, end) == (None, None)):
        fault = "only one index is given" if start is None or end is None else _miss(article, start, end)
        report(BAD_INDICES, f"{fault}, for {quoted(answer)}")
    f1, best = _best_first(question, answer, found.range)[0]
    first = position(article, answer, (None, None)).range if found.is_given else found.range
    inferred = f1 if first == found.range else _best_first(question, answer, first)[0][0]
    if inferred != f1 and found.range and first:
        why = "its text also occurs earlier" if first[1] <= found.range[0] else "its indices differ at the edge"
        report(PLACED_BY_INDICES, f"{quoted(answer)} scores {f1:.2f}, and {inferred:.2f} without indices: {why}")
    cells: Cells = {
        "inferred_gain": inferred - f1,
        "answer_type": best.kind,
        "predicted_kind": "span" if f1 and best.kind == SPAN else kind,
    }
    return Score({"em": float(f1 == 1), "f1": f1}, answer, cells, best, found.range)


def _diagnose(question: Question, prediction: Prediction, score: Score, report: Report) -> Diagnosis:
    answer, place, f1 = prediction.text, score.byte_range, score.metrics["f1"]
    kept = [gold for _, gold in _best_first(question, answer, place)]
    if f1 == 1:
        return Diagnosis("correct", False, gold_text(kept[0]))
    accepting = next((gold for gold in kept if is_forgiven(answer, place, [gold])), None)
    shown = accepting if accepting and not f1 else kept[0]
    return Diagnosis(wana_cause(answer, place, kept, _article(question)[0]), accepting is not None, gold_text(shown))


def _show(question: Question, prediction: Prediction | None, settings: Settings) -> Detail:
    text, article = _article(question)
    kept = consensus(question.golds)
    detail = Detail(segments(question.text, []))
    marks = [
        Mark("gold", *character_range(article, *gold.offsets[0]))
        for gold in kept
        if gold.kind == SPAN and cuts_out(article, *gold.offsets[0], gold.spans[0])
    ]
    best = None
    if prediction:
        answer, found = prediction.text, _position(article, prediction, settings)
        scored = _best_first(question, answer, found.range)
        best = scored[0][1] if scored[0][0] else None
        detail.prediction = [answer]
        detail.working = _working(answer, found, scored)
        if kind_of(answer) == "span" or (best and best.kind == SPAN):
            marks += [Mark("predicted", *character_range(article, *found.range))] if found.range else []
            detail.notes += [] if found.is_given else [_inference_note(article.count(answer.strip().encode()))]
    if kept[0].kind == NO_ANSWER:
        detail.notes.append('The article holds no answer. Only the wording "no answer" scores here; "NULL" does not.')
    detail.golds = [ShownGold([gold_text(gold)], gold.kind, gold is best, gold not in kept) for gold in question.golds]
    detail.passage = segments(text, marks)
    return detail


def _inference_note(occurrences: int) -> str:
    if occurrences > 1:
        return f"Position inferred: the text occurs {occurrences:,} times, and the first is scored."
    return "Position inferred: the text occurs once." if occurrences else "The text is not in the article."


def _working(answer: str, found: Position, scored: list[tuple[float, Gold]]) -> Working:
    place = "bytes {:,}–{:,}".format(*found.range) if found.range else "not in the article"
    rows = [
        ["bytes {:,}–{:,}".format(*gold.offsets[0]), place, f"{f1:.2f}"]
        if gold.kind == SPAN
        else [gold_text(gold).lower(), answer.strip().lower(), f"{f1:.2f}"]
        for f1, gold in scored
    ]
    conclusion = "Spans score twice their overlap over both lengths; other answers must be equal. The best row counts."
    return Working(["Kept annotation", "Prediction", "F1"], rows, conclusion)


def _null_scores(frame: pd.DataFrame) -> dict[str, float]:
    is_null = frame["gold_type"] == NO_ANSWER
    return {
        "f1_null": frame["f1"][is_null].mean(),
        "f1_non_null": frame["f1"][~is_null].mean(),
        "always_no_answer": is_null.mean(),
    }


def _aggregate_metrics(frame: pd.DataFrame) -> dict[str, float]:
    if "language" not in frame:
        return _null_scores(frame)
    macro = frame.groupby("language", observed=True)[["em", "f1"]].mean().mean()
    return {"macro_em": macro["em"], "macro_f1": macro["f1"], **_null_scores(frame)}


def _panels(frame: pd.DataFrame) -> list[Panel]:
    def line(name: object, part: pd.DataFrame) -> dict[str, object]:
        scores = {WANA.label(key): score for key, score in _null_scores(part).items()}
        return {"Variety": name, "n": len(part), "EM": part["em"].mean(), "F1": part["f1"].mean(), **scores}

    if "language" not in frame:
        return []
    slim = frame[["language", "gold_type", "em", "f1"]]
    varieties = pd.DataFrame([line(name, part) for name, part in slim.groupby("language", observed=True)])
    macro = {name: math.nan if column.isna().any() else column.mean() for name, column in varieties.iloc[:, 2:].items()}
    totals = pd.DataFrame([{"Variety": "Macro average", "n": len(frame), **macro}, line("All questions", slim)])
    caption = "The macro average weighs each variety equally. NULL questions are those without an answer by consensus."
    links: list[Link | None] = [{"language": [str(name)]} for name in varieties["Variety"]]
    varieties["Variety"] = varieties["Variety"].replace(_VARIETIES)
    table = pd.concat([varieties, totals], ignore_index=True)
    return [Panel("Scores per variety", caption, table, totals=2, links=[*links, None, None])]


def _warnings(frame: pd.DataFrame) -> list[Finding]:
    predicted = answered(frame)
    found = one_answer_everywhere(predicted)
    nulls = int((predicted["gold_type"] == NO_ANSWER).sum())
    if nulls >= 5 and not (predicted["prediction"].str.strip().str.lower() == "no answer").any():
        sentence = f'No answer reads "no answer", the only wording that scores on the {nulls:,} questions without one.'
        found.append(Finding(sentence, {"gold_type": [NO_ANSWER]}))
    if len(frame) >= 20 and frame["f1"].mean() < (always := (frame["gold_type"] == NO_ANSWER).mean()):
        found.append(Finding(f'Always answering "no answer" would score {100 * always:.1f}, more than this run.'))
    if gain := frame["inferred_gain"].sum() / len(frame):
        f1 = frame["f1"].mean()
        sentence = (
            f"The whole run's F1 is {100 * f1:.1f} by its byte indices, but {100 * (f1 + gain):.1f} with offsets "
            "inferred, as the official notebook does by default. Say which you quote, and compare runs both ways."
        )
        found.append(Finding(sentence))
    return found


WANA = Rule(
    name="wana",
    title="TyDi QA - WANA",
    answers=("byte range",),
    scoring=Scoring(text_answers.METRICS, headline="f1", exact="em", score=_score),
    dimensions=(
        replace(LANGUAGE, value_labels=_VARIETIES),
        ANSWER_TYPE,
        Dimension("article_length", "Article length", order=_LENGTHS.labels),
        Dimension("answer_depth", "Answer depth", order=(*FIFTHS.labels, "no span")),
        GOLD_TYPE,
        Dimension("gold_kind", "Gold kind", order=_KINDS),
        Dimension("predicted_kind", "Predicted kind", from_answer=True, order=_KINDS),
        WORDING,
    ),
    describe=_describe,
    diagnose=_diagnose,
    show=_show,
    summary=Summary(
        aggregate_metrics=_aggregate_metrics,
        labels={
            "macro_em": "Macro EM",
            "macro_f1": "Macro F1",
            "f1_null": "F1, NULL",
            "f1_non_null": "F1, non-NULL",
            "always_no_answer": 'Always "no answer"',
        },
        panels=_panels,
        matrices=(
            Matrix("Variety by answer type", "language", "answer_type", "score"),
            Matrix("Gold kind by predicted kind", "gold_kind", "predicted_kind", "count"),
        ),
        warnings=_warnings,
    ),
    columns=(Column("inferred_gain", "Change in F1 with offsets inferred"),),
    passage_noun="article",
)
