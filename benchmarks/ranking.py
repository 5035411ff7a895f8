"""`drop-dash rank` on many long runs, beside a bare parse. Run with `python -m benchmarks.ranking` on Linux."""

import argparse
import json
import subprocess
import sys
import tempfile
import time
import zipfile
from contextlib import suppress
from itertools import cycle
from pathlib import Path
from statistics import median

from tests.builders import SAMPLES

_PARSE = "import json, sys\nfor path in sys.argv[1:]: json.load(open(path, encoding='utf-8'))"
_QUESTIONS, _OUTPUT_CHARACTERS = 12_000, 1_000
_SECONDS_BETWEEN_LOOKS = 0.1


def _contents(path: Path) -> bytes:
    if path.suffix != ".zip":
        return path.read_bytes()
    with zipfile.ZipFile(path) as archive:
        return archive.read(max(archive.infolist(), key=lambda member: member.file_size))


def _grown(sample: str) -> bytes:
    rows = []
    lines = (SAMPLES / "reasoning" / sample).read_text(encoding="utf-8").splitlines()
    for number, row in zip(range(_QUESTIONS), cycle(map(json.loads, lines))):
        padding = f"Let me look at problem {number} once more. " * (_OUTPUT_CHARACTERS // 40)
        own = {"question": f"{number}. {row['question']}", "model_output": padding + row["model_output"]}
        rows.append(row | own | {"id": f"q{number}"})
    return json.dumps(rows).encode()


def _megabytes(process: int) -> float:
    """Of a process and all that it started. A page that several share counts once (Linux's PSS)."""
    with suppress(OSError):  # it has just ended
        folder = Path(f"/proc/{process}")
        lines = (folder / "smaps_rollup").read_text().splitlines()
        own = sum(int(line.split()[1]) for line in lines if line.startswith("Pss:")) / 1024
        children = [int(child) for path in folder.glob("task/*/children") for child in path.read_text().split()]
        return own + sum(map(_megabytes, children))
    return 0


def _measure(command: list[str]) -> tuple[float, float]:
    """Seconds, and peak megabytes."""
    start, peak = time.perf_counter(), 0.0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as child:
        while child.returncode is None:
            peak = max(peak, _megabytes(child.pid))
            with suppress(subprocess.TimeoutExpired):
                child.wait(_SECONDS_BETWEEN_LOOKS)
    if child.returncode:
        raise SystemExit(f"This failed: {' '.join(command)}")
    return time.perf_counter() - start, peak


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.ranking", description=__doc__)
    parser.add_argument(
        "files", type=Path, nargs="*", help="JSON runs to copy, or zips of them (default: grown samples)"
    )
    parser.add_argument("--runs", type=int, default=29)
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()
    originals = list(map(_contents, args.files)) or [_grown("baseline.jsonl"), _grown("improved.jsonl")]
    with tempfile.TemporaryDirectory() as folder:
        paths = [f"{folder}/model_{number}.json" for number in range(args.runs)]
        size = sum(Path(path).write_bytes(content) for path, content in zip(paths, cycle(originals)))
        ours, bare = (
            [str(Path(sys.executable).with_name("drop-dash")), "rank", *paths],
            [sys.executable, "-c", _PARSE, *paths],
        )
        rounds = [(_measure(bare)[0], *_measure(ours)) for _ in range(args.repeats)]  # in turns: drift hits both
    parse, seconds, megabytes = map(median, zip(*rounds, strict=True))
    result = f"{seconds:.1f} s, {seconds / parse:.2f}× the bare parse ({parse:.1f} s); {megabytes:.0f} MB"
    print(f"| Work | Result |\n|---|---|\n| rank {args.runs} runs, {size >> 20:,} MB | {result} |")


if __name__ == "__main__":
    main()
