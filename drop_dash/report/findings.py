"""The few things about a run that a reader should learn first, as sentences."""

from weakref import WeakKeyDictionary

import pandas as pd

from drop_dash.analysis.breakdown import points_lost
from drop_dash.analysis.slices import Search, Slice, find_slices, sliceable
from drop_dash.model.causes import CAUSES
from drop_dash.model.columns import OUTCOME
from drop_dash.model.run import ScoredRun, answered
from drop_dash.model.views import Finding, Link

_CAUSES_NAMED = 2
_WHOLE_RUN_SEARCHES: "WeakKeyDictionary[ScoredRun, Search]" = WeakKeyDictionary()


def search_slices(run: ScoredRun, frame: pd.DataFrame) -> Search:
    """The masks are over `answered(frame)`: what a missing prediction leaves blank would make a slice of its own."""
    rows = answered(frame)
    properties = {name: rows[name] for name in sliceable(run)}
    return find_slices(rows[run.rule.headline].to_numpy(), rows["cluster"].to_numpy(), properties)


def weak_slices(run: ScoredRun, frame: pd.DataFrame) -> Search:
    """`search_slices`, remembered for the whole run."""
    if len(frame) < len(run.frame):
        return search_slices(run, frame)
    if run not in _WHOLE_RUN_SEARCHES:
        _WHOLE_RUN_SEARCHES[run] = search_slices(run, frame)
    return _WHOLE_RUN_SEARCHES[run]


def slice_name(run: ScoredRun, found: Slice) -> str:
    return " and ".join(f"{run.dimensions[name].label}: {value}" for name, value in found.conditions.items())


def slice_link(run: ScoredRun, found: Slice) -> Link:
    """Opens the very questions that were counted, so without those that lack a prediction."""
    link = {name: [value] for name, value in found.conditions.items()}
    missing = run.frame[run.frame["outcome"] == "missing"]
    if missing[list(link)].isin(link).all(axis=1).any():
        link["outcome"] = [value for value in OUTCOME.order if value != "missing"]
    return link


def findings(run: ScoredRun, frame: pd.DataFrame) -> list[Finding]:
    rule = run.rule
    label = rule.label(rule.headline)
    causes = points_lost(frame, "cause", rule.headline, rule.exact)
    found = []
    for rank, (cause, row) in enumerate(causes.head(_CAUSES_NAMED + 1).iterrows()):
        is_cut_off = cause == "gold_cut_off"  # worth naming sooner, since a setting cures it
        if rank < _CAUSES_NAMED or is_cut_off:
            sentence = (
                f"The cause {cause} costs {100 * row['lost']:.1f} points of {label}, in {row['failures']:,.0f} of "
                f"{causes['failures'].sum():,} failures. {CAUSES[str(cause)].meaning}"
            )
            found.append(
                Finding(sentence + (_truncation(frame, rule.headline) if is_cut_off else ""), {"cause": [str(cause)]})
            )
    if len(frame) == len(run.frame):
        for weak in weak_slices(run, frame).slices[:1]:
            sentence = (
                f"The weakest spot is {slice_name(run, weak)}. Its {weak.n:,} questions score "
                f"{100 * weak.mean:.1f}, against {100 * weak.rest:.1f} for the rest."
            )
            found.append(Finding(sentence, slice_link(run, weak)))
    if "formatting" in causes.index[_CAUSES_NAMED:] and (lost := causes["lost"]["formatting"]) >= 0.005:
        sentence = (
            f"{causes['failures']['formatting']:,} failures are right but for their form. "
            f"The official rule takes {100 * lost:.1f} points of {label} for them."
        )
        found.append(Finding(sentence, {"cause": ["formatting"]}))
    return found


def _truncation(frame: pd.DataFrame, metric: str) -> str:
    """Whether truncation hurts in general, or only where it takes the gold away."""
    score, truncated = frame[metric], frame["truncated"]
    others, whole = score[(truncated == "yes") & (frame["cause"] != "gold_cut_off")], score[truncated == "no"]
    if others.empty or whole.empty:
        return ""
    return (
        f" The other {len(others):,} truncated questions score {100 * others.mean():.1f}, "
        f"{'above' if others.mean() > whole.mean() else 'against'} the {100 * whole.mean():.1f} of untruncated ones."
    )
