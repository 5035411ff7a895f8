"""SQuAD and the benchmarks in its layout: XQuAD, MLQA, TyDi GoldP, HeQ."""

from dataclasses import replace

from drop_dash.formats.squad import SQUAD_GOLD
from drop_dash.model.problems import Report
from drop_dash.model.records import Gold, Prediction, Question
from drop_dash.model.rule import Columns
from drop_dash.model.settings import Settings
from drop_dash.model.views import Detail, Working
from drop_dash.rules.drop.rule import DROP
from drop_dash.rules.squad.score import score_answer, score_question, tokens
from drop_dash.rules.text_answers import describe as text_answers
from drop_dash.rules.text_answers.causes import failure_cause
from drop_dash.rules.text_answers.lenient import is_abstention
from drop_dash.rules.text_answers.view import show_text


def _text(gold: Gold) -> str:
    return " ".join(gold.spans)


def _best_first(prediction: Prediction, question: Question) -> list[Gold]:
    usable = [gold for gold in dict.fromkeys(question.golds) if tokens(_text(gold))]
    return sorted(usable, key=lambda gold: score_answer(prediction.text, _text(gold)), reverse=True)


def _describe(question: Question, report: Report) -> Columns:
    return text_answers.describe_text(question)


def _assess(question: Question, prediction: Prediction, options: Settings, report: Report) -> Columns:
    em, f1 = score_question(prediction.text, list(map(_text, question.golds)))
    golds = _best_first(prediction, question)
    columns = text_answers.judge(prediction, golds, em, f1, report)
    columns["answer_type"] = golds[0].kind if golds else "none"
    if em:
        return columns
    if not golds and is_abstention(prediction.text):
        return columns | {"cause": "formatting", "lenient_em": 1.0, "lenient_f1": 1.0}
    if not golds:
        return columns | {"cause": "answered_unanswerable"}
    abstains = is_abstention(prediction.text) and not columns["lenient_em"]
    cause = "missed_answer" if abstains else failure_cause(question, prediction, golds, bool(columns["lenient_em"]))
    return columns | {"cause": "missed_answer" if cause == "refused" else cause}


def _show(question: Question, prediction: Prediction | None, options: Settings) -> Detail:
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


# The same metrics, dimensions and views as DROP's, under another rule.
SQUAD = replace(
    DROP, rule="squad", title="SQuAD", layouts=(SQUAD_GOLD,), describe=_describe, assess=_assess, show=_show
)
