"""Two runs on the same questions."""

import math
from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from drop_dash.analysis.pairing import pair_rows
from drop_dash.model.columns import Dimension
from drop_dash.model.problems import Check, InputError, Log, Place, quoted
from drop_dash.model.run import Run
from drop_dash.model.version import VERSION
from drop_dash.report.export import percent, points
from drop_dash.stats.intervals import Difference, difference

UNLIKE = Check("different_setting", "Settings that differ", "The difference may be theirs, not the models'.")
CHANGES = ("fixed", "broken", "partial gain", "partial loss", "both right", "both wrong")


def compare(a: Run, b: Run, metric: str | None = None) -> "Comparison":
    """Is B better than A? The metric defaults to `f1` or `acc`. Raises `InputError` if there is no answer."""
    return Comparison(a, b, metric)


class Comparison:
    """Public: `metric`, `frame`, `difference`, `interval`, `p_value`, `verdict`, `sentence`, `problems`,
    `signature` and `to_dict()`."""

    def __init__(self, a: Run, b: Run, metric: str | None) -> None:
        for run in (a, b):
            if not run.metrics:
                raise InputError(f"{run.file} holds no predictions, so there is nothing to compare.")
        log = Log()
        rows_a, rows_b = pair_rows(a, b, log)
        for option in a.choices.keys() & b.choices.keys():
            if (first := a.choices[option][0]) != (second := b.choices[option][0]):
                log.report(UNLIKE, Place(b.file), f"{option} {quoted(second)}, against {quoted(first)} in A")
        self.runs = a, b
        self.problems = list(log.found.values())
        self.metrics = [name for name in a.metrics if name in b.metrics]
        self.metric = metric or a.benchmark.headline
        if self.metric not in self.metrics:
            raise InputError(f"The runs share no metric {quoted(metric)}. They have: {', '.join(self.metrics)}.")
        self.frame = self._paired_frame(rows_a, rows_b)
        self.test = self.test_of(self.frame)

    def __repr__(self) -> str:
        return f"<Comparison: {self.sentence}>"

    def _paired_frame(self, rows_a: np.ndarray, rows_b: np.ndarray) -> pd.DataFrame:
        a, b = self.runs
        score_a, score_b = a.frame[self.metric].to_numpy()[rows_a], b.frame[self.metric].to_numpy()[rows_b]
        exact = a.benchmark.exact
        right_a, right_b = a.frame[exact].to_numpy()[rows_a] == 1, b.frame[exact].to_numpy()[rows_b] == 1
        gain = (score_b - score_a).round(12)
        change = np.select([right_a & right_b, right_b, right_a, gain > 0, gain < 0], [4, 0, 1, 2, 3], 5)
        # If only one run has the passages, its clusters hold for both, whichever is A.
        clusters = min(
            a.frame["cluster"].to_numpy()[rows_a],
            b.frame["cluster"].to_numpy()[rows_b],
            key=lambda c: len(pd.unique(c)),
        )
        return pd.DataFrame(
            {
                "id": a.frame["id"].array.take(rows_a),
                "a": score_a,
                "b": score_b,
                "difference": gain,
                "change": pd.Categorical.from_codes(change, pd.Index(CHANGES)),
                "cluster": clusters,
                "row_a": rows_a,
                "row_b": rows_b,
            }
        )

    def column(self, side: int, name: str, pairs: pd.DataFrame) -> pd.Series:
        """A column of run A (0) or B (1), aligned with `pairs`."""
        rows = pairs["row_b" if side else "row_a"].to_numpy()
        return pd.Series(self.runs[side].frame[name].array.take(rows), index=pairs.index)

    @cached_property
    def dimensions(self) -> list[Dimension]:
        """Those of the questions, on which both runs agree, so that a slice is the same questions in both."""
        a, b = self.runs
        shared = [found for name, found in a.dimensions.items() if name in b.dimensions and not found.from_answer]
        return [dimension for dimension in shared if self._agrees(dimension.name)]

    def _agrees(self, name: str) -> bool:
        first, second = (self.column(side, name, self.frame).cat for side in (0, 1))
        return bool((second.categories.get_indexer(first.categories)[first.codes] == second.codes).all())

    @staticmethod
    def test_of(pairs: pd.DataFrame, tests: int = 1) -> Difference:
        return difference(pairs["difference"], pairs["cluster"], tests)

    def groups_in(self, dimensions: Iterable[str]) -> int:
        """How many selections there were to choose from, which a test on one of them is corrected for."""
        return math.prod(self.column(0, name, self.frame).nunique() for name in set(dimensions))

    @property
    def difference(self) -> float:
        return self.test.mean

    @property
    def interval(self) -> tuple[float, float] | None:
        return self.test.interval

    @property
    def p_value(self) -> float | None:
        return self.test.p_value

    @property
    def verdict(self) -> str:
        return self.test.verdict

    @property
    def sentence(self) -> str:
        return self.sentence_for(self.test)

    def sentence_for(self, test: Difference) -> str:
        benchmark = self.runs[0].benchmark
        label, gap = benchmark.label(self.metric), f"{points(test.mean)} points"
        if test.verdict == "identical":
            return f"Identical: A and B have the same {label} on every question."
        if test.p_value is None:
            return (
                f"Not estimable: B minus A is {gap} of {label}, but from a single question or "
                f"{benchmark.passage_noun}, which gives no interval."
            )
        interval = "no interval, as all moved alike"
        if test.interval:
            interval = f"95% interval {points(test.interval[0])} to {points(test.interval[1])}"
        figures = f"B minus A is {gap} of {label} ({interval}, {show_p(test.p_value)})."
        if test.verdict != "undecided":
            return f"{test.verdict.upper()} is better: {figures}"
        reach = " These questions are too few to detect any difference."
        if test.detectable is None:
            reach = ""
        elif test.detectable < 1:
            reach = f" The smallest difference these questions can detect is about {percent(test.detectable)} points."
        return f"Cannot tell which is better: {figures}{reach}"

    @property
    def warnings(self) -> list[str]:
        """A verdict between damaged runs means little."""
        return [
            f"Run {side}: {' '.join(warning.sentence for warning in run.warnings)}"
            for side, run in zip("AB", self.runs, strict=True)
            if run.warnings
        ]

    @property
    def signature(self) -> str:
        a, b = self.runs
        return f"drop-dash {VERSION}, rule {a.rule}, metric {self.metric}, A: {a.provenance}, B: {b.provenance}"

    def to_dict(self) -> dict[str, Any]:
        """What `drop-dash compare --json` prints."""
        counts = self.frame["change"].value_counts()
        problems = [problem.to_dict() for problem in self.problems]
        for side, run in zip("ab", self.runs, strict=True):
            problems += [problem.to_dict() | {"run": side} for problem in run.problems]
        return {
            "rule": self.runs[0].rule,
            "metric": self.metric,
            "paired": len(self.frame),
            "clusters": self.test.clusters,
            "a": float(self.frame["a"].mean()),
            "b": float(self.frame["b"].mean()),
            "difference": self.difference,
            "interval": self.interval,
            "p_value": self.p_value,
            "detectable_difference": self.test.detectable,
            **{change.replace(" ", "_"): int(counts[change]) for change in CHANGES},
            "verdict": self.verdict,
            "sentence": self.sentence,
            "problems": problems,
            "warnings": self.warnings,
            "notes": list(dict.fromkeys(note for run in self.runs for note in run.notes)),
            "signature": self.signature,
        }


def show_p(p_value: float) -> str:
    return "p < 0.001" if p_value < 0.001 else f"p = {p_value:.3f}"
