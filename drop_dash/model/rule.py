"""What a benchmark declares."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from drop_dash.formats.reading import AnswerForm, Layout
from drop_dash.model.columns import Dimension
from drop_dash.model.problems import Report
from drop_dash.model.records import Prediction, Question
from drop_dash.model.settings import Settings
from drop_dash.model.views import Detail, Finding, Matrix, Panel

Columns = dict[str, Any]


@dataclass(frozen=True)
class Benchmark:
    rule: str
    title: str
    answers: AnswerForm
    layouts: tuple[Layout, ...]

    # Scores of one question, by name and label. Names that start with "lenient_" are not official.
    metrics: dict[str, str]
    headline: str
    exact: str  # 1 means right
    # The first two are charted on Overview. Those that the data lacks are dropped.
    dimensions: tuple[Dimension, ...]

    # A question's own columns: `gold`, and its dimensions.
    describe: Callable[[Question, Report], Columns]
    # Its columns once answered: `prediction`, `cause`, the metrics and further dimensions.
    assess: Callable[[Question, Prediction, Settings, Report], Columns]
    show: Callable[[Question, Prediction | None, Settings], Detail]

    # Scores of a set of questions that are no plain mean, with their labels.
    figures: Callable[[pd.DataFrame], dict[str, float]] = lambda frame: {}
    figure_labels: dict[str, str] = field(default_factory=dict)
    panels: Callable[[pd.DataFrame], list[Panel]] = lambda frame: []
    matrices: tuple[Matrix, ...] = ()
    # Signs that the whole run is not what it seems.
    warnings: Callable[[pd.DataFrame], list[Finding]] = lambda frame: []
    passage_noun: str = "passage"
    can_infer_offsets: bool = False

    def label(self, score: str) -> str:
        return self.metrics.get(score) or self.figure_labels.get(score, score)
