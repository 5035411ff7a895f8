"""SQuAD and the benchmarks in its layout: XQuAD, MLQA, TyDi GoldP, HeQ."""

from drop_dash.model.problems import Report
from drop_dash.model.records import Gold, Prediction, Question
from drop_dash.model.rule import Cells, Diagnosis, Rule, Score, Scoring
from drop_dash.model.settings import Settings
from drop_dash.model.views import Detail, Working
from drop_dash.rules.squad.score import score_answer, score_question, tokens
from drop_dash.rules.text_answers import describe as text_answers
from drop_dash.rules.text_answers.lenient import is_abstention
from drop_dash.rules.text_answers.view import show_text


def _text(gold: Gold) -> str:
    return " ".join(gold.spans)


def _best_first(prediction: Prediction, question: Question) -> list[Gold]:
    usable = [gold for gold in dict.fromkeys(question.golds) if tokens(_text(gold))]
    return sorted(usable, key=lambda gold: score_answer(prediction.text, _text(gold)), reverse=True)


def _describe(question: Question, report: Report) -> Cells:
    return text_answers.describe_text(question)


def _score(question: Question, prediction: Prediction, settings: Settings, report: Report) -> Score:
    em, f1 = score_question(prediction.text, list(map(_text, question.golds)))
    return text_answers.text_score(prediction, em, f1, next(iter(_best_first(prediction, question)), None))


def _diagnose(question: Question, prediction: Prediction, score: Score, report: Report) -> Diagnosis:
    golds = _best_first(prediction, question)
    found = text_answers.diagnose_text(question, prediction, score, golds, report)
    if score.metrics["em"] or found.is_forgiven:
        return found
    abstains = is_abstention(prediction.text)
    if not golds:
        return Diagnosis("formatting" if abstains else "answered_unanswerable", abstains)
    return Diagnosis("missed_answer", False, found.gold) if abstains or found.cause == "refused" else found


def _show(question: Question, prediction: Prediction | None, settings: Settings) -> Detail:
    if prediction is None:
        return show_text(question, None, None, False)
    best = next(iter(_best_first(prediction, question)), None)
    wanted = _text(best) if best else ""
    em, f1 = score_answer(prediction.text, wanted)
    detail = show_text(question, prediction, best if f1 else None, bool(em))
    row = [" · ".join(tokens(text)) or "(nothing)" for text in (wanted, prediction.text)]
    conclusion = "F1 is twice the shared tokens over the tokens of both. Two empty answers match."
    detail.working = Working(["Gold tokens", "Predicted tokens", "F1"], [[*row, f"{f1:.2f}"]], conclusion)
    return detail


SQUAD = Rule(
    name="squad",
    title="SQuAD's rule",
    answers=("text",),
    scoring=Scoring(text_answers.METRICS, headline="f1", exact="em", score=_score),
    dimensions=text_answers.DIMENSIONS,
    describe=_describe,
    diagnose=_diagnose,
    show=_show,
    summary=text_answers.SUMMARY,
)
