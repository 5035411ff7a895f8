"""From paths to a scored run."""

import gc
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from drop_dash.files.sources import Source, source_at
from drop_dash.formats.fields import check_fields
from drop_dash.formats.reading import Context, Pair, Reading
from drop_dash.model import load_cache as caches
from drop_dash.model.problems import ColumnsUnclear, InputError, Log, quoted
from drop_dash.model.records import Prediction, Question
from drop_dash.model.rule import Benchmark
from drop_dash.model.run import Run
from drop_dash.model.settings import Settings
from drop_dash.pipeline.frame import score_all
from drop_dash.pipeline.join import join, matching_key
from drop_dash.pipeline.read import Progress, as_one, read_path
from drop_dash.rules import BENCHMARKS


def load(
    run: str | Path,
    gold: str | Path | None = None,
    *,
    rule: str | None = None,
    columns: Mapping[str, str] | None = None,
    alternatives: str | None = None,
    infer_offsets: bool = False,
    filter: str | None = None,
    prompt: str | int | None = None,
    encoding: str | None = None,
) -> Run:
    """Read and score a run: a file, a folder or an archive. A gold file alone gives a run without scores.

    The keywords are the command line's flags; `columns` is --map, as {field: column}.
    Raises `InputError` when there can be no result.
    """
    mapping, variant = tuple((columns or {}).items()), None if prompt is None else str(prompt)
    options = Settings(rule, mapping, alternatives, infer_offsets, filter, variant, encoding)
    return load_sources(source_at(run), None if gold is None else source_at(gold), options)


def load_sources(run: Source, gold: Source | None, options: Settings, progress: Progress | None = None) -> Run:
    check_fields(options.columns)
    if options.rule and options.rule not in BENCHMARKS:
        raise InputError(f"There is no rule {quoted(options.rule)}. The rules are: {', '.join(BENCHMARKS)}.")
    try:
        with _collector_paused():
            return _load(run, gold, options, progress)
    except OSError as error:
        raise InputError(f"{error.filename or run.name} cannot be read: {error.strerror or error}.") from None
    finally:
        caches.forget_all()


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Loading makes millions of objects and no cycles; collecting meanwhile would double its time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if not gc.get_freeze_count():
            gc.freeze()  # and back: this moves them to the oldest generation without walking them
            gc.unfreeze()
        if was_on:
            gc.enable()


def _load(run: Source, gold: Source | None, options: Settings, progress: Progress | None) -> Run:
    context = Context(options, Log(), "beside gold" if gold else "alone")
    reading = as_one(run, read_path(run, context, _stage(progress, 0, 0.2) if gold else progress))
    if gold and not reading.has_predictions:
        run, gold = gold, run
        context = Context(options, Log(), "beside gold")
        reading = as_one(run, read_path(run, context, None))
        if not reading.has_predictions:
            raise ColumnsUnclear(
                f"Neither {gold.name} nor {run.name} holds predictions: both look like gold. If a column holds "
                "them, name it, as in --map prediction=answer."
            )
        context.log.note(f"{run.name} holds the predictions and {gold.name} the gold, so the two were swapped.")
    if gold:
        reading = _joined(reading, gold, replace(context, role="gold"), progress)
    elif not reading.has_gold:
        raise ColumnsUnclear(
            f"{run.name} holds predictions but no gold answers. Give the gold file with --gold, or name the "
            "gold column with --map gold=COLUMN."
        )
    for field, column in options.columns:
        if field not in context.mapped_fields:
            raise ColumnsUnclear(f"--map names {quoted(column)} as the {field}, but {run.name} has no such column.")
    benchmark = _benchmark(reading, context)
    scored = score_all(reading.pairs, benchmark, options, context.log)
    if not scored.questions or (reading.has_predictions and not scored.metrics):
        raise _nothing_in(run.name, "predictions" if scored.questions else "questions", context.log)
    name = reading.model or re.sub(r"(\.(jsonl?|[ct]sv|parquet|xlsx|t?gz|tar|zip))+$", "", run.name, flags=re.I)
    files = (run.name, gold.name if gold else None)
    return Run(name or run.name, files, options, benchmark, scored, context.log, reading.has_ids, reading.choices)


def _joined(run: Reading, gold: Source, context: Context, progress: Progress | None) -> Reading:
    predictions = [prediction for _, prediction in run.pairs if prediction]
    if not predictions:
        raise _nothing_in(run.file, "predictions", context.log)
    readings = [reading for reading in read_path(gold, context, _stage(progress, 0.2, 0.4)) if reading.has_gold]
    if not readings:
        raise ColumnsUnclear(f"{gold.name} holds no gold answers. Name their column with --map gold=COLUMN.")
    if len(readings) > 1 and readings[0].has_ids and run.has_ids:
        readings = _splits_in_use(readings, predictions, context.log)
    reading = as_one(gold, readings)
    questions = _questions(reading.pairs)
    if not questions:
        raise _nothing_in(gold.name, "questions", context.log)
    pairs = join(questions, predictions, reading.has_ids and run.has_ids, context.log)
    return replace(
        reading,
        pairs=_watched(pairs, _stage(progress, 0.4, 1)),
        has_predictions=True,
        model=run.model,
        choices=run.choices,
    )


def _stage(progress: Progress | None, start: float, end: float) -> Progress | None:
    return progress and (lambda share: progress(start + share * (end - start)))


def _watched(pairs: list[Pair], progress: Progress | None) -> Iterator[Pair]:
    for done, pair in enumerate(pairs):
        if progress and done % 1024 == 0:
            progress(done / len(pairs))
        yield pair


def _questions(pairs: Iterable[Pair]) -> list[Question]:
    return [question for question, _ in pairs if question]


def _splits_in_use(readings: list[Reading], predictions: list[Prediction], log: Log) -> list[Reading]:
    """DROP ships train and dev in one zip. A split that no prediction refers to is not part of the run."""
    readings = [replace(reading, pairs=list(reading.pairs)) for reading in readings]
    used = [reading for reading in readings if matching_key(_questions(reading.pairs), predictions, True)]
    for reading in readings if used else []:
        if all(reading is not other for other in used):
            log.note(f"{reading.file} was left out: no prediction is for a question in it.")
    return used or readings


def _benchmark(reading: Reading, context: Context) -> Benchmark:
    rule = context.options.rule or reading.rule
    if rule is None:
        rule = "drop"
        context.log.note(f"{reading.file} names no benchmark, so DROP's rule scores it. Choose with --rule.")
    benchmark = BENCHMARKS[rule]
    if benchmark.answers != reading.answers:
        fitting = [name for name, other in BENCHMARKS.items() if other.answers == reading.answers]
        raise InputError(
            f"The rule {rule} cannot score {reading.file}, whose answers are of the kind {reading.answers!r}. "
            f"Leave out --rule, or give {' or '.join(fitting)}."
        )
    return benchmark


def _nothing_in(file: str, what: str, log: Log) -> InputError:
    reasons = [problem.message for problem in log.found.values() if problem.kind.startswith("malformed")]
    return InputError(f"{file} holds no {what} that can be read. {' '.join(reasons[:1])}".strip())
