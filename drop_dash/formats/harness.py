"""lm-evaluation-harness output as one run: its tasks, their prompt variants and their filters."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from drop_dash.files import limits
from drop_dash.files.json_files import parse
from drop_dash.files.sheet import Sheet
from drop_dash.files.sources import Source
from drop_dash.formats.harness_rows import Sample, read_samples
from drop_dash.formats.reading import Context, Entry, Reader, Reading
from drop_dash.model.problems import BadRow, Check, InputError, Log, Place, listed, quoted
from drop_dash.model.settings import Choice

UNEVEN = Check(
    "uneven_prompts",
    "Questions missing under some prompt",
    "A prompt's file lacks them, so they score 0 for that prompt.",
)
NO_LOG = Check("missing_prompt_log", "Tasks that lack a prompt's log", "That prompt was left out for every task.")
_RESULTS = re.compile(r"results(_[\dT.:-]+)?\.json(\.gz)?", re.IGNORECASE)
_SAMPLES = re.compile(r"samples_(?P<task>.+?)(_(?P<time>\d{4}-\d\d-\d\dT[\d.:-]+\d))?")
_VARIANT = re.compile(r"(?P<task>.*?[^\d_])_?(?P<prompt>\d{1,2})")
_Task = dict[str, list[Sample]]  # by prompt


class _LogFile(NamedTuple):
    sheet: Sheet
    model: str
    task: str
    time: str


def is_log(sheet: Sheet) -> bool:
    return "filtered_resps" in sheet.columns and "doc" in sheet.columns


def is_results_file(name: str) -> bool:
    return _RESULTS.fullmatch(PurePosixPath(name).name) is not None


def _claim(sheets: Sequence[Sheet], context: Context) -> list[list[Sheet]]:
    """The logs of each folder, with the results files beside them."""
    folders: defaultdict[PurePosixPath, list[Sheet]] = defaultdict(list)
    for sheet in sheets:
        if is_results_file(sheet.name) or is_log(sheet):
            folders[PurePosixPath(sheet.name).parent].append(sheet)
    return [group for group in folders.values() if not all(is_results_file(sheet.name) for sheet in group)]


def _read(claimed: Sequence[Sheet], context: Context) -> list[Reading]:
    sheets, log = [sheet for sheet in claimed if not is_results_file(sheet.name)], Log()
    results = [sheet.source for sheet in claimed if sheet not in sheets and sheet.source]
    if len(claimed) == 1 and (source := sheets[0].source) and source.scratch is None:
        results = [Source(path.name, path) for path in source.path.parent.glob("results*.json")]
    summaries = [summary for source in results if (summary := _summary(source))]
    files = _latest([_describe(sheet, summaries) for sheet in sheets], log)
    choices: dict[str, Choice] = {}
    samples = {file.task: _read_one_filter(file.sheet, context, choices) for file in files}
    rules = {sample.rule for found in samples.values() for sample in found}
    if len(rules) > 1:
        raise InputError(
            f"The logs {listed([file.sheet.name for file in files])} mix tasks of the rules "
            f"{' and '.join(sorted(rules))}, which share no score. Name one file."
        )
    tasks = _group_variants({task: found for task, found in samples.items() if found})
    prompts = _shared_prompts(tasks, sheets[0].name, log)
    prompt = _choose("prompt", context.settings.prompt, prompts, sheets[0].name, log, choices)
    pairs = [
        pair for name, task in tasks.items() for pair in _pairs(name, task, [prompt, *prompts], len(tasks) > 1, log)
    ]
    models = {name for summary in summaries if (name := _model_name(summary))}
    model = models.pop() if len(models) == 1 else files[0].model
    rule = next(iter(rules), "choice")
    for sheet in sheets:
        log.include(sheet.log)
    reading = Reading(
        sheets[0].name,
        pairs,
        log,
        has_gold=True,
        has_predictions=True,
        has_ids=all(prediction and prediction.lookup.id for _, prediction in pairs),
        answers="choice" if rule == "choice" else "text",
        rule=rule,
        available_settings=choices,
        name=f"{model} · {files[0].task}" if model and len(files) == 1 else model or None,
        model=model or None,
        system=model or str(PurePosixPath(sheets[0].name).parent),
    )
    return [reading]


def _summary(source: Source) -> dict[str, Any] | None:
    try:
        summary = parse(source.start(16 * limits.MB))
    except (BadRow, OSError):
        return None  # it only lends names
    return summary if isinstance(summary, dict) and isinstance(summary.get("results"), dict) else None


def _model_name(summary: dict[str, Any]) -> str | None:
    config = summary.get("config")
    arguments = str(config.get("model_args")) if isinstance(config, dict) else ""
    found = re.search(r"\b(?:pretrained|model)(?:=|': ')([^,']+)", arguments)
    return str(summary.get("model_name") or (found[1] if found else "")) or None


def _describe(sheet: Sheet, summaries: list[dict[str, Any]]) -> _LogFile:
    stem = re.sub(r"(\.(jsonl?|gz|bz2|xz))+$", "", PurePosixPath(sheet.name).name, flags=re.IGNORECASE)
    if match := _SAMPLES.fullmatch(stem):
        return _LogFile(sheet, "", match["task"], match["time"] or "")
    # Up to 0.4.2 the name is the model's arguments, then the task.
    tasks = [task for summary in summaries for task in summary["results"] if stem.endswith(f"_{task}")]
    task = max(tasks, key=len) if tasks else stem.rpartition("__")[2].partition("_")[2] if "__" in stem else stem
    arguments = stem.removesuffix(task).rstrip("_")
    return _LogFile(sheet, arguments.removeprefix("pretrained__").split(",")[0].replace("__", "/"), task, "")


def _latest(files: list[_LogFile], log: Log) -> list[_LogFile]:
    models = {(PurePosixPath(file.sheet.name).parent, file.model) for file in files}
    if len(models) > 1 or max(Counter((file.task, file.time) for file in files).values()) > 1:
        names = sorted({model or str(folder) for folder, model in models})
        raise InputError(f"These logs are of more than one run: {listed(names, 6)}. Name one model's folder or file.")
    latest = {file.task: file for file in sorted(files, key=lambda file: (file.task, file.time))}
    for file in files:
        if latest[file.task] is not file:
            log.note(f"{file.sheet.name} was left out: there is a later log of the same task.")
    return list(latest.values())


def _choose(
    option: str,
    wanted: str | None,
    offered: list[str],
    file: str,
    log: Log,
    choices: dict[str, Choice],
) -> str:
    if wanted and offered and wanted not in offered:
        raise InputError(f"{file} has no {option} {quoted(wanted)}. It has {listed(offered, 10)}.")
    taken = wanted or next(iter(offered), "")
    if len(offered) > 1:
        choices[option] = Choice(taken, offered)
        log.note(
            f"Scores are for {option} {quoted(taken)}, one of {listed(offered, 10)}. "
            f"Choose another in the sidebar or with --{option}."
        )
    return taken


def _read_one_filter(sheet: Sheet, context: Context, choices: dict[str, Choice]) -> list[Sample]:
    rows = list(sheet.rows())
    # Before 0.4.7 rows do not name their filter: the whole task is simply logged again.
    seen: Counter[str] = Counter()
    names = []
    for row in rows:
        seen[doc_id := str(row.values.get("doc_id"))] += 1
        names.append(str(row.values.get("filter") or seen[doc_id]))
    counts = Counter(names)
    if min(counts.values()) * 2 <= max(counts.values()) and not any("filter" in row.values for row in rows):
        return read_samples(rows, context, sheet.log)  # a few repeated rows, not a second filter
    wanted = context.settings.filter if len(counts) > 1 else None
    taken = _choose("filter", wanted, list(counts), sheet.name, sheet.log, choices)
    return read_samples([row for row, name in zip(rows, names, strict=True) if name == taken], context, sheet.log)


def _group_variants(samples: dict[str, list[Sample]]) -> dict[str, _Task]:
    """task_0 and task_1 are prompts of one task if they ask the same questions, else tasks of their own."""
    groups: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for name in samples:
        match = _VARIANT.fullmatch(name)
        groups[match["task"] if match else name][match["prompt"] if match else ""] = name

    def is_varied(names: dict[str, str]) -> bool:
        asked = [{(sample.question.id, _asks(sample)) for sample in samples[name]} for name in names.values()]
        return len(names) > 1 and "" not in names and len(set.intersection(*asked)) * 2 > min(map(len, asked))

    varied = {stem for stem, names in groups.items() if is_varied(names)}
    prompts = {prompt for stem in varied for prompt in groups[stem]}
    tasks: dict[str, _Task] = {}
    for stem, names in groups.items():
        # Beside tasks with variants, a lone task_1 is one whose other logs are missing.
        if stem in varied or (len(names) == 1 and names.keys() <= prompts):
            tasks[stem] = {prompt: samples[name] for prompt, name in names.items()}
        else:
            tasks |= {name: {"": samples[name]} for name in names.values()}
    return tasks


def _shared_prompts(tasks: dict[str, _Task], file: str, log: Log) -> list[str]:
    """Only prompts that every task has: a score must not mix one task's prompt with another's."""
    varied = {name: set(task) for name, task in tasks.items() if "" not in task}
    every: set[str] = set().union(*varied.values())
    shared = every.intersection(*varied.values())
    lacking = [f"{name} lacks prompt {', '.join(sorted(every - has))}" for name, has in varied.items() if every - has]
    if every and not shared:
        raise InputError(f"The tasks beside {file} share no prompt: {'; '.join(lacking)}. Name one file.")
    for detail in lacking:
        log.report(
            NO_LOG, Place(str(PurePosixPath(file).parent)), f"{detail}; all were read under {', '.join(sorted(shared))}"
        )
    return sorted(shared, key=int)


def _asks(sample: Sample) -> object:
    """A task whose documents have no question field is known only by its prompts, which differ."""
    question = sample.question
    return tuple(sorted(question.options)) if question.text == sample.prediction.generation.prompt else question.text


def _pairs(name: str, task: _Task, prompts: list[str], is_one_of_many: bool, log: Log) -> list[Entry]:
    """`prompts` starts with the one to score."""
    shown = task.get("") or task[prompts[0]]
    by_id = {} if "" in task else {prompt: {s.question.id: s for s in task[prompt]} for prompt in prompts}
    if by_id and len(every := set().union(*by_id.values())) > len(by_id[prompts[0]]):
        raise InputError(
            f"{shown[0].question.place.file} has {len(shown):,} of the {len(every):,} questions that the task's other "
            "prompts have. Choose a complete one with --prompt, or name this file alone."
        )
    subject = re.fullmatch(r"(?:benczechmark_)?umimeto_([a-z]+).*", name)
    for question, prediction, _, _ in shown:
        if len(by_id) > 1:
            found = {prompt: samples.get(question.id) for prompt, samples in by_id.items()}
            # A copy, so that the prediction does not hold itself and can be freed without a collection.
            prediction.variants = {key: (s.question, replace(s.prediction)) if s else None for key, s in found.items()}
            if None in found.values():
                log.report(UNEVEN, question.place, f"doc_id {question.id}")
        if is_one_of_many:
            question.extras["task"] = name
        if subject:
            question.extras["subject"] = subject[1]
        question.id = prediction.lookup.id or (f"{name}/{question.id}" if is_one_of_many else question.id)
    return [(sample.question, sample.prediction) for sample in shown]


HARNESS_LOGS = Reader(_claim, _read)
