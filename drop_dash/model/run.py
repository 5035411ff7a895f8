"""A scored run."""

import math
from functools import cached_property
from typing import Any

import pandas as pd

from drop_dash.analysis.breakdown import answered, breakdown
from drop_dash.model.columns import SCORE_BAND, Dimension
from drop_dash.model.problems import Log, Problem
from drop_dash.model.rule import Benchmark
from drop_dash.model.settings import Settings
from drop_dash.model.version import VERSION
from drop_dash.model.views import Finding
from drop_dash.pipeline.frame import Scored, fingerprints
from drop_dash.stats.intervals import estimate


class Run:
    """Public: `name`, `rule`, `frame`, `scores`, `problems`, `notes`, `signature` and `to_dict()`."""

    def __init__(
        self,
        name: str,
        files: tuple[str, str | None],
        options: Settings,
        benchmark: Benchmark,
        scored: Scored,
        log: Log,
        has_ids: bool,
        choices: dict[str, tuple[str, list[str]]],
    ) -> None:
        self.name, self.options, self.benchmark = name, options, benchmark
        self.file, self.gold_file = files
        self.has_ids, self.choices = has_ids, choices
        self.frame, self.metrics, self.dimensions = scored.frame, scored.metrics, scored.dimensions
        self.questions, self.predictions = scored.questions, scored.predictions
        self.user_columns = scored.user_columns
        self.notes = log.notes
        self.checks = log.found

    def __repr__(self) -> str:
        return f"<Run {self.name!r}: {len(self.frame):,} questions, rule {self.rule}>"

    @property
    def rule(self) -> str:
        return self.benchmark.rule

    @property
    def problems(self) -> list[Problem]:
        return [problem for problem in self.checks.values() if problem.check.is_problem]

    @property
    def scores(self) -> dict[str, float]:
        """Every figure of the whole run, from 0 to 1."""
        return self.scores_of(self.frame)

    @property
    def signature(self) -> str:
        """What it takes to reproduce the scores."""
        return f"drop-dash {VERSION}, rule {self.rule}, {self.provenance}"

    @property
    def provenance(self) -> str:
        taken = [f"--{name} {value}" for name, (value, _) in self.choices.items() if not getattr(self.options, name)]
        gold = f"against {self.gold_file}" if self.gold_file else ""
        model = f"({self.name})" if not self.file.startswith(self.name) else ""
        return " ".join(filter(None, [self.file, model, gold, self.options.as_flags(), *taken]))

    @property
    def official_metrics(self) -> list[str]:
        return [metric for metric in self.metrics if not metric.startswith("lenient_")]

    @property
    def listed_dimensions(self) -> list[Dimension]:
        return [dimension for dimension in self.dimensions.values() if dimension is not SCORE_BAND]

    @cached_property
    def warnings(self) -> list[Finding]:
        return self.benchmark.warnings(self.frame) if self.metrics else []

    @cached_property
    def fingerprints(self) -> pd.DataFrame:
        return fingerprints(self.questions)

    def scores_of(self, frame: pd.DataFrame) -> dict[str, float]:
        if not self.metrics or frame.empty:
            return {}
        scores = {metric: float(frame[metric].mean()) for metric in self.metrics} | self.benchmark.figures(frame)
        return {name: float(score) for name, score in scores.items() if not math.isnan(score)}

    def question_table(self, frame: pd.DataFrame) -> pd.DataFrame:
        """The columns of `frame` that a person would export."""
        first = ["id", "passage_id", "question", "gold", "prediction", *self.metrics]
        names = dict.fromkeys([*first, *(dimension.name for dimension in self.listed_dimensions), *self.user_columns])
        return frame[[name for name in names if name in frame and self.frame[name].notna().any()]]

    def to_dict(self) -> dict[str, Any]:
        """What `drop-dash score --json` prints."""
        frame, metrics = self.frame, self.official_metrics
        predicted = answered(frame) if metrics else frame[:0]
        return {
            "name": self.name,
            "rule": self.rule,
            "questions": len(frame),
            "predicted": len(predicted),
            "passages": int(frame["passage_id"].nunique()),
            "scores": self.scores,
            "intervals": {metric: estimate(frame[metric], frame["cluster"]).interval for metric in metrics},
            "scores_on_predicted": {metric: float(predicted[metric].mean()) for metric in metrics},
            "by": {
                dimension.name: {
                    str(group): {
                        "n": int(row["n"]),
                        "scores": {metric: float(row[metric]) for metric in metrics},
                    }
                    for group, row in breakdown(frame, dimension.name, metrics).iterrows()
                }
                for dimension in self.listed_dimensions
            },
            "problems": [problem.to_dict() for problem in self.problems],
            "marked": [found.to_dict() for found in self.checks.values() if not found.check.is_problem],
            "warnings": [warning.sentence for warning in self.warnings],
            "notes": self.notes,
            "signature": self.signature,
        }
