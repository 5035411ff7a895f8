"""What scoring the stated answers would change, or has changed."""

from typing import NamedTuple

import pandas as pd

from drop_dash.model.columns import CUT_OFF, DIFFERS, NOT_STATED, STATED
from drop_dash.model.run import ScoredRun


class ExtractionSummary(NamedTuple):
    scores: dict[str, float]  # of the stated answers
    stored_scores: dict[str, float]  # of the answers that the file gives
    changed: int  # outputs that state another answer than the file's
    no_answer: int  # outputs that state none, those cut off included
    cut_off: int


def extraction_of(run: ScoredRun, frame: pd.DataFrame) -> ExtractionSummary | None:
    """For some rows of the run's frame. With repeats, the counts are of all their outputs."""
    if run.extraction is None:
        return None
    stored, stated = (
        {name: float(side[name].iloc[frame.index].mean()) for name in side.columns} for side in run.extraction[:2]
    )
    repeats = zip(*run.system, strict=True) if run.system else [(run, run.frame.index.to_numpy())]
    counts = pd.concat([repeat.frame[STATED.name].iloc[rows[frame.index]].astype(str) for repeat, rows in repeats])
    changed, none, cut_off = (int((counts == value).sum()) for value in (DIFFERS, NOT_STATED, CUT_OFF))
    return ExtractionSummary(stated, stored, changed, none + cut_off, cut_off)
