"""The `drop-dash` command. Results go to standard output, all else to standard error."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import orjson

from drop_dash.analysis.comparison import PairedRuns
from drop_dash.api.arguments import command_parser, settings_from
from drop_dash.api.opening import load_system
from drop_dash.files.sources import source_at
from drop_dash.model.problems import InputError
from drop_dash.model.run import ScoredRun
from drop_dash.report import terminal
from drop_dash.report.export import one_line, questions_csv
from drop_dash.report.results import comparison_result, question_table, run_result


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    args = command_parser().parse_args(argv)
    try:
        return {"score": _score, "compare": _compare, "serve": _serve}[args.command](args)
    except InputError as error:
        _say(f"drop-dash: {one_line(str(error))}")
        return 2
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return 130


def _say(*lines: str) -> None:
    for line in lines:
        print(line, file=sys.stderr)


def _print_json(result: dict[str, Any]) -> None:
    sys.stdout.buffer.write(orjson.dumps(result, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE))


def _load(path: str, args: argparse.Namespace) -> ScoredRun:
    def show_progress(share: float) -> None:
        print(f"\rReading {share:4.0%}", end="", file=sys.stderr, flush=True)

    gold, is_watched = source_at(args.gold) if args.gold else None, sys.stderr.isatty()
    try:
        run = load_system(source_at(path), gold, settings_from(args), show_progress if is_watched else None)
    finally:
        if is_watched:
            print("\r\x1b[K", end="", file=sys.stderr)
    if not run.metrics:
        raise InputError(
            f"{run.origin.file} holds gold answers but no predictions. Give it as --gold beside a predictions file, "
            "name its prediction column with --map prediction=COLUMN, or browse it with `drop-dash serve`."
        )
    return run


def _score(args: argparse.Namespace) -> int:
    run = _load(args.run, args)
    if args.per_question:
        _write_questions(run, Path(args.per_question), [Path(path) for path in (args.run, args.gold) if path])
    _say(*terminal.remarks(run))
    if args.json:
        _print_json(run_result(run))
    else:
        print(terminal.run_report(run))
    return int(args.strict and bool(run.problems))


def _write_questions(run: ScoredRun, target: Path, inputs: list[Path]) -> None:
    try:
        for path in map(Path.expanduser, inputs):
            if target.exists() and (target.samefile(path) or target.resolve().is_relative_to(path.resolve())):
                raise InputError(f"--per-question would overwrite {target}, which is input. Name another file.")
        target.write_text(questions_csv(question_table(run, run.frame)), encoding="utf-8", newline="")
    except OSError as error:
        raise InputError(f"{target} cannot be written: {error.strerror}. Name another file.") from None


def _compare(args: argparse.Namespace) -> int:
    a, b = _load(args.run_a, args), _load(args.run_b, args)
    comparison = PairedRuns(a, b, args.metric)
    _say(*terminal.remarks(a, "A: "), *terminal.remarks(b, "B: "))
    _say(*(one_line(f"problem: {problem.message}") for problem in comparison.problems))
    if args.json:
        _print_json(comparison_result(comparison))
    else:
        print(terminal.comparison_report(comparison))
    return int(args.strict and bool(comparison.problems or a.problems or b.problems))


def _serve(args: argparse.Namespace) -> int:
    for path in filter(None, [args.gold, *args.runs]):
        source_at(path)  # a mistyped path is better refused here than in the browser
    package = Path(__file__).parents[1]
    script = next(path for path in (package / "_app/dashboard.py", package.parent / "dashboard.py") if path.exists())
    server = [f"--server.port={args.port}"] * bool(args.port) + ["--server.headless=true"] * args.no_browser
    reading = settings_from(args).as_arguments()
    reading += [f"--{name}={value}" for name in ("gold", "rule") if (value := getattr(args, name))]
    from streamlit.web.cli import main as streamlit

    streamlit(["run", str(script), *server, "--", *reading, *args.runs], prog_name="streamlit")
    return 0
