"""Figures over many multiple-choice questions: whether to believe the score, and how prompts move it."""

import numpy as np
import pandas as pd

from drop_dash.model.options import OPTION_LETTERS
from drop_dash.model.rule import Summary
from drop_dash.model.views import Finding, Link, Matrix, Panel
from drop_dash.rules.choice.score import NO_CHOICE, auroc, macro_f1
from drop_dash.stats.intervals import estimate

LABELS = {
    "chance": "Chance",
    "macro_f1": "Macro F1",
    "auroc": "AUROC",
    "macro_acc": "Mean over tasks",
    "acc_prompt_best": "Best prompt",
    "acc_prompt_spread": "Spread over prompts",
    "best_single_letter": "Best single letter",
    "no_choice": "No valid letter",
    "calibration_error": "Calibration error",
}
_BINS = 10
_ENOUGH = 10


def _letters(frame: pd.DataFrame, column: str) -> np.ndarray:
    return frame[column].to_numpy(dtype=str) if column in frame else np.full(len(frame), "")


def _by_prompt(frame: pd.DataFrame) -> dict[str, pd.Series]:
    """Only if every task has variants. A question that a prompt's log lacks scores 0."""
    if "acc_prompt_mean" not in frame:
        return {}
    scores = pd.DataFrame([found or {} for found in frame["prompt_scores"]], index=frame.index).fillna(0.0)
    return {name: scores[name] for name in sorted(scores.columns, key=int)}


def _calibration(frame: pd.DataFrame) -> pd.DataFrame:
    known = frame.loc[frame["confidence"].notna(), ["confidence", "acc"]]
    bins = known.groupby(np.minimum((known["confidence"] * _BINS).astype(int), _BINS - 1))
    return pd.DataFrame({"Confidence": bins["confidence"].mean(), "Accuracy": bins["acc"].mean(), "n": bins.size()})


def aggregate_metrics(frame: pd.DataFrame) -> dict[str, float]:
    gold, chosen = _letters(frame, "gold_letter"), _letters(frame, "chosen")
    keyed = np.isin(gold, list(OPTION_LETTERS))
    found = {
        "chance": frame["chance"].mean(),
        "macro_f1": macro_f1(gold[keyed], chosen[keyed], OPTION_LETTERS),
    }
    if "shares" in frame:
        shares = pd.DataFrame([found or () for found in frame["shares"]]).to_numpy()[keyed]
        found["auroc"] = auroc(gold[keyed], dict(zip(OPTION_LETTERS, shares.T, strict=False)))
    if "task" in frame:
        found["macro_acc"] = frame.groupby("task", observed=True)["acc"].mean().mean()
    if prompts := [scores.mean() for scores in _by_prompt(frame).values()]:
        found |= {"acc_prompt_best": max(prompts), "acc_prompt_spread": max(prompts) - min(prompts)}
    if keyed.any():
        found["best_single_letter"] = np.unique(gold[keyed], return_counts=True)[1].max() / len(frame)
    if "confidence" not in frame:
        found["no_choice"] = (frame["chosen"] == NO_CHOICE).mean()
    elif len(bins := _calibration(frame)):
        found["calibration_error"] = np.average((bins["Confidence"] - bins["Accuracy"]).abs(), weights=bins["n"])
    return found


def panels(frame: pd.DataFrame) -> list[Panel]:
    found = [_prompt_panel(frame)] if _by_prompt(frame) else []
    if "gold_letter" in frame:
        found += _key_panels(frame)
    if "confidence" in frame and len(bins := _calibration(frame)):
        error = 100 * aggregate_metrics(frame)["calibration_error"]
        caption = (
            f"Confidence is the chosen option's share of the probability. It misses the accuracy by {error:.1f} "
            f"points on average (expected calibration error, {_BINS} equal bins)."
        )
        found.append(Panel("Calibration", caption, bins, "checks", "calibration"))
    return found


def _prompt_panel(frame: pd.DataFrame) -> Panel:
    scores = pd.DataFrame({f"Prompt {name}": column for name, column in _by_prompt(frame).items()})
    parts = list(scores.groupby(frame["task"], observed=True)) if "task" in frame else []
    rows = []
    for task, part in [*parts, ("All questions", scores)]:
        means = part.mean()
        summary = {"Mean": means.mean(), "Best": means.max(), "Spread": means.max() - means.min()}
        rows.append({"Task": task, "n": len(part), **dict(zip(scores.columns, means, strict=True)), **summary})
    caption = (
        "Accuracy on the same questions under each prompt. The harness reports the mean and BenCzechMark's "
        "leaderboard the best. Spread is best minus worst. The last row takes one prompt for all questions."
    )
    return Panel("Prompt variants", caption, pd.DataFrame(rows))


def _key_panels(frame: pd.DataFrame) -> list[Panel]:
    gold, chosen, acc = _letters(frame, "gold_letter"), _letters(frame, "chosen"), frame["acc"].to_numpy()
    letters = sorted({*gold, *chosen}.intersection(OPTION_LETTERS))
    key, picks = ([float((column == letter).mean()) for letter in letters] for column in (gold, chosen))
    balance = pd.DataFrame({"Letter": letters, "Answer key": key, "Model's choices": picks})
    per_letter = pd.DataFrame(
        {
            "Gold letter": letters,
            "n": [int((gold == letter).sum()) for letter in letters],
            "Accuracy": [acc[gold == letter].mean() if letter in gold else np.nan for letter in letters],
            "Always picking it": key,
        }
    )
    return [
        Panel(
            "Answer key and choices",
            "The share of each letter. They should be alike.",
            balance,
            "checks",
            "bars",
        ),
        Panel(
            "Accuracy per gold letter",
            "Beside the score of always picking that letter.",
            per_letter,
            "checks",
        ),
    ]


def _letter_habit(frame: pd.DataFrame, within: Link) -> list[Finding]:
    chosen, gold = _letters(frame, "chosen"), _letters(frame, "gold_letter")
    favourite = max(OPTION_LETTERS, key=lambda letter: (chosen == letter).sum())
    picked, keyed = (chosen == favourite).mean(), (gold == favourite).mean()
    if len(frame) < _ENOUGH or picked <= 0.5 or picked - keyed < 0.2:
        return []
    where = f" in {within['task'][0]}" if within else ""
    sentence = (
        f"The model mostly answers {favourite}{where}: {picked:.0%} of its choices, against {keyed:.0%} of the key. "
        f"Always picking {favourite} scores {100 * keyed:.1f}, the model {100 * frame['acc'].mean():.1f}."
    )
    return [Finding(sentence, within | {"chosen": [favourite]})]


def warnings(frame: pd.DataFrame) -> list[Finding]:
    if len(frame) < _ENOUGH:
        return []
    found = _letter_habit(frame, {})
    if not found and "task" in frame:  # tasks that favour different letters would hide each other
        tasks = frame.groupby("task", observed=True)
        found = [habit for task, part in tasks for habit in _letter_habit(part, {"task": [str(task)]})][:3]
    interval, chance = estimate(frame["acc"], frame["cluster"]).interval, frame["chance"].mean()
    if interval and interval[0] <= chance:
        found.append(Finding(f"Accuracy is not clearly above chance, which is {100 * chance:.1f}."))
    if (invalid := (frame["chosen"] == NO_CHOICE).mean()) >= 0.1:
        sentence = f"{invalid:.0%} of the answers are no valid letter, so the score reflects the answer format too."
        found.append(Finding(sentence, {"chosen": [NO_CHOICE]}))
    return found


_MATRICES = (Matrix("Gold by chosen letter", "gold_letter", "chosen", "count", "checks"),)
SUMMARY = Summary(aggregate_metrics, LABELS, panels, _MATRICES, warnings)
