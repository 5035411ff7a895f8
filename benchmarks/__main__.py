"""Measures speed and memory, each as a median beside its baseline. Run with `python -m benchmarks` on Linux."""

import argparse
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks import browsing, inputs, scoring
from tests.browser.driver import CHROMIUM, QUIET


def _row(work: str, result: str) -> None:
    print(f"| {work} | {result} |", flush=True)


def _drop_arguments(folder: Path) -> list[object]:
    return ["--gold", folder / "gold.json", folder / "run_a.jsonl"]


def measure_scoring(drop: list[Path], wana: list[Path], repeats: int) -> None:
    for folder in drop:
        _row(f"score {folder.name}", scoring.score("drop", [folder / "gold.json", folder / "run_a.jsonl"], repeats))
    for file in wana:
        _row(f"score {file.name}, {file.stat().st_size >> 20:,} MB", scoring.score("wana", [file], repeats))
    for work, result in scoring.analyses(drop[-1], repeats).items():
        _row(f"{work}, {drop[-1].name}", result)


def measure_browsing(drop: list[Path], long_articles: Path, repeats: int) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        cases = {folder.name: _drop_arguments(folder) for folder in drop} | {"50K-character articles": [long_articles]}
        with browsing.baselines(browser) as baselines:
            for name, arguments in cases.items():
                for work, result in browsing.interactions(browser, arguments, baselines, repeats):
                    _row(f"{work}, {name}", result)
        _row(f"Memory, {drop[-1].name}", browsing.memory(browser, _drop_arguments(drop[-1])))


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("--drop", type=Path, nargs="+", help="folders with gold.json, run_a.jsonl and run_b.jsonl, the largest last")
    add("--wana", type=Path, nargs="+", help="WANA files with predictions")
    add("--questions", type=int, default=100_000, help="without files: DROP questions to grow; WANA gets a fifth")
    add("--repeats", type=int, default=5)
    add("--only", choices=["scoring", "browsing"])
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder, sizes = Path(name), (args.questions // 10, args.questions)
        drop = [path.resolve() for path in args.drop or []]
        drop = drop or [inputs.grow_drop(size, folder / f"drop-{size}") for size in sizes]
        print("| Work | Result |\n|---|---|")
        if args.only != "browsing":
            wana = args.wana or [inputs.grow_wana(size // 5, folder / f"wana-{size // 5}.jsonl") for size in sizes]
            measure_scoring(drop, wana, args.repeats)
        if args.only != "scoring":
            measure_browsing(drop, inputs.grow_wana(800, folder / "long.jsonl", 50_000), 2 * args.repeats)


if __name__ == "__main__":
    main()
