"""Time and memory of whole processes, on Linux."""

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from statistics import median

_SECONDS_BETWEEN_LOOKS = 0.05


def _megabytes(process: int) -> float:
    """Of a process and all that it started. A page that several share counts once (Linux's PSS)."""
    with suppress(OSError):  # it has just ended
        folder = Path(f"/proc/{process}")
        lines = (folder / "smaps_rollup").read_text().splitlines()
        own = sum(int(line.split()[1]) for line in lines if line.startswith("Pss:")) / 1024
        children = [int(child) for path in folder.glob("task/*/children") for child in path.read_text().split()]
        return own + sum(map(_megabytes, children))
    return 0


def _peak_megabytes(command: list[str]) -> float:
    """Looking takes a share of the cores, so this run is not timed."""
    peak = 0.0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as child:
        while child.poll() is None:
            peak = max(peak, _megabytes(child.pid))
            time.sleep(_SECONDS_BETWEEN_LOOKS)
    return peak


def seconds_of(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def beside_parse(arguments: list[str], parse: str, paths: list[str], repeats: int) -> str:
    """`drop-dash` with these arguments, beside the script `parse` on the same files."""
    ours = [str(Path(sys.executable).with_name("drop-dash")), *arguments]
    bare = [sys.executable, "-c", f"import json, sys\n{parse}", *paths]
    rounds = [(seconds_of(bare), seconds_of(ours)) for _ in range(repeats)]  # in turns, so that drift hits both
    baseline, seconds = map(median, zip(*rounds, strict=True))
    megabytes = _peak_megabytes(ours)
    return f"{seconds:.1f} s, {seconds / baseline:.2f}× the bare parse ({baseline:.1f} s); {megabytes:.0f} MB"
