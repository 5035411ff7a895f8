"""The rows of one lm-evaluation-harness `--log_samples` file, of any version."""

import math
from typing import Any, NamedTuple

from drop_dash.files.sheet import Row
from drop_dash.files.values import as_id, as_list, as_number, as_object, as_text
from drop_dash.formats import options as keys
from drop_dash.formats.answers import golds_in, is_gold_list, is_squad_shaped
from drop_dash.formats.drop import drop_golds
from drop_dash.formats.fields import field_of
from drop_dash.formats.reading import Context, each_row, scalars
from drop_dash.model.options import OPTION_LETTERS, highest
from drop_dash.model.problems import BadRow, ColumnsUnclear, Log, quoted
from drop_dash.model.records import Choices, Generation, Lookup, Passage, Prediction, Question


class Sample(NamedTuple):
    question: Question
    prediction: Prediction
    rule: str
    target: Any


def read_samples(rows: list[Row], context: Context, log: Log) -> list[Sample]:
    passages: dict[str, Passage] = {}
    samples = list(each_row(rows, lambda row: _sample(row, context, passages), log))
    _set_answer_keys([sample for sample in samples if sample.rule == "choice"])
    return samples


def _sample(row: Row, context: Context, passages: dict[str, Passage]) -> Sample:
    values = row.values
    doc = as_object(values.get("doc"), "`doc`")
    requests = _requests(values.get("arguments"))
    responses = as_list(values.get("filtered_resps"), "`filtered_resps`")
    if not requests or not responses:
        raise BadRow("it has no `arguments` or no `filtered_resps`")
    columns = context.columns(row.place.file, list(doc))
    asked, background = (next(iter(columns.candidates(field)), None) for field in ("question", "passage"))
    option_columns = keys.option_columns(doc)
    prompt = as_text(requests[0][0]) if isinstance(requests[0][0], str) else str(requests[0][0])
    used = {name for name in doc if field_of(name) not in (None, "language")} | {asked or "", *option_columns}
    text = as_text(doc[asked]) if asked else prompt
    question = Question(as_id(values.get("doc_id")), text, (), row.place, extras=scalars(doc, used))
    question.options = keys.options_in(doc, option_columns) if option_columns else ()
    if background and isinstance(doc[background], str) and doc[background]:
        section = as_text(doc.get("section_id"))
        question.passage = passages.setdefault(doc[background], Passage(doc[background], section))
    prediction = Prediction((), row.place, generation=Generation(prompt))
    for metric in ("em", "f1", "acc", "acc_norm", "acc_bytes"):
        if (score := as_number(values.get(metric))) is not None:
            prediction.stored[metric] = score
    if isinstance(responses[0], list) and len(responses[0]) == 2 and not isinstance(requests[0][1], dict):
        _add_scores(question, prediction, requests, responses)
        rule = "choice"
    else:
        rule = _add_generated(question, prediction, values, context)
    prediction.lookup = prediction.lookup._replace(fingerprint=question.fingerprint)
    prediction.choices = prediction.choices._replace(options=question.options)
    return Sample(question, prediction, rule, values.get("target"))


def _requests(arguments: Any) -> list[tuple[Any, Any]]:
    found = []
    for request in arguments.values() if isinstance(arguments, dict) else as_list(arguments, "`arguments`"):
        parts = list(request.values()) if isinstance(request, dict) else as_list(request, "`arguments`")
        if len(parts) < 2:
            raise BadRow("a request in `arguments` lacks its context or its continuation")
        found.append((parts[0], parts[1]))
    return found


def _add_scores(
    question: Question, prediction: Prediction, requests: list[tuple[Any, Any]], responses: list[Any]
) -> None:
    if len(requests) != len(responses):
        raise BadRow(f"it has {len(requests)} requests but {len(responses)} responses")
    half = len(requests) // 2
    if requests[0][0] and half * 2 == len(requests) and not any(context for context, _ in requests[half:]):
        requests, responses = requests[:half], responses[:half]  # the rest serve acc_mutual_info
    if not 2 <= len(requests) <= len(OPTION_LETTERS):
        raise BadRow(f"it scores {len(requests)} option(s); expected 2 to {len(OPTION_LETTERS)}")
    contexts, endings = ([as_text(request[side]) for request in requests] for side in (0, 1))
    varies_context = len(set(endings)) == 1 and len(set(contexts)) > 1  # as in WinoGrande
    scored = contexts if varies_context else [ending.removeprefix(" ") for ending in endings]
    prediction.choices = Choices((), tuple(map(_log_probability, responses)), tuple(scored))
    if len(question.options) != len(scored):
        question.options = tuple(scored)


def _log_probability(response: Any) -> float:
    score = response[0] if isinstance(response, list) and response else response
    try:
        return math.nan if score is None else float(score)
    except (TypeError, ValueError, OverflowError):
        raise BadRow(f"expected a log-probability, found {quoted(score)}") from None


def _first_text(value: Any) -> str:
    while isinstance(value, list):
        value = value[0] if value else ""
    return as_text(value)


def _add_generated(question: Question, prediction: Prediction, values: dict[str, Any], context: Context) -> str:
    """Gives the rule that the task's documents imply."""
    doc, options = values["doc"], context.settings
    prediction.spans = (_first_text(values["filtered_resps"]),)
    prediction.generation = prediction.generation._replace(output=_first_text(values.get("resps")))
    if question.options:
        if (score := as_number(values.get("exact_match"))) is not None:
            prediction.stored["acc"] = score
        return "choice"
    answer, answers = doc.get("answer"), doc.get("answers")
    if "query_id" in doc:
        prediction.lookup = Lookup(as_id(doc["query_id"]))
    if isinstance(answer, dict) and "spans" in answer:
        question.golds = drop_golds(answer, doc.get("validated_answers"))
        return "drop"
    if is_squad_shaped(answers):
        question.golds, question.has_gold_list = golds_in(answers, None, None), True
        return "squad"
    if isinstance(answers, list) and answers and all(isinstance(parts, list) for parts in answers):
        question.golds = golds_in(answers, None, None)
        return "drop"
    if options.rule not in ("drop", "squad"):
        raise ColumnsUnclear(
            f"{question.place.file} logs generated text for a task without options or DROP's answers (its "
            f"documents have {', '.join(doc)}). To score it against `target`, give --rule drop or --rule squad."
        )
    question.golds = golds_in(values.get("target"), None, options.alternatives)
    question.has_gold_list = is_gold_list(values.get("target"))
    return options.rule


def _set_answer_keys(samples: list[Sample]) -> None:
    """`target` is an index, a letter or an option's text. The logged verdicts decide between readings that fit."""

    def contradictions(read: keys.KeyReading) -> int:
        return sum(
            (read(key, options) == highest(prediction.choices.log_probabilities)) != bool(prediction.stored["acc"])
            for (key, options), (_, prediction, _, _) in zip(targets, samples, strict=True)
            if prediction.choices.log_probabilities and "acc" in prediction.stored
        )

    targets = [(str(sample.target), _names(sample)) for sample in samples]
    if all(type(sample.target) is int for sample in samples):
        readings: list[keys.KeyReading] = [keys.by_index]
    else:
        readings = keys.fitting_readings((keys.by_index, keys.by_letter, keys.by_text), targets)
        counts = list(map(contradictions, readings))
        readings = [read for read, count in zip(readings, counts, strict=True) if count == min(counts)]
    for sample, (key, options) in zip(samples, targets, strict=True):
        sample.question.golds = keys.option_gold(keys.agreed_index(readings, key, options))


def _names(sample: Sample) -> tuple[str, ...]:
    """The strings that a textual target is one of: those scored if it is among them, else the options."""
    scored = sample.prediction.choices.scored_strings
    return scored if str(sample.target).strip() in map(str.strip, scored) else sample.question.options
