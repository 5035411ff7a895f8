"""Scores each question once and lays the results out as one frame, a row a question."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from xxhash import xxh3_64_intdigest

from drop_dash.formats.reading import Pair
from drop_dash.model.columns import CAUSE, OUTCOME, SCORE_BAND, SCORE_BANDS, Dimension
from drop_dash.model.problems import Check, Log, quoted
from drop_dash.model.records import Prediction, Question
from drop_dash.model.rule import Benchmark
from drop_dash.model.settings import Settings
from drop_dash.pipeline.user_columns import add_user_columns, as_groups

MISSING = Check("missing_prediction", "Missing predictions", "They score 0 and stay in the count.")
DISAGREES = Check(
    "stored_score_differs",
    "Stored scores that disagree",
    "The file's own scores differ from ours, which are used.",
)
REPEATED_ID = Check(
    "repeated_question",
    "Repeated questions",
    "An earlier row has the same id; each row counts.",
    is_problem=False,
)
FORGIVEN = Check(
    "forgiven", "Answers that only the lenient score accepts", "They are right but for their form.", is_problem=False
)
# Stored F1 may be unrounded, where the official one has two decimals.
_STORED_TOLERANCE = 0.0051


@dataclass
class Scored:
    frame: pd.DataFrame
    questions: list[Question]
    predictions: list[Prediction | None]
    metrics: tuple[str, ...]  # none for gold alone
    dimensions: dict[str, Dimension]
    user_columns: list[str]


def score_all(pairs: Iterable[Pair], benchmark: Benchmark, options: Settings, log: Log) -> Scored:
    questions: list[Question] = []
    predictions: list[Prediction | None] = []
    rows: list[dict[str, Any]] = []

    def report(check: Check, detail: str) -> None:
        log.report(check, (predictions[-1] or questions[-1]).place, detail, len(rows))

    for question, prediction in pairs:
        if question:
            questions.append(question)
            predictions.append(prediction)
            row = benchmark.describe(question, report)
            if prediction:
                row |= benchmark.assess(question, prediction, options, report)
            rows.append(row)
    if not rows:
        return Scored(pd.DataFrame(), [], [], (), {}, [])
    frame = pd.concat([_identities(questions, log), pd.DataFrame(rows)], axis=1)
    del rows[:]
    predicted = np.array([prediction is not None for prediction in predictions])
    # A metric that only some answers have would be a mean over another set of questions.
    metrics = tuple(name for name in benchmark.metrics if name in frame and frame[name][predicted].notna().all())
    frame = frame.drop(columns=[name for name in benchmark.metrics if name in frame and name not in metrics])
    declared = list(benchmark.dimensions)
    if metrics:
        _complete_scores(frame, benchmark, metrics, predicted)
        _check_stored(frame, predictions, metrics, log)
        if (lenient := f"lenient_{benchmark.exact}") in metrics:
            for position in np.flatnonzero(frame[lenient] > frame[benchmark.exact]).tolist():
                log.report(FORGIVEN, (predictions[position] or questions[position]).place, "", position)
        for position in np.flatnonzero(~predicted).tolist():
            log.report(MISSING, questions[position].place, quoted(questions[position].id), position)
        declared += [CAUSE, OUTCOME, *[SCORE_BAND] * (benchmark.headline != benchmark.exact)]
    else:
        declared = [dimension for dimension in declared if not dimension.from_answer]
    extras = [q.extras | p.extras if p and p.extras else q.extras for q, p in zip(questions, predictions, strict=True)]
    own, user_columns = add_user_columns(frame, extras, declared)
    dimensions = {dimension.name: dimension for dimension in declared + own if dimension.name in frame}
    for name, dimension in list(dimensions.items()):
        if frame[name].isna().all():
            del frame[name], dimensions[name]
        else:
            frame[name] = as_groups(frame[name], dimension)
    return Scored(frame, questions, predictions, metrics, dimensions, user_columns)


def _identities(questions: list[Question], log: Log) -> pd.DataFrame:
    ids = [question.id for question in questions]
    keys, seen = list(ids), Counter[str]()
    if len(taken := set(ids)) < len(ids):
        for position, id in enumerate(ids):
            seen[id] += 1
            if seen[id] > 1:
                while (key := f"{id}#{seen[id]}") in taken:
                    seen[id] += 1
                keys[position] = key
                log.report(REPEATED_ID, questions[position].place, quoted(id), position)
    passages = [question.passage.id if question.passage else None for question in questions]
    clusters = pd.factorize(np.array(passages, dtype=object))[0]
    alone = clusters < 0  # a question without a passage is a cluster of its own
    clusters[alone] = clusters.max() + 1 + np.arange(alone.sum())
    return pd.DataFrame(
        {
            "id": ids,
            "key": keys,
            "passage_id": pd.array(passages, dtype="str"),
            "question": [question.text for question in questions],
            "cluster": clusters,
        }
    )


def fingerprints(questions: list[Question]) -> pd.DataFrame:
    """Hashes of what each question asks and of what it accepts, for pairing runs."""
    accepted = (
        "\x1e".join(question.accepted_option or sorted({"\x1f".join(sorted(gold.spans)) for gold in question.golds}))
        for question in questions
    )
    return pd.DataFrame(
        {
            "content": np.array([question.content for question in questions], dtype=np.uint64),
            "golds": np.array([xxh3_64_intdigest(text.encode()) for text in accepted], dtype=np.uint64),
        }
    )


def _complete_scores(
    frame: pd.DataFrame, benchmark: Benchmark, metrics: tuple[str, ...], predicted: np.ndarray
) -> None:
    for name in metrics:
        frame[name] = frame[name].fillna(0.0).astype(float)
    exact, score = frame[benchmark.exact].to_numpy(), frame[benchmark.headline].to_numpy()
    frame["prediction"] = frame["prediction"].fillna("")
    frame["cause"] = frame["cause"].fillna("missing")
    outcome = np.select([~predicted, exact == 1, score > 0], [3, 0, 1], 2)
    frame["outcome"] = pd.Categorical.from_codes(outcome, pd.Index(OUTCOME.order))
    if benchmark.headline != benchmark.exact:
        band = np.select([score <= 0, score >= 1], [0, 6], 1 + np.floor(score * 5 + 1e-9).astype(int))
        frame["score_band"] = pd.Categorical.from_codes(band, pd.Index(SCORE_BANDS))


def _check_stored(
    frame: pd.DataFrame, predictions: list[Prediction | None], metrics: tuple[str, ...], log: Log
) -> None:
    stored = {row: prediction for row, prediction in enumerate(predictions) if prediction and prediction.stored}
    scores = pd.DataFrame([prediction.stored for prediction in stored.values()], index=list(stored))
    differences: dict[int, list[str]] = {}
    for metric in (name for name in metrics if name in scores):
        theirs, ours = scores[metric], frame[metric][scores.index]
        if (theirs > 1).sum() > ((theirs > 0) & (theirs <= 1)).sum():
            log.note(f"The stored {metric} runs from 0 to 100 and was compared as such.")
            theirs = theirs / 100
        for row in scores.index[(theirs - ours).abs() > _STORED_TOLERANCE]:
            differences.setdefault(row, []).append(f"{metric} is {ours[row]:.4g}, stored as {scores[metric][row]:.4g}")
    for row in sorted(differences):
        log.report(DISAGREES, stored[row].place, "; ".join(differences[row]), row)
