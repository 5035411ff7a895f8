"""A comparison's verdict in words."""

from drop_dash.analysis.comparison import PairedRuns
from drop_dash.report.export import percent, points
from drop_dash.stats.intervals import Difference


def sentence_for(paired: PairedRuns, test: Difference) -> str:
    rule = paired.runs[0].rule
    label, gap = rule.label(paired.metric), f"{points(test.mean)} points"
    if test.verdict == "identical":
        return f"Identical: A and B have the same {label} on every question."
    if test.p_value is None:
        return (
            f"Not estimable: B minus A is {gap} of {label}, but from a single question or "
            f"{rule.passage_noun}, which gives no interval."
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


def warnings_of(paired: PairedRuns) -> list[str]:
    """A verdict between damaged runs means little."""
    return [
        f"Run {side}: {' '.join(warning.sentence for warning in run.warnings)}"
        for side, run in zip("AB", paired.runs, strict=True)
        if run.warnings
    ]


def show_p(p_value: float) -> str:
    return "p < 0.001" if p_value < 0.001 else f"p = {p_value:.3f}"
