"""Reads one path, be it a file, a folder or an archive, with whichever reader fits each file."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate

import pandas as pd

from drop_dash.files.limits import MB
from drop_dash.files.opening import open_sheet
from drop_dash.files.sheet import Sheet
from drop_dash.files.sources import Source, unpack
from drop_dash.formats.documents import as_rows
from drop_dash.formats.harness import is_log, is_results_file, read_logs
from drop_dash.formats.reading import Context, Layout, Pair, Reading
from drop_dash.formats.table import read_table
from drop_dash.model.problems import Check, InputError, Log, Place, SeveralRuns, listed
from drop_dash.model.settings import Settings
from drop_dash.rules import BENCHMARKS

SKIPPED = Check("skipped_file", "Files left out", "They could not be read; the others were scored.")
_PREVIEW_BYTES = 64 * MB
Progress = Callable[[float], None]


def read_path(source: Source, context: Context, progress: Progress | None) -> list[Reading]:
    """A reading for each file. Harness logs make one together, as their files belong together."""
    files = unpack(source)
    sizes = [0, *accumulate(file.size for file in files)]
    results = [file for file in files if is_results_file(file.name)]
    readings, logs, failures = [], [], []
    for index, file in enumerate(files):
        try:
            sheet = open_sheet(file, context.options, context.log)
            if file in results and "results" in (sheet.document or {}) and len(files) > 1:
                continue
            if sheet.document is not None and not _layout_of(sheet, context):
                sheet = as_rows(sheet, context)
            if progress:
                sheet.on_progress = partial(_overall, progress, sizes, index)
            if is_log(sheet):
                logs.append(sheet)
            else:
                layout = _layout_of(sheet, context)
                readings.append(layout.read(sheet, context) if layout else read_table(sheet, context))
        except InputError as error:
            failures.append((file, error))
    if logs and readings:
        folders = {log.source.path.parent for log in logs}
        others = [file.path for file in files if file.name in {reading.file for reading in readings}]
        inner = [log.source.path for log in logs] if source.path in folders else sorted(folders)
        raise SeveralRuns(
            f"{source.name} holds harness logs and also {listed([reading.file for reading in readings])}. "
            "Name one model's folder, or one file.",
            inner + others,
        )
    if logs:
        if files == [source]:
            beside = source.path.parent.glob("results*.json") if source.scratch is None else ()
            results = [Source(path.name, path) for path in beside]
        readings = [read_logs(logs, results, context)]
    if not readings:
        raise failures[0][1] if failures else InputError(f"{source.name} holds results but no --log_samples.")
    for file, failure in failures:
        context.log.report(SKIPPED, Place(file.name), str(failure))
    return readings


def preview(source: Source, encoding: str | None) -> pd.DataFrame | None:
    """The first rows as text, if the file is a table. None also if it cannot be read: opening it says why."""
    context = Context(Settings(encoding=encoding), Log(), "alone")
    try:
        if source.path.is_dir() or (source.size > _PREVIEW_BYTES and source.start(2) != b'{"'):
            return None
        sheet = open_sheet(unpack(source)[0], context.options, context.log)
        if sheet.document is not None or not sheet.head or is_log(sheet):
            return None
    except (InputError, OSError):
        return None
    rows = [[str(row.values.get(name, ""))[:70] for name in sheet.columns] for row in sheet.head[:3]]
    return pd.DataFrame(rows, columns=sheet.columns)


def _layout_of(sheet: Sheet, context: Context) -> Layout | None:
    layouts = (layout for benchmark in BENCHMARKS.values() for layout in benchmark.layouts)
    return next((layout for layout in layouts if layout.recognises(sheet, context)), None)


def _overall(progress: Progress, sizes: list[int], index: int, share: float) -> None:
    progress((sizes[index] + share * (sizes[index + 1] - sizes[index])) / sizes[-1])


def as_one(source: Source, readings: Sequence[Reading]) -> Reading:
    """Files that split one run between them, such as WANA's one a variety. Anything else is refused."""
    if len(readings) == 1:
        return readings[0]
    if len({(reading.rule, reading.answers, reading.has_gold, reading.has_ids) for reading in readings}) > 1:
        raise _several(source, readings, "are of different kinds")
    has_predictions = any(reading.has_predictions for reading in readings)
    return replace(readings[0], file=source.name, pairs=_chained(source, readings), has_predictions=has_predictions)


def _chained(source: Source, readings: Sequence[Reading]) -> Iterator[Pair]:
    earlier: set[object] = set()
    for reading in readings:
        keys: set[object] = set()
        for question, prediction in reading.pairs:
            if question:
                keys.add((question.id, question.content))
            elif prediction:
                keys.add(prediction.id or prediction.content)
            yield question, prediction
        if len(keys & earlier) * 2 > min(len(keys), len(earlier)):
            raise _several(source, readings, "cover the same questions, so they are separate runs")
        earlier |= keys


def _several(source: Source, readings: Sequence[Reading], reason: str) -> SeveralRuns:
    names = [reading.file for reading in readings]
    return SeveralRuns(
        f"The files in {source.name} ({listed(names, 4)}) {reason}. Name one of them.",
        [source.path / name.removeprefix(f"{source.name}/") for name in names],
    )
