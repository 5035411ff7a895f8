"""What every reader produces, whatever the file looked like."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from xxhash import xxh3_64_intdigest

from drop_dash.model.problems import Place

# The kinds of gold in TyDi QA - WANA.
NO_ANSWER, YES_NO, SPAN = "no_answer", "yes_no", "minimal_span"
_WHITE_SPACE = b" \t\r\n"


class Passage:
    """A passage held in memory. Questions that share it share the object."""

    __slots__ = ("_digest", "_text", "id")
    on_disk = False

    def __init__(self, text: str, id: str | None = None) -> None:
        self._text = text
        self._digest: int | None = None
        self.id = id or f"{self.digest:016x}"[:12]

    @property
    def digest(self) -> int:
        if self._digest is None:
            # Exports differ in white space; that does not make it another passage.
            self._digest = xxh3_64_intdigest(self._text.encode().translate(None, _WHITE_SPACE))
        return self._digest

    @property
    def text(self) -> str:
        return self._text

    @property
    def utf8(self) -> bytes:
        return self._text.encode()


class Gold(NamedTuple):
    """One accepted answer. Its `spans` are parts of that one answer, never alternatives."""

    kind: str
    spans: tuple[str, ...]
    offsets: tuple[tuple[int, int], ...] = ()  # in the benchmark's own unit

    @property
    def is_blank(self) -> bool:
        return not (self.spans and self.spans[0].strip())


class Operand(NamedTuple):
    value: float
    sign: int
    is_constant: bool


class ModelSpan(NamedTuple):
    """Characters that the model says it used, in the passage ("p") or the question ("q")."""

    where: str
    start: int
    end: int


@dataclass(slots=True)
class Question:
    id: str
    text: str
    golds: tuple[Gold, ...]
    place: Place
    passage: Passage | None = None
    options: tuple[str, ...] = ()
    extras: dict[str, Any] = field(default_factory=dict)

    @property
    def accepted_option(self) -> tuple[str, ...]:
        """The text of the gold option, whose letter `golds` holds. Empty if there is none."""
        letter = self.golds[0].spans[0] if self.options else ""
        return (self.options[ord(letter) - ord("A")],) if letter else ()

    @property
    def content(self) -> int:
        return content_key(self.text, self.passage, self.options, self.extras.get("language"))


@dataclass(slots=True)
class Prediction:
    """`id`, `content` and `asked` are the ways to find its question, best first; any may be absent."""

    spans: tuple[str, ...]
    place: Place
    id: str | None = None
    content: int | None = None
    asked: str | None = None
    head: str | None = None
    extras: dict[str, Any] = field(default_factory=dict)
    stored: dict[str, float] = field(default_factory=dict)  # scores found in the file, never trusted
    model_spans: tuple[ModelSpan, ...] = ()
    operands: tuple[Operand, ...] | None = None
    characters_seen: int | None = None
    byte_range: tuple[int | None, int | None] = (None, None)
    log_probabilities: tuple[float, ...] = ()
    scored_strings: tuple[str, ...] = ()
    prompt: str | None = None
    output: str | None = None
    options: tuple[str, ...] = ()  # in the order that the model saw them
    # The same question under each prompt, which may order the options its own way. None where a log lacks it.
    variants: "dict[str, tuple[Question, Prediction] | None] | None" = None

    @property
    def text(self) -> str:
        return " ".join(self.spans)


def content_key(text: str, passage: Passage | None, options: tuple[str, ...], language: object) -> int:
    """Identifies a question by what it says, whatever the order of its options."""
    parts = "\x1f".join((text, *sorted(options), str(language or "")))
    return xxh3_64_intdigest(parts.encode().translate(None, _WHITE_SPACE), passage.digest if passage else 0)


def content_id(content: int) -> str:
    return f"{content:016x}"


def spans_gold(spans: tuple[str, ...], offsets: tuple[tuple[int, int], ...] = ()) -> Gold:
    kind = "multi_span" if len(spans) > 1 else "single_span" if spans and spans[0].strip() else "none"
    return Gold(kind, spans or ("",), offsets)


def show_spans(spans: tuple[str, ...]) -> str:
    return spans[0] if len(spans) == 1 else " | ".join(sorted(spans))
