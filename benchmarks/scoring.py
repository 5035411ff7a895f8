"""`drop-dash score` beside a bare parse of the same files, and the analyses of a loaded run."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import drop_dash
from drop_dash.report.findings import search_slices

# The baseline keeps DROP's records, as any scorer must to join them, and streams WANA's. Both it and
# the command are timed as whole processes.
_PARSE = {
    "drop": "gold = json.load(open(sys.argv[1], encoding='utf-8'))\n"
    "run = [json.loads(line) for line in open(sys.argv[2], encoding='utf-8')]",
    "wana": "for line in open(sys.argv[1], encoding='utf-8'): json.loads(line)",
}


def _process(command: list[str]) -> tuple[float, float]:
    """Seconds, and peak megabytes as Linux reports them."""
    start = time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise SystemExit(f"This failed: {' '.join(command)}")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def score(family: str, files: list[Path], repeats: int) -> str:
    paths = list(map(str, files))
    ours = [str(Path(sys.executable).with_name("drop-dash")), "score", *["--gold"] * (len(files) > 1), *paths]
    bare = [sys.executable, "-c", f"import json, sys\n{_PARSE[family]}", *paths]
    rounds = [(_process(bare)[0], *_process(ours)) for _ in range(repeats)]  # in turns, so that drift hits both
    parse, seconds, megabytes = map(median, zip(*rounds, strict=True))
    return f"{seconds:.1f} s, {seconds / parse:.2f}× the bare parse ({parse:.1f} s); {megabytes:.0f} MB"


def _seconds(work: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return median(times)


def analyses(folder: Path, repeats: int) -> dict[str, str]:
    start = time.perf_counter()
    a, b = (drop_dash.load(folder / name, gold=folder / "gold.json") for name in ("run_a.jsonl", "run_b.jsonl"))
    load = (time.perf_counter() - start) / 2

    def compare_afresh() -> object:
        for run in (a, b):
            vars(run).pop("fingerprints", None)
        return drop_dash.compare(a, b).dimensions

    times = {
        "Compare": _seconds(compare_afresh, repeats),
        "Slice search": _seconds(lambda: search_slices(a, a.frame), repeats),
    }
    return {name: f"{seconds:.2f} s, {seconds / load:.2f}× loading one run" for name, seconds in times.items()}
