"""The parts of an output that state nothing: thinking, special tokens and invented questions."""

import re
from collections.abc import Iterator

from drop_dash.text.stated.phrases import phrases

_TAG = r"(?:seed:)?(?:think|thinking|thought|thoughts|reasoning|scratchpad|cot)"
_THINKING_MARK = re.compile(
    rf"<{_TAG}>|\[think\]|◁think▷|<\|begin_of_thought\|>|<\|start_thinking\|>|<\|channel\|?>(?:analysis|thought)"
    rf"|(?P<close></{_TAG}>|\[/think\]|◁/think▷|<\|end_of_thought\|>|<\|end_thinking\|>|<channel\|>"
    r"|<\|channel\|>final|assistantfinal)",
    re.IGNORECASE,
)
# gpt-oss with its special tokens removed: "analysisWe need...assistantfinalB".
_BARE_ANALYSIS = re.compile(r"analysis(?=[A-Z])")
_ROLE = r"(?:assistant|model)\b"
_SPECIAL_TOKEN = re.compile(
    rf"<(?:\|im_start\||\|start_header_id\||\|start\||start_of_turn)>{_ROLE}|<\|constrain\|>\w{{0,10}}"
    r"|<[|｜][^<>\n]{1,40}[|｜]>|</?s>|<(?:pad|unk|bos|eos|start_of_turn|end_of_turn|extra_id_\d{1,3})>"
    r"|\[(?:/?INST|PAD|CLS|SEP)\]"
)
_END_OF_TURN = re.compile(
    r"</s>|<eos>|<end_of_turn>|<[|｜](?:im_end|eot_id|endoftext|end.of.text|end.of.sentence)[|｜]>"
)
_QUESTION_WORDS = "|".join(word.capitalize() for word in phrases("question"))
_QUESTION_HEADING = re.compile(
    rf"\n[#* ]{{0,6}}(?:(?:{_QUESTION_WORDS}|QUESTION)(?: \d{{1,4}})?\*{{0,2}}[:：՝]|The following are multiple)"
)


def _thinking(output: str) -> tuple[list[tuple[int, int]], bool]:
    """Where the model thinks, and whether it was still thinking at the end."""
    ranges: list[tuple[int, int]] = []
    opened = 0 if _BARE_ANALYSIS.match(output) else None
    if ">" in output or "K]" in output or "k]" in output or "▷" in output or "assistantfinal" in output:
        for mark in _THINKING_MARK.finditer(output):
            if not mark["close"]:
                opened = mark.start() if opened is None else opened
            elif opened is None:  # the opening tag was part of the prompt
                ranges = [(0, mark.end())]
            else:
                ranges.append((opened, mark.end()))
                opened = None
    if opened is not None:
        ranges.append((opened, len(output)))
    return ranges, opened is not None


def thinking_ranges(output: str) -> list[tuple[int, int]]:
    """The start and end of each thinking block, with its tags, in order."""
    return _thinking(output)[0]


def visible_text(output: str) -> tuple[str, bool]:
    """The output with spaces in place of thinking and special tokens, and whether its thinking never ends."""
    ranges, is_unfinished = _thinking(output)
    parts, position = [], 0
    for start, end in ranges:
        parts += [output[position:start], " " * (end - start - 1), "\n"]
        position = end
    text = "".join(parts) + output[position:]
    if "<" not in text and "[" not in text:
        return text, is_unfinished
    blanked = _SPECIAL_TOKEN.sub(lambda token: " " * len(token[0]), text)
    turn_end = _END_OF_TURN.search(text, len(blanked) - len(blanked.lstrip()))
    return blanked[: turn_end.start()] if turn_end else blanked, is_unfinished


def question_headings(text: str) -> Iterator[int]:
    """Where a line starts a new question, such as "Question:"."""
    return (heading.start() for heading in _QUESTION_HEADING.finditer(text))
