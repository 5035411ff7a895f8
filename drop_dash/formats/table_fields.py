"""Decides what each column of a table is for, and refuses where that is open."""

import re
from dataclasses import dataclass
from typing import Any

from drop_dash.files.sheet import Sheet
from drop_dash.files.values import unflatten
from drop_dash.formats.fields import UNNAMED_FIRST, Columns, field_of, named
from drop_dash.formats.options import option_columns
from drop_dash.formats.reading import Context
from drop_dash.model.problems import ColumnsUnclear, Log, listed

_ANSWER_LIKE = re.compile(r"(answer|prediction|pred|output|response|guess)s?$", re.IGNORECASE)
_STORED_SCORES = {"em": "em", "exact_match": "em", "f1": "f1", "f1_score": "f1", "acc": "acc"}
# Recomputed, or the row numbers that pandas writes.
_IGNORED = ("maximizing_ground_truth", "validated_answers", UNNAMED_FIRST, "Unnamed: 0", "__index_level_0__")


@dataclass(frozen=True)
class Fields:
    id: str | None
    question: str | None
    passage: str | None
    passage_id: str | None
    gold: str | None
    prediction: str | None
    head: str
    language: str | None
    output: str | None
    characters_seen: str
    options: list[str]
    stored: dict[str, str]  # metric: column

    @property
    def used(self) -> frozenset[str]:
        single = [column for column in vars(self).values() if isinstance(column, str)]
        return frozenset([*single, *self.options, *self.stored.values(), *_IGNORED])


def fields_of(sheet: Sheet, context: Context) -> Fields:
    columns = context.columns(sheet.name, sheet.columns)
    first: dict[str, Any] = {name: next(iter(sheet.examples(name)), None) for name in sheet.columns}
    if sheet.is_flat:
        first = {name: unflatten(value) for name, value in first.items()}
    taken = {column for field, found in columns.mapped.items() for column in found if field != "options"}
    free = {name: value for name, value in first.items() if name not in taken}
    options = option_columns(free, next(iter(columns.mapped.get("options", [])), None))
    gold, prediction = _answer_columns(columns, first, options, context, sheet.log)
    output = columns.find("model_output")
    id, question = columns.find("id"), columns.find("question")
    if not id and not question and context.role != "alone" and UNNAMED_FIRST in first:
        id = UNNAMED_FIRST
        sheet.log.note(f"The unnamed first column of {sheet.name}, a pandas index, was read as the id.")
    fields = Fields(
        id=id,
        question=question,
        passage=columns.find("passage"),
        passage_id=columns.find("passage_id"),
        gold=gold,
        prediction=prediction or output,
        head=columns.find("head") or "predicted_ability",
        language=columns.find("language"),
        output=output,
        characters_seen=named(sheet.columns, "max_passage_length") or "max_passage_length",
        options=options,
        stored={metric: column for name, metric in _STORED_SCORES.items() if (column := named(free, name))},
    )
    _check_enough(fields, sheet, context)
    return fields


def _answer_columns(
    columns: Columns, first: dict[str, Any], options: list[str], context: Context, log: Log
) -> tuple[str | None, str | None]:
    found = {
        "gold": [column for column in columns.candidates("gold") if column not in options],
        "prediction": columns.candidates("prediction") or columns.candidates("generated_answer"),
    }
    for column in columns.candidates("answer"):
        is_explorers = isinstance(first[column], dict) and "value" in first[column]
        has_prediction = found["prediction"] or columns.candidates("model_output")
        # With the question beside it and no other gold, `answer` is how gold files look.
        is_bare = context.role == "beside gold" and not columns.candidates("question")
        is_prediction = not has_prediction and context.role != "gold" and bool(found["gold"] or is_bare)
        role = "prediction" if is_explorers or is_prediction else "gold"
        if role not in columns.mapped:
            found[role].append(column)
        if is_prediction and not is_explorers:
            found[role] += [name for name in first if field_of(name) is None and _ANSWER_LIKE.search(name)]
            log.note(f"The column {column!r} of {columns.file} was read as the prediction.")
    if context.role == "beside gold" and found["prediction"]:
        found["gold"] = []  # the gold file is the authority
    return columns.only("gold", found["gold"]), columns.only("prediction", found["prediction"])


def _check_enough(fields: Fields, sheet: Sheet, context: Context) -> None:
    if not fields.gold and not fields.prediction:
        needed = "a gold or a prediction column"
    elif not fields.gold and not fields.id and not fields.question:
        needed = "an id or a question column beside the prediction"
    elif not fields.id and not fields.question and not (fields.prediction and context.role == "alone"):
        needed = "an id or a question column beside the gold"
    else:
        return
    raise ColumnsUnclear(
        f"{sheet.name} has the columns {listed(sheet.columns, 12)}. Expected {needed}, or a benchmark's own "
        "layout. Name the columns with --map FIELD=COLUMN, for example --map gold=truth --map prediction=guess."
    )
