"""Shows a multiple-choice question."""

from drop_dash.model.problems import quoted
from drop_dash.model.records import Prediction, Question
from drop_dash.model.views import Detail, ShownOption, Working
from drop_dash.rules.choice.answers import gold_options, letter, picked
from drop_dash.rules.choice.score import LENGTHS, probabilities
from drop_dash.text.segments import segments


def show_options(question: Question, prediction: Prediction | None, chosen: int | None) -> Detail:
    golds, picks = gold_options(question), picked(question, prediction, chosen) if prediction else []
    shares = probabilities(prediction.choices.log_probabilities) if prediction else []
    detail = Detail(
        segments(question.text, []), passage=segments(question.passage.text, []) if question.passage else []
    )
    detail.options = [
        ShownOption(letter(at), text, shares[at] if at < len(shares) else None, at in golds, at in picks)
        for at, text in enumerate(question.options)
    ]
    if prediction is None:
        return detail
    if shares:
        detail.working = _working(prediction)
    elif not picks:
        detail.prediction = [prediction.text]
    if prediction.generation.prompt:
        detail.folded = [("Exact prompt", prediction.generation.prompt)]
    return detail


def _working(prediction: Prediction) -> Working:
    rows = [
        [quoted(scored), *(f"{score / size(scored):.4f}" if size(scored) else "-inf" for size in LENGTHS.values())]
        for scored, score in zip(prediction.choices.scored_strings, prediction.choices.log_probabilities, strict=True)
    ]
    conclusion = "The highest in each column is the answer for that kind of accuracy. The first wins a tie."
    return Working(["Scored string", "Log-probability", "Per character", "Per byte"], rows, conclusion)
