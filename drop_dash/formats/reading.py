"""What a reader is given and what it gives back."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeVar

from drop_dash.files.sheet import Row, Sheet
from drop_dash.formats.fields import Columns
from drop_dash.model.problems import MALFORMED, BadRow, Log
from drop_dash.model.records import Prediction, Question
from drop_dash.model.settings import Settings

T = TypeVar("T")
Pair = tuple[Question | None, Prediction | None]
AnswerForm = Literal["text", "byte range", "choice"]


@dataclass
class Context:
    options: Settings
    log: Log
    role: Literal["alone", "gold", "beside gold"]
    mapped_fields: set[str] = field(default_factory=set)

    def columns(self, file: str, names: list[str]) -> Columns:
        # A gold file's `answer` stays its gold, even if the run's column of that name is mapped to the prediction.
        mapping = [pair for pair in self.options.columns if self.role != "gold" or pair[0] != "prediction"]
        columns = Columns(file, names, mapping)
        self.mapped_fields.update(columns.mapped)
        return columns


@dataclass
class Reading:
    """`pairs` is lazy, so that a large file is scored while it streams."""

    file: str
    pairs: Iterable[Pair]
    has_gold: bool
    has_predictions: bool
    has_ids: bool = True
    answers: AnswerForm = "text"
    rule: str | None = None  # if the layout implies one
    model: str | None = None
    # Options that this file leaves a choice in, as {option: (the one taken, all of them)}.
    choices: dict[str, tuple[str, list[str]]] = field(default_factory=dict)


class Layout(NamedTuple):
    recognises: Callable[[Sheet, Context], bool]
    read: Callable[[Sheet, Context], Reading]


def each_row(rows: Iterable[Row], read: Callable[[Row], T], log: Log) -> Iterator[T]:
    """A bad row is reported and does not stop the rest."""
    for row in rows:
        try:
            yield read(row)
        except BadRow as error:
            log.report(MALFORMED, row.place, str(error))


def scalars(values: dict[str, Any], used: set[str] | frozenset[str]) -> dict[str, Any]:
    """The user's own columns, kept to sort and slice by."""
    if used.issuperset(values):
        return {}
    return {name: value for name, value in values.items() if name not in used and not isinstance(value, list | dict)}
