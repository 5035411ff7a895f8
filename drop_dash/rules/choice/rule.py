"""Multiple choice: KlokanQA, UmimetoQA and other lm-evaluation-harness tasks."""

import math

from drop_dash.formats.umimeto import UMIMETO_ROWS
from drop_dash.model.columns import LANGUAGE, Bins, Dimension
from drop_dash.model.options import OPTION_LETTERS, letter_index
from drop_dash.model.problems import Check, Report, quoted
from drop_dash.model.records import Prediction, Question
from drop_dash.model.rule import Benchmark, Columns
from drop_dash.model.settings import Settings
from drop_dash.model.views import Detail, Matrix, ShownOption, Working
from drop_dash.rules.choice import summary as choice_summary
from drop_dash.rules.choice.score import LENGTHS, choose, probabilities
from drop_dash.rules.text_answers.lenient import SUSPECT, chosen_option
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

NO_CHOICE = "no valid letter"
_PROMPT_LENGTHS = Bins(250, 500, 750, 1000, 2000, 4000, unit=" chars")
_QUESTION_LENGTHS = Bins(100, 200, 300, 500, unit=" chars")
_NEAR, _CONFIDENT = 0.10, 0.75


def _gold(question: Question) -> int | None:
    return letter_index(question.golds[0].spans[0], len(question.options))


def _chosen(question: Question, prediction: Prediction, metric: str = "acc") -> int | None:
    if prediction.log_probabilities:
        return choose(metric, prediction.log_probabilities, prediction.scored_strings)
    return letter_index(prediction.text, len(question.options))


def _score(question: Question, prediction: Prediction, metric: str = "acc") -> float:
    gold = _gold(question)
    if gold is None:
        return prediction.stored.get(metric, 0.0 if metric == "acc" else math.nan)
    return float(_chosen(question, prediction, metric) == gold)


def _letter(index: int | None) -> str:
    return NO_CHOICE if index is None else OPTION_LETTERS[index]


def _named(question: Question, index: int) -> str:
    return f"{OPTION_LETTERS[index]}. {question.options[index]}"


def _describe(question: Question, report: Report) -> Columns:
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


def _assess(question: Question, prediction: Prediction, options: Settings, report: Report) -> Columns:
    gold, chosen, acc = _gold(question), _chosen(question, prediction), _score(question, prediction)
    columns: Columns = {
        "prediction": prediction.text if chosen is None else _named(question, chosen),
        "chosen": _letter(chosen),
        "acc": acc,
        "cause": "correct" if acc else "no_choice" if chosen is None else "wrong_choice",
    }
    if prediction.prompt is not None:
        columns["prompt_length"] = _PROMPT_LENGTHS(len(prediction.prompt))
    if prediction.log_probabilities:
        columns |= _from_probabilities(question, prediction, report)
    else:
        forgiven = chosen is None and gold is not None and chosen_option(prediction.text, question.options) == gold
        columns["lenient_acc"] = 1.0 if forgiven else acc
        if forgiven:
            columns["cause"] = "formatting"
    if prediction.variants:
        columns |= _from_variants(prediction.variants, report)
    return columns


def _from_probabilities(question: Question, prediction: Prediction, report: Report) -> Columns:
    scores, shares = prediction.log_probabilities, probabilities(prediction.log_probabilities)
    gold, chosen = _gold(question), _chosen(question, prediction)
    columns: Columns = {metric: _score(question, prediction, metric) for metric in LENGTHS}
    if {0, 1} <= set(columns.values()):
        report(FLIPS, ", ".join(f"{metric} {score:.0f}" for metric, score in columns.items()))
    if any(map(math.isnan, scores)):
        report(NOT_A_NUMBER, quoted(question.id))
    if chosen is None:
        return columns
    tied = [index for index, score in enumerate(scores) if score == scores[chosen]]
    if len(tied) > 1:
        report(TIED, " and ".join(map(_letter, tied)))
        if chosen == gold:
            report(SUSPECT, f"{_letter(chosen)} is right only as the first of a tie")
    if gold is not None and gold != chosen:
        is_second = sum(share > shares[gold] for share in shares) == 1
        if gold in tied:
            columns["cause"] = "tie"
        elif is_second and shares[chosen] - shares[gold] < _NEAR:
            columns["cause"] = "near_miss"
        elif shares[chosen] >= _CONFIDENT:
            columns["cause"] = "confident_wrong"
    by_letter = {f"p@{letter}": share for letter, share in zip(OPTION_LETTERS, shares, strict=False)}
    return columns | by_letter | {"confidence": shares[chosen]}


def _from_variants(variants: dict[str, tuple[Question, Prediction] | None], report: Report) -> Columns:
    scores = {name: _score(*variant) if variant else 0.0 for name, variant in variants.items()}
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
    columns = {f"acc@{name}": score for name, score in scores.items()}
    return columns | {"acc_prompt_mean": sum(scores.values()) / len(scores)}


def _show(question: Question, prediction: Prediction | None, options: Settings) -> Detail:
    gold, chosen = _gold(question), _chosen(question, prediction) if prediction else None
    shares = probabilities(prediction.log_probabilities) if prediction else []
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
        texts = (("Full output", prediction.output), ("Exact prompt", prediction.prompt))
        detail.folded = [(title, text) for title, text in texts if text]
        detail.working = _working(prediction) if shares else None
    return detail


def _working(prediction: Prediction) -> Working:
    rows = [
        [
            quoted(scored),
            *(f"{score / size(scored):.4f}" if size(scored) else "-inf" for size in LENGTHS.values()),
        ]
        for scored, score in zip(prediction.scored_strings, prediction.log_probabilities, strict=True)
    ]
    conclusion = "The highest in each column is the answer for acc, acc_norm and acc_bytes. The first wins a tie."
    return Working(["Scored string", "Log-probability", "Per character", "Per byte"], rows, conclusion)


CHOICE = Benchmark(
    rule="choice",
    title="Multiple choice",
    answers="choice",
    layouts=(UMIMETO_ROWS,),
    metrics={
        "acc": "Accuracy",
        "acc_norm": "acc_norm",
        "acc_bytes": "acc_bytes",
        "acc_prompt_mean": "Mean over prompts",
        "lenient_acc": "Lenient accuracy",
    },
    headline="acc",
    exact="acc",
    dimensions=(
        Dimension("subject", "Subject"),
        Dimension("category", "Category", caption="In KlokanQA, the categories 0 to 5 are school levels."),
        Dimension("topic", "Topic"),
        Dimension("grade", "Grade"),
        Dimension("year", "Year"),
        Dimension("task", "Task"),
        LANGUAGE,
        Dimension("gold_letter", "Gold letter"),
        Dimension("chosen", "Chosen letter", from_answer=True, order=tuple(OPTION_LETTERS)),
        Dimension("prompt_length", "Prompt length", order=_PROMPT_LENGTHS.labels),
        Dimension("question_length", "Question length", order=_QUESTION_LENGTHS.labels),
    ),
    describe=_describe,
    assess=_assess,
    show=_show,
    figures=choice_summary.figures,
    figure_labels=choice_summary.LABELS,
    panels=choice_summary.panels,
    matrices=(Matrix("Gold by chosen letter", "gold_letter", "chosen", "count", "checks"),),
    warnings=choice_summary.warnings,
)
