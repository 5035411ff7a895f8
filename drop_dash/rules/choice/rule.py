"""Multiple choice: KlokanQA, UmimetoQA and other lm-evaluation-harness tasks."""

import math

from drop_dash.model.columns import LANGUAGE, TASK, Bins, Column, Dimension
from drop_dash.model.options import OPTION_LETTERS, letter_index
from drop_dash.model.problems import SUSPECT, Check, Report, quoted
from drop_dash.model.records import Prediction, Question
from drop_dash.model.rule import Cells, Diagnosis, Metric, Rule, Score, Scoring
from drop_dash.model.settings import Settings
from drop_dash.model.views import Detail, ShownOption, Working
from drop_dash.rules.choice import summary as choice_summary
from drop_dash.rules.choice.score import LENGTHS, NO_CHOICE, choose, probabilities
from drop_dash.rules.text_answers.lenient import chosen_option
from drop_dash.text.segments import segments

UNKNOWN_KEY = Check(
    "unknown_gold",
    "Questions whose gold option cannot be told",
    "The logged verdict was used, or 0 without one.",
)
NOT_A_NUMBER = Check("nan_score", "Questions with a NaN log-probability", "Such an option never wins.")
TIED = Check("tie", "Ties for the top score", "The first option wins, so the order decided.", is_problem=False)
FLIPS = Check(
    "metric_flip",
    "Questions that flip between acc, acc_norm and acc_bytes",
    "Dividing by the option's length changes whether they are right.",
    is_problem=False,
)
BY_PROMPT = Check(
    "prompt_flip",
    "Answers that change with the prompt",
    "The prompt variants do not agree.",
    is_problem=False,
)
VARIANT_DISAGREES = Check(
    "prompt_verdict_differs", "Logged verdicts that disagree under some prompt", "Ours are used for the mean and best."
)
EMPTY_OPTION = Check("empty_option", "Questions with an empty option", "It was scored like any other.", False)
REPEATED_OPTION = Check("repeated_option", "Questions with repeated options", "Only one counts as gold.", False)

_PROMPT_LENGTHS = Bins(250, 500, 750, 1000, 2000, 4000, unit=" chars")
_QUESTION_LENGTHS = Bins(100, 200, 300, 500, unit=" chars")
_NEAR, _CONFIDENT = 0.10, 0.75


def _gold(question: Question) -> int | None:
    return letter_index(question.golds[0].spans[0], len(question.options))


def _chosen(question: Question, prediction: Prediction, metric: str = "acc") -> int | None:
    if prediction.choices.log_probabilities:
        return choose(metric, prediction.choices.log_probabilities, prediction.choices.scored_strings)
    return letter_index(prediction.text, len(question.options))


def _accuracy(question: Question, prediction: Prediction, metric: str = "acc") -> float:
    gold = _gold(question)
    if gold is None:
        return prediction.stored.get(metric, 0.0 if metric == "acc" else math.nan)
    return float(_chosen(question, prediction, metric) == gold)


def _letter(index: int | None) -> str:
    return NO_CHOICE if index is None else OPTION_LETTERS[index]


def _named(question: Question, index: int) -> str:
    return f"{OPTION_LETTERS[index]}. {question.options[index]}"


def _describe(question: Question, report: Report) -> Cells:
    gold, texts = _gold(question), [option.strip() for option in question.options]
    if gold is None:
        report(UNKNOWN_KEY, quoted(question.id))
    if "" in texts:
        report(EMPTY_OPTION, f"option {OPTION_LETTERS[texts.index('')]}")
    if repeated := next((text for text in texts if text and texts.count(text) > 1), None):
        report(REPEATED_OPTION, quoted(repeated))
    return {
        "gold": "" if gold is None else _named(question, gold),
        "gold_letter": None if gold is None else OPTION_LETTERS[gold],
        "chance": 1 / len(texts),
        "question_length": _QUESTION_LENGTHS(len(question.text)),
    }


def _score(question: Question, prediction: Prediction, settings: Settings, report: Report) -> Score:
    chosen, log_probabilities = _chosen(question, prediction), prediction.choices.log_probabilities
    metrics = {
        metric: _accuracy(question, prediction, metric) for metric in (LENGTHS if log_probabilities else ["acc"])
    }
    cells: Cells = {"chosen": _letter(chosen)}
    if prediction.generation.prompt is not None:
        cells["prompt_length"] = _PROMPT_LENGTHS(len(prediction.generation.prompt))
    if {0, 1} <= set(metrics.values()):
        report(FLIPS, ", ".join(f"{metric} {score:.0f}" for metric, score in metrics.items()))
    if any(map(math.isnan, log_probabilities)):
        report(NOT_A_NUMBER, quoted(question.id))
    if log_probabilities and chosen is not None:
        shares = probabilities(log_probabilities)
        cells |= {"shares": tuple(shares), "confidence": shares[chosen]}
    if prediction.variants:
        cells["prompt_scores"] = by_prompt = _from_variants(prediction.variants, report)
        metrics["acc_prompt_mean"] = sum(by_prompt.values()) / len(by_prompt)
    return Score(metrics, prediction.text if chosen is None else _named(question, chosen), cells)


def _diagnose(question: Question, prediction: Prediction, score: Score, report: Report) -> Diagnosis:
    gold, chosen = _gold(question), _chosen(question, prediction)
    cause = "correct" if score.metrics["acc"] else "no_choice" if chosen is None else "wrong_choice"
    if log_probabilities := prediction.choices.log_probabilities:
        return Diagnosis((chosen is not None and _cause_by_scores(log_probabilities, chosen, gold, report)) or cause)
    forgiven = chosen is None and gold is not None and chosen_option(prediction.text, question.options) == gold
    return Diagnosis("formatting" if forgiven else cause, forgiven)


def _cause_by_scores(scores: tuple[float, ...], chosen: int, gold: int | None, report: Report) -> str | None:
    tied = [index for index, score in enumerate(scores) if score == scores[chosen]]
    if len(tied) > 1:
        report(TIED, " and ".join(map(_letter, tied)))
        if chosen == gold:
            report(SUSPECT, f"{_letter(chosen)} is right only as the first of a tie")
    if gold is None or gold == chosen:
        return None
    if gold in tied:
        return "tie"
    shares = probabilities(scores)
    if sum(share > shares[gold] for share in shares) == 1 and shares[chosen] - shares[gold] < _NEAR:
        return "near_miss"
    return "confident_wrong" if shares[chosen] >= _CONFIDENT else None


def _from_variants(variants: dict[str, tuple[Question, Prediction] | None], report: Report) -> dict[str, float]:
    scores = {name: _accuracy(*variant) if variant else 0.0 for name, variant in variants.items()}
    logged = {name: variant for name, variant in variants.items() if variant}
    answers = {
        name: NO_CHOICE
        if (index := _chosen(question, prediction)) is None
        else question.options[index] or _letter(index)
        for name, (question, prediction) in logged.items()
    }
    if len(set(answers.values())) > 1:
        report(BY_PROMPT, ", ".join(f"prompt {name}: {quoted(answer, 30)}" for name, answer in answers.items()))
    for name, (_, prediction) in logged.items():
        if prediction.stored.get("acc", scores[name]) != scores[name]:
            report(VARIANT_DISAGREES, f"prompt {name}, {prediction.place}")
    return scores


def _show(question: Question, prediction: Prediction | None, settings: Settings) -> Detail:
    gold, chosen = _gold(question), _chosen(question, prediction) if prediction else None
    shares = probabilities(prediction.choices.log_probabilities) if prediction else []
    detail = Detail(
        segments(question.text, []), passage=segments(question.passage.text, []) if question.passage else []
    )
    detail.options = [
        ShownOption(OPTION_LETTERS[at], text, shares[at] if at < len(shares) else None, at == gold, at == chosen)
        for at, text in enumerate(question.options)
    ]
    if prediction:
        if chosen is None and not shares:
            detail.prediction = [prediction.text]
        texts = (("Full output", prediction.generation.output), ("Exact prompt", prediction.generation.prompt))
        detail.folded = [(title, text) for title, text in texts if text]
        detail.working = _working(prediction) if shares else None
    return detail


def _working(prediction: Prediction) -> Working:
    rows = [
        [
            quoted(scored),
            *(f"{score / size(scored):.4f}" if size(scored) else "-inf" for size in LENGTHS.values()),
        ]
        for scored, score in zip(prediction.choices.scored_strings, prediction.choices.log_probabilities, strict=True)
    ]
    conclusion = "The highest in each column is the answer for acc, acc_norm and acc_bytes. The first wins a tie."
    return Working(["Scored string", "Log-probability", "Per character", "Per byte"], rows, conclusion)


CHOICE = Rule(
    name="choice",
    title="Multiple choice",
    answers=("choice",),
    scoring=Scoring(
        (
            Metric("acc", "Accuracy"),
            Metric("acc_norm", "Accuracy per character"),
            Metric("acc_bytes", "Accuracy per byte"),
            Metric("acc_prompt_mean", "Mean over prompts"),
            Metric("lenient_acc", "Lenient accuracy", lenient_of="acc"),
        ),
        headline="acc",
        exact="acc",
        score=_score,
    ),
    dimensions=(
        Dimension("subject", "Subject", from_file=True),
        Dimension("category", "Category", from_file=True),
        Dimension("topic", "Topic", from_file=True),
        Dimension("grade", "Grade", from_file=True),
        Dimension("year", "Year", from_file=True),
        TASK,
        LANGUAGE,
        Dimension("gold_letter", "Gold letter"),
        Dimension("chosen", "Chosen letter", from_answer=True, order=tuple(OPTION_LETTERS)),
        Dimension("prompt_length", "Prompt length", order=_PROMPT_LENGTHS.labels),
        Dimension("question_length", "Question length", order=_QUESTION_LENGTHS.labels),
    ),
    describe=_describe,
    diagnose=_diagnose,
    show=_show,
    summary=choice_summary.SUMMARY,
    columns=(
        Column("chance", "Chance"),
        Column("confidence", "Confidence"),
        Column("shares", "Share of each option"),
        Column("prompt_scores", "Accuracy under each prompt"),
    ),
)
