"""Any table of questions, predictions or both. DROP Explorer's lines and Hugging Face's rows are such."""

import re
from typing import Any

from drop_dash.files.delimited import decimal_commas_in
from drop_dash.files.sheet import Row, Sheet
from drop_dash.files.values import (
    as_id,
    as_integer,
    as_label,
    as_number,
    as_spans,
    as_text,
    is_absent,
    unflatten,
)
from drop_dash.formats import options as keys
from drop_dash.formats.answers import golds_in, is_flattened_drop, is_gold_list, is_squad_shaped, model_details
from drop_dash.formats.documents import no_layout
from drop_dash.formats.reading import Context, Entry, Reading, each_file, each_row, scalars
from drop_dash.formats.squad import ask_for_rule
from drop_dash.formats.table_fields import fields_of
from drop_dash.model.fingerprints import fingerprint
from drop_dash.model.options import OPTION_LETTERS
from drop_dash.model.problems import MALFORMED, BadRow, Check, InputError, quoted
from drop_dash.model.records import (
    Choices,
    Evidence,
    Generation,
    Gold,
    Lookup,
    Passage,
    Prediction,
    Question,
    content_id,
)

UNUSABLE = Check("malformed_prediction", "Malformed predictions", "Their questions count as unanswered.")
BAD_DETAILS = Check(
    "malformed_details",
    "Malformed spans or operands",
    "The answers were scored; these details are not shown.",
)
DECIMAL_COMMA = Check(
    "decimal_comma",
    "Answers with a decimal comma",
    "A spreadsheet seems to have written them: 2,5 was read as 2.5.",
)
FLATTENED = Check(
    "flattened_gold",
    "Golds flattened by Hugging Face",
    "Its rows no longer say which spans belong to one answer. Each entry was read as an alternative, so "
    "multi-span questions score differently from the official file. Use that file for figures to quote.",
)
UNSPLIT = Check(
    "unsplit_alternatives",
    'Golds that hold a "|"',
    "Each was read as one answer. If it separates accepted answers, give --alternatives '|'.",
)
_PROMPT = re.compile(r"\s*(?:Passage|Context):\s*(.+)\nQuestion:\s*(.+?)(?:\s*\nAnswer:)?\s*", re.DOTALL)


def read_table(sheet: Sheet, context: Context) -> list[Reading]:
    if not sheet.head:
        if sheet.document is not None:
            raise no_layout(sheet)
        found = sheet.log.found.get(MALFORMED.kind)
        first = " At {}: {}.".format(*found.cases[0]) if found else ""
        raise InputError(
            f"{sheet.name} has no rows that can be read.{first} Expected a row a question, with named columns."
        )
    reader = _TableReader(sheet, context)
    fields = reader.fields
    reading = Reading(
        sheet.name,
        each_row(sheet.rows(), reader.read, sheet.log),
        sheet.log,
        has_gold=fields.gold is not None,
        has_predictions=fields.prediction is not None,
        has_ids=fields.id is not None,
        answers="choice" if reader.is_choice else "text",
        rule=reader.rule,
    )
    return [reading]


class _TableReader:
    def __init__(self, sheet: Sheet, context: Context) -> None:
        self.sheet, self.log, self.settings = sheet, sheet.log, context.settings
        self.fields = fields = fields_of(sheet, context)
        self.used = fields.used
        self.passages: dict[str, Passage] = {}
        self.nested = [name for name in (fields.gold, fields.prediction, "validated_answers") if name]
        self.nested += fields.options if len(fields.options) == 1 else []
        self.decimal_commas = {name: decimal_commas_in(sheet, name) for name in (fields.gold, fields.prediction)}
        self.is_choice = self.settings.rule == "choice" or (bool(fields.options) and not self.settings.rule)
        self.rule = "choice" if self.is_choice else self._text_rule()
        if self.is_choice and fields.gold:
            self._learn_keys()

    def _text_rule(self) -> str | None:
        if self.settings.rule or not self.fields.gold:
            return self.settings.rule
        golds = [self._cells(row).get(self.fields.gold) for row in self.sheet.head]
        if any(map(is_squad_shaped, golds)):
            if "url" in self.sheet.columns:  # Hugging Face's Quoref has it, its SQuAD does not
                raise ask_for_rule(self.sheet.name, f"the entries of `{self.fields.gold}`")
            return "squad"
        return "drop" if any(isinstance(gold, dict) for gold in golds) else None

    def _learn_keys(self) -> None:
        letters = {str(key).strip().upper() for key in self.sheet.examples(self.fields.gold)}
        last = max((OPTION_LETTERS.index(key) for key in letters & set(OPTION_LETTERS)), default=1)
        self.bare_letters = tuple(OPTION_LETTERS[: max(last, 1) + 1])
        if not self.fields.options:
            self.log.note(f"{self.sheet.name} lists no options; they were taken as A to {self.bare_letters[-1]}.")
        examples = []
        for values in map(self._cells, self.sheet.head):
            try:
                examples.append((as_text(values.get(self.fields.gold or "")), self._options(values)))
            except BadRow:
                continue  # reported when its turn comes
        readings = (keys.by_letter, keys.by_index, keys.by_number, keys.by_text)
        fitting = keys.fitting_readings(readings, examples)
        self.key_readings = [keys.by_letter] if keys.by_letter in fitting else fitting

    def _cells(self, row: Row) -> dict[str, Any]:
        if not self.sheet.is_flat:
            return row.values
        return row.values | {name: unflatten(row.values[name]) for name in self.nested if name in row.values}

    def _options(self, values: dict[str, Any]) -> tuple[str, ...]:
        if self.is_choice and self.fields.options:
            return keys.options_in(values, self.fields.options)
        return self.bare_letters if self.is_choice and self.fields.gold else ()

    def read(self, row: Row) -> Entry:
        fields, values = self.fields, self._cells(row)
        id = as_id(values.get(fields.id)) if fields.id else None
        extras = scalars(values, self.used)
        if fields.language:
            extras["language"] = as_label(values.get(fields.language))
        text, passage = self._question_and_passage(values)
        options = self._options(values)
        question, language = None, extras.get("language", "")
        if fields.gold:
            golds = self._golds(row, values, options)
            if fields.question and not text.strip() and golds[0].is_blank:
                raise BadRow("it has neither a question nor a gold answer")
            name = id or (content_id(text, passage, options, language) if fields.question else str(row.place.number))
            question = Question(name, text, golds, row.place, passage, options, extras)
            question.has_gold_list = not self.is_choice and is_gold_list(values[fields.gold])
        if not fields.prediction:
            return question, None
        try:
            prediction = self._prediction(row, values, options)
        except BadRow as error:
            self.log.report(UNUSABLE, row.place, str(error))
            return question, None
        if options:
            prediction.choices = Choices(options)
        if question is None:
            content = fingerprint(text, passage.digest if passage else 0, options, language) if text.strip() else None
            wording = text if fields.question and not passage and not options else None
            prediction.lookup, prediction.extras = Lookup(id, content, wording), extras
        return question, prediction

    def _question_and_passage(self, values: dict[str, Any]) -> tuple[str, Passage | None]:
        fields = self.fields
        question = as_text(values.get(fields.question)) if fields.question else ""
        text = as_text(values.get(fields.passage)) if fields.passage else ""
        if not text and question and (prompt := _PROMPT.fullmatch(question)):
            self.log.note(f"The prompts in {fields.question!r} were split into passage and question.")
            text, question = prompt.groups()
        name = as_text(values.get(fields.passage_id)) if fields.gold and fields.passage_id else ""
        if not text and not name:
            return question, None
        key = text or name  # an id without its text still tells which questions belong together
        if key not in self.passages:
            self.passages[key] = Passage(text, name)
        return question, self.passages[key]

    def _answer(self, row: Row, column: str | None, value: Any) -> Any:
        if (pattern := self.decimal_commas[column]) and isinstance(value, str) and pattern.fullmatch(value):
            self.log.report(DECIMAL_COMMA, row.place, quoted(value))
            return value.replace(",", ".")
        return value

    def _golds(self, row: Row, values: dict[str, Any], options: tuple[str, ...]) -> tuple[Gold, ...]:
        if self.fields.gold not in values:
            raise BadRow(f"it has no {self.fields.gold!r}")
        value = values[self.fields.gold or ""]
        if self.is_choice:
            index = keys.agreed_index(self.key_readings, value, options)
            if index is None:
                raise BadRow(f"the key {quoted(value)} does not name exactly one option; give it as a letter")
            return keys.option_gold(index)
        separator = self.settings.alternatives
        golds = golds_in(self._answer(row, self.fields.gold, value), values.get("validated_answers"), separator)
        if is_flattened_drop(value) and len({gold.spans for gold in golds if gold.kind == "single_span"}) > 1:
            self.log.report(FLATTENED, row.place)
        if not separator and isinstance(value, str) and "|" in value:
            self.log.report(UNSPLIT, row.place, quoted(value))
        return golds

    def _prediction(self, row: Row, values: dict[str, Any], options: tuple[str, ...]) -> Prediction:
        fields = self.fields
        answer = values.get(fields.prediction or "")
        value = answer.get("value", answer) if isinstance(answer, dict) else answer
        if is_absent(value):
            raise BadRow(f"{fields.prediction!r} is absent, null or NaN")
        prediction = Prediction(
            as_spans(value if self.is_choice else self._answer(row, fields.prediction, value)), row.place
        )
        if self.is_choice and fields.gold and keys.by_letter not in self.key_readings:
            index = keys.agreed_index(self.key_readings, prediction.text, options)  # written like the key
            prediction.spans = prediction.spans if index is None else (OPTION_LETTERS[index],)
        for metric, column in fields.stored.items():
            if (score := as_number(values.get(column))) is not None:
                prediction.stored[metric] = score
        seen, head = values.get(fields.characters_seen), None
        details: tuple[Any, Any] = (), None
        try:
            head = as_label(values.get(fields.head)) or None
            if fields.output:
                prediction.generation = Generation(output=as_text(values.get(fields.output)))
            if isinstance(answer, dict):
                details = model_details(answer)
        except BadRow as error:
            self.log.report(BAD_DETAILS, row.place, str(error))
        prediction.evidence = Evidence(head, *details, None if seen is None else as_integer(seen))
        return prediction


TABLE = each_file(lambda sheet, context: True, read_table)
