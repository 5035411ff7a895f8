"""Results as text for a terminal."""

from drop_dash.analysis.comparison import CHANGES, PairedRuns
from drop_dash.model.run import ScoredRun, answered
from drop_dash.report import tables
from drop_dash.report.export import as_text, one_line, percent
from drop_dash.report.verdict import sentence_for

_DIMENSIONS_SHOWN = 2


def run_report(run: ScoredRun) -> str:
    frame, rule = run.frame, run.rule
    predicted = answered(frame)
    counts = f"{len(frame):,} questions, {len(predicted):,} predicted"
    if passages := frame["passage_id"].nunique():
        counts += f", {passages:,} {rule.passage_noun}s"
    blocks = [f"{one_line(run.name)}: {counts}", as_text(tables.score_table(run, frame))]
    if len(predicted) < len(frame):
        scores = tables.mean_texts(run, predicted, run.official_metrics)
        blocks.append(f"Over the predicted questions only (not the official score): {', '.join(scores)}")
    panels = [panel.table for panel in rule.summary.panels(frame) if panel.page == "overview"]
    varied = [found for found in run.listed_dimensions if frame[found.name].nunique() > 1]
    for dimension in [found for found in varied if found.name not in ("cause", "gold_type")][:_DIMENSIONS_SHOWN]:
        panels.append(tables.group_table(run, tables.grouped_scores(run, frame, dimension), dimension))
    causes = tables.cause_table(run, frame).drop(columns="Meaning")
    blocks += [as_text(table) for table in [*panels, causes] if len(table)]
    return "\n\n".join([*blocks, one_line(run.signature)])


def comparison_report(comparison: PairedRuns) -> str:
    frame, label = comparison.frame, comparison.runs[0].rule.label(comparison.metric)
    counts = frame["change"].value_counts()
    sides = [
        f"{side.upper()}: {label} {percent(frame[side].mean())}  {one_line(run.name)}"
        for side, run in zip("ab", comparison.runs, strict=True)
    ]
    moved = ", ".join(f"{counts[change]:,} {change}" for change in CHANGES if counts[change] or "partial" not in change)
    return "\n\n".join(
        [
            sentence_for(comparison, comparison.test),
            "\n".join([*sides, f"{len(frame):,} paired questions: {moved}"]),
            *map(as_text, tables.contrast_tables(comparison, _DIMENSIONS_SHOWN)),
            one_line(comparison.signature),
        ]
    )


def remarks(run: ScoredRun, prefix: str = "") -> list[str]:
    """For standard error: how the files were read, what is wrong with them, and what looks odd."""
    lines = [f"note: {prefix}{note}" for note in run.notes]
    for found in run.checks.values():
        lines.append(f"{'problem' if found.check.is_problem else 'note'}: {prefix}{found.message}")
    lines += [f"warning: {prefix}{warning.sentence}" for warning in run.warnings]
    return list(map(one_line, lines))
