"""From the tasks of one model, as any framework logged them, to a run for each repeat."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import PurePosixPath

from drop_dash.formats.logs.scores import JUDGED, share_metrics
from drop_dash.formats.reading import Context, Reading
from drop_dash.model.problems import Check, InputError, Log, Place, listed, quoted
from drop_dash.model.records import Prediction, Question
from drop_dash.model.rule import RuleHints

UNSCORED = Check(
    "unscored_question", "Questions that the log did not score", "They were left out, as in the framework's figure."
)
UNSCORED_TASK = Check("unscored_task", "Tasks without a score for each question", "They were left out.")
LATER_LOG = "was left out: there is a later log of the same task."
_BENCHMARKS = {"klokan": "KlokanQA", "umimeto": "UmimetoQA"}
Answered = tuple[Question, Prediction]


@dataclass
class Task:
    name: str
    file: str
    log: Log
    repeats: dict[str | None, list[Answered]]  # the one key is None where there are no repeats
    rule: str = "logged"
    has_ids: bool = False  # its ids are the data set's own, and not positions
    metrics: list[str] = field(default_factory=list)

    @property
    def pairs(self) -> list[Answered]:
        return [pair for pairs in self.repeats.values() for pair in pairs]

    @property
    def predictions(self) -> list[Prediction]:
        """Under every prompt. The scored prompt's variant shares its scores with the prediction."""
        shown = [prediction for _, prediction in self.pairs]
        variants = (variant[1] for found in shown for variant in (found.variants or {}).values() if variant)
        return list({id(found.stored): found for found in (*variants, *shown)}.values())


def wanted_tasks(names: Collection[str], context: Context, file: str) -> set[str]:
    """--task takes a name, a pattern, or the start of names: mmlu for mmlu_anatomy."""
    if not context.settings.tasks or context.role == "gold":
        return set(names)
    wanted: set[str] = set()
    for given in context.settings.tasks:
        for pattern in [given] if given in names else map(str.strip, given.split(",")):
            family = re.compile(rf"{re.escape(pattern)}([_:|].*|\d+)")
            found = {name for name in names if name == pattern or fnmatchcase(name, pattern)}
            if not (found := found or set(filter(family.fullmatch, names))):
                raise InputError(
                    f"The logs in {PurePosixPath(file).parts[0]} have no task {quoted(pattern)}. "
                    f"Give --task one of {listed(sorted(set(names)), 20)}."
                )
            wanted |= found
    return wanted


def note_models_left_out(models: Iterable[str | None], kept: Iterable[str | None], readings: Sequence[Reading]) -> None:
    lacking = sorted(filter(None, set(models).difference(kept)))
    for reading in readings if lacking else ():
        reading.log.note(f"These models have no log of the chosen tasks, and were left out: {listed(lacking, 8)}.")


def as_readings(tasks: Sequence[Task], context: Context, model: str | None, log: Log | None = None) -> list[Reading]:
    """`log` holds what was found about the run as a whole."""
    log = log or Log()
    filled = [task for task in tasks if task.pairs] or [tasks[0]]
    if len({tuple(task.repeats) for task in filled}) > 1:  # unlike numbers of repeats cannot be pooled
        apart = [(task, found) for task in filled for found in as_readings([task], context, model, log)]
        for task, found in apart:
            found.system = f"{found.system} · {task.name}"
        return [found for _, found in apart]
    own_rule = filled[0].rule if len({task.rule for task in filled}) == 1 else "logged"
    is_rescored = context.role != "alone" or (context.settings.rule or own_rule) != own_rule
    metrics: tuple[str, ...] = ()
    if context.role != "gold" and filled[0].pairs and (own_rule == "logged" or is_rescored):
        filled, metrics = _with_scores(filled, context, own_rule, log)
    if metrics and is_rescored and context.settings.rule != "logged":
        log.note(
            'The score "As logged" is the framework\'s own figure, by its own scorer and golds. The other scores are '
            "the official rule's for the same answers, and can differ."
        )
    for task in tasks:
        log.include(task.log)
    if len(filled) > 1:
        _pool(filled, log)
    kinds = {bool(question.options) for task in filled for question, _ in task.pairs}
    if len(kinds) > 1 and context.role == "alone" and context.settings.rule not in (None, "logged"):
        raise InputError(
            f"The logs beside {filled[0].file} mix questions with and without options, which only the rule logged "
            "scores together. Leave out --rule, or pick tasks with --task."
        )
    benchmark, readings = _benchmark(filled), []
    rule: str | None = own_rule
    if context.role == "gold" and own_rule == "logged":  # its scores are of its own answers, not of the run's
        rule = "choice" if kinds == {True} else None
    for repeat in filled[0].repeats:
        reading = Reading(
            filled[0].file,
            [pair for task in filled for pair in task.repeats[repeat]],
            Log(),
            has_gold=True,
            has_predictions=True,
            has_ids=all(task.has_ids for task in filled),
            answers="choice" if kinds == {True} else "text",
            rule=rule,
            hints=RuleHints(logged_metrics=metrics, benchmark=benchmark),
            benchmark=benchmark or (filled[0].name if own_rule == "logged" and len(filled) == 1 else None),
            name=f"{model} · {filled[0].name}" if model and len(filled) == 1 else model,
            model=model,
            system=model or str(PurePosixPath(filled[0].file).parent),
            repeat=repeat,
        )
        reading.log.include(log)
        readings.append(reading)
    return readings


def _with_scores(tasks: list[Task], context: Context, own_rule: str, log: Log) -> tuple[list[Task], tuple[str, ...]]:
    """The tasks that can be scored, and the logged metrics that they share."""
    for task in tasks:
        task.metrics = _metrics_of(task)
    scored = [task for task in tasks if task.metrics]
    needs_scores = (context.settings.rule or (own_rule if context.role == "alone" else "")) == "logged"
    if needs_scores and not scored:
        raise InputError(
            f"{tasks[0].file} logs no score from 0 to 1 for each question. To score its answers against its targets, "
            "give --rule squad, drop or choice; to score them against other golds, give --gold."
        )
    if not needs_scores and len(scored) < len(tasks):
        return tasks, ()
    for task in tasks:
        if not task.metrics:
            log.report(UNSCORED_TASK, Place(task.file), quoted(task.name))
        elif needs_scores:
            _leave_out_unscored(task)
            _mark_judged(task)
    headlines = list(dict.fromkeys(task.metrics[0] for task in scored))
    if len(headlines) == 1:
        return scored, tuple(name for name in scored[0].metrics if all(name in task.metrics for task in scored))
    for task in scored:
        for stored in (found.stored for found in task.predictions if task.metrics[0] in found.stored):
            stored["score"] = stored[task.metrics[0]]
    each = (f"{name} for {listed([task.name for task in scored if task.metrics[0] == name])}" for name in headlines)
    log.note(f"The tasks log different metrics, so a question's score is its task's main one: {'; '.join(each)}.")
    return scored, ("score",)


def _metrics_of(task: Task) -> list[str]:
    predictions = task.predictions
    if all(question.options for question, _ in task.pairs):
        for found in predictions:  # an exact match among options is accuracy
            if "em" in found.stored and "acc" not in found.stored:
                renamed = {"acc" if name == "em" else name: score for name, score in found.stored.items()}
                found.stored.clear()
                found.stored.update(renamed)
    return share_metrics(predictions, task.log)


def _leave_out_unscored(task: Task) -> None:
    headline = task.metrics[0]
    for question, found in task.pairs:
        if headline not in found.stored:
            task.log.report(UNSCORED, found.place, quoted(question.id))
        for name, variant in (variants := found.variants or {}).items():
            variants[name] = variant if variant and headline in variant[1].stored else None
    for pairs in task.repeats.values():
        pairs[:] = [pair for pair in pairs if headline in pair[1].stored]


def _mark_judged(task: Task) -> None:
    for question, found in task.pairs:
        if not question.options and found.stored[task.metrics[0]] == 1:
            answer = found.text.casefold()
            if all(gold.is_blank or gold.spans[0].casefold() not in answer for gold in question.golds):
                found.stored[JUDGED] = 1


def _pool(tasks: Sequence[Task], log: Log) -> None:
    for task in tasks:
        for question, _ in task.pairs:
            question.extras["task"] = task.name
            question.id = question.id if task.has_ids else f"{task.name}/{question.id}"
    log.note(f"The headline pools the questions of {len(tasks):,} tasks. To score some, name them on opening (--task).")


def _benchmark(tasks: Sequence[Task]) -> str | None:
    known = (title for name, title in _BENCHMARKS.items() if all(name in task.name.lower() for task in tasks))
    return next(known, "DROP" if [task.name for task in tasks] == ["drop"] else None)


def by_model(found: Sequence[tuple[str | None, Task]], context: Context) -> list[Reading]:
    """The runs of each model. `found` is in order of time, as the latest log of a task counts."""
    wanted = wanted_tasks([task.name for _, task in found], context, found[0][1].file)
    models: dict[str | None, dict[str, Task]] = {}
    for model, task in found:
        if task.name in wanted:
            if earlier := models.setdefault(model, {}).get(task.name):
                task.log.notes += [note for note in earlier.log.notes if note.endswith(LATER_LOG)]
                task.log.note(f"{earlier.file} {LATER_LOG}")
            models[model][task.name] = task
    readings = [run for model, tasks in models.items() for run in as_readings(list(tasks.values()), context, model)]
    note_models_left_out([model for model, _ in found], models, readings)
    return readings
