"""The open runs. Those opened by path are shared by every tab; an upload belongs to its visitor alone."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from drop_dash.files.sources import Source, files_in, source_at
from drop_dash.model.problems import InputError
from drop_dash.model.run import ScoredRun
from drop_dash.model.settings import Settings
from drop_dash.pipeline.load import load_runs

Progress = Callable[[str, float], None]


@dataclass(eq=False)
class OpenRun:
    source: Source
    gold: Source | None
    run: ScoredRun
    stamp: object
    _other: ScoredRun | None = None
    _lock: threading.Lock = field(default_factory=threading.Lock)

    @property
    def has_changed(self) -> bool:
        return _stamp(self.source, self.gold) != self.stamp

    def read_with(self, options: Settings, progress: Progress) -> ScoredRun:
        """The run under another prompt, filter or way with offsets. Only the latest such is kept."""
        if options == self.run.settings:
            return self.run
        with self._lock:
            if self._other is None or self._other.settings != options:
                self._other = _again(self, options, progress)
            return self._other


class RunStore:
    def __init__(self) -> None:
        self.runs: list[OpenRun] = []
        self.lock = threading.RLock()

    def open(self, source: Source, gold: Source | None, options: Settings, progress: Progress) -> list[OpenRun]:
        """A path that holds several runs opens as several. One that is already open is not read again."""
        with self.lock:
            for known in self.runs:
                if (known.source.path, known.gold, known.run.settings) == (source.path, gold, options):
                    return [self.reload(known, progress) if known.has_changed else known]
            stamp = _stamp(source, gold)
            opened = [OpenRun(source, gold, run, stamp) for run in _load(source, gold, options, progress)]
            self.runs = [*self.runs, *opened]
            return opened

    def reload(self, old: OpenRun, progress: Progress) -> OpenRun:
        with self.lock:
            stamp = _stamp(old.source, old.gold)
            new = replace(old, run=_again(old, old.run.settings, progress), stamp=stamp, _other=None)
            self.runs = [new if known is old else known for known in self.runs]
            return new

    def close(self, closed: OpenRun) -> None:
        self.runs = [known for known in self.runs if known is not closed]


def _load(source: Source, gold: Source | None, options: Settings, progress: Progress) -> list[ScoredRun]:
    progress(source.name, 0.0)
    return load_runs(source, gold, options, lambda share: progress(source.name, share))


def _again(old: OpenRun, options: Settings, progress: Progress) -> ScoredRun:
    runs = _load(old.source, old.gold, options, progress)
    return next((run for run in runs if run.origin == old.run.origin), runs[0])


def _stamp(*sources: Source | None) -> object:
    try:
        paths = [source.path for source in sources if source]
        stats = [file.stat() for path in paths for file in (files_in(path) if path.is_dir() else [path])]
    except (OSError, InputError):
        return None
    return [(stat.st_size, stat.st_mtime_ns) for stat in stats]


def labelled(runs: Sequence[OpenRun]) -> dict[str, OpenRun]:
    """By name; then by folder and name, or with a number, where names repeat."""
    names = [found.run.name for found in runs]
    by_label: dict[str, OpenRun] = {}
    for found, name in zip(runs, names, strict=True):
        if names.count(name) > 1 and found.source.scratch is None:
            folder = found.source.path if found.source.path.is_dir() else found.source.path.parent
            name = f"{folder.parent.name}/{folder.name} · {name}"
        label, number = name, 1
        while label in by_label:
            label = f"{name} #{(number := number + 1)}"
        by_label[label] = found
    return by_label


# By title: the gold file, if there is one, and the runs.
SAMPLES: dict[str, tuple[str | None, tuple[str, ...]]] = {
    "DROP": ("drop/gold.json", ("drop/baseline.jsonl", "drop/improved.jsonl")),
    "TyDi QA - WANA": (None, ("wana/baseline.jsonl", "wana/improved.jsonl")),
    "Klokan": (None, ("klokan/baseline", "klokan/improved")),
    "Umimeto": (None, ("umimeto/baseline", "umimeto/improved")),
}
SHARED = RunStore()
_SAMPLES = RunStore()


def sample_runs(folder: Path, title: str, progress: Progress) -> list[OpenRun]:
    gold, runs = SAMPLES[title]
    gold_source = source_at(folder / gold) if gold else None
    return [
        found for run in runs for found in _SAMPLES.open(source_at(folder / run), gold_source, Settings(), progress)
    ]
