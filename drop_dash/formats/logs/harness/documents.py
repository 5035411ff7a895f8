"""A row's `doc`: the data set's own record of a question."""

import re
from contextlib import suppress
from typing import Any

from drop_dash.files.sheet import Row
from drop_dash.files.values import as_id, as_text
from drop_dash.formats import options as keys
from drop_dash.formats.fields import field_of
from drop_dash.formats.reading import Context, scalars
from drop_dash.model.problems import BadRow
from drop_dash.model.records import Passage, Question

_NUMBERED_OPTION = re.compile(r"(choice|option|ending|sol|answer)_?\d", re.IGNORECASE)


class Documents:
    """Makes questions of one log's documents, which mostly have the same fields, and may share passages."""

    def __init__(self, file: str, context: Context) -> None:
        self.file, self.context = file, context
        self._passages: dict[str, Passage] = {}
        self._fields: dict[tuple[str, ...], tuple[str | None, str | None, list[str], set[str]]] = {}

    def _fields_of(self, doc: dict[str, Any]) -> tuple[str | None, str | None, list[str], set[str]]:
        """Those of the question, the passage and the options, and all that are not the user's own columns."""
        columns = self.context.columns(self.file, list(doc))
        asked, background = (
            next((name for name in columns.candidates(field) if not isinstance(doc.get(name), list | dict)), None)
            for field in ("question", "passage")
        )
        options = keys.option_columns(doc) or [name for name in doc if _NUMBERED_OPTION.fullmatch(name)]
        used = {name for name in doc if field_of(name) not in (None, "language")} | {asked or "", *options}
        return asked, background, options, used

    def question(self, row: Row, doc: dict[str, Any], prompt: str) -> Question:
        if (names := tuple(doc)) not in self._fields:
            self._fields[names] = self._fields_of(doc)
        asked, background, option_columns, used = self._fields[names]
        text = as_text(doc.get(asked)) if asked else prompt
        question = Question(as_id(row.values.get("doc_id")), text, (), row.place, extras=scalars(doc, used))
        with suppress(BadRow):  # the field has an option's name, but may hold something else
            question.options = keys.options_in(doc, option_columns) if option_columns else ()
        if background and (passage := as_text(doc.get(background))):
            if passage not in self._passages:
                self._passages[passage] = Passage(passage, as_text(doc.get("section_id")))
            question.passage = self._passages[passage]
        return question
