"""Statements that a word or a mark announces: "the answer is", a box, a tag, a JSON key.

Each function gets the place of that word, and looks a limited distance around it.
"""

import json
import re
from collections.abc import Sequence
from typing import NamedTuple

from drop_dash.text.stated.letters import listed_letters, option_with_text, read_letter, read_option
from drop_dash.text.stated.phrases import any_of
from drop_dash.text.stated.texts import LONGEST_ANSWER, clean, is_remark, read_braces, read_text


class Output(NamedTuple):
    text: str  # without what is ignored
    lowered: str
    options: Sequence[str] | None  # None when the answer is a text


class Found(NamedTuple):
    answer: str
    start: int
    end: int


_GAP = r"[ *_,\u200e\u200f]{0,6}+"
_COLON = r"[:：՝=]|[-–—](?= )"
_ANSWER_WORD = re.compile(r"答案|answer\b|(?!answer)[^\W\d_]{4,12}+")
_AFTER_ANSWER_WORD = re.compile(
    rf"(?:{_GAP}(?:(?P<link>{any_of('link')}|{_COLON})"
    rf"|(?P<correct>{any_of('correct')})|{any_of('filler')}|(?:choice|option)\b)){{0,8}}"
)
_TO_THE_QUESTION = re.compile(r" (?:to|for|na) [^\n.]{1,200}?(?= (?:is|je)\b)")
_HEADING_END = re.compile(r"[*_ ]{0,4}\n")
_QUALIFIER = re.compile(rf"(?<!\w)(?:(?:the|my) )?(?:(?P<correct>{any_of('correct')}) )?\w{{0,4}}$")
_DOUBT = re.compile(rf"\b(?:{any_of('condition')}[^.\n:]*|(?:{any_of('negation')}) (?:\w+ )?)$")
_NEGATED = re.compile(rf"[ *:–-]{{0,4}}(?:{any_of('link')} (?:\w+ )?)?(?:{any_of('option')} )?{any_of('negation')}")
_LINK_AFTER = re.compile(rf"(?:[ '’]|-[նը]? ?){any_of('link_after')}$|(?<=[a-zçəğıöşü]{{3}})d[ıiuü]r$")
_COMMAND = re.compile(r"\\[a-z]{1,8} ?")
_JSON_KEY = re.compile(r"(?:answer|choice|option|letter)[\"'] ?: {0,4}")
_JSON_VALUE = re.compile(r"\"(?:[^\"\\]|\\.)*+\"|'[^'\n]*+'|\[[^\[\]]*+\]|[-\d][\d.eE+-]*+|true|false|null")
_IS_LETTER = re.compile(
    rf"[^\n]{{0,100}}?(?:\b{any_of('link', 'option')}|:|to(?= \())"
    rf"(?:{_GAP}{any_of('filler')}){{0,3}}"
)
_CORRECT_OPTION = re.compile(
    rf"\w+ (?:{any_of('option', 'link')}|one)(?:{_GAP}(?:{any_of('link', 'filler')}|:)){{0,5}}"
)
_LETTER_IS = re.compile(
    rf"(?:\b{any_of('option')} [*(]{{0,3}}\w|\(\w(?=\))|(?<![\w'])\w)[*)]{{0,3}}(?: \([^()\n]{{1,60}}\))?"
    rf" {any_of('link', 'option')} (?:(?:{any_of('filler')}|the|only) ){{0,3}}$"
)
_ENDS_CLAUSE = re.compile(rf"\w+(?: {any_of('option')}| one| match)?\*{{0,2}}(?:[.,!\n]|$| {any_of('because')})")
_JOINED = re.compile(rf"\b\w\)?(?:,| {any_of('either', 'both')}) $")
_CHOOSE = re.compile(rf"\b{any_of('choose')}(?:{_GAP}{any_of('link', 'filler')}){{0,3}}")
_CONCLUSION = re.compile(rf"\b{any_of('conclusion')}{_GAP}[:：՝]")


def _read(output: Output, start: int, value_start: int) -> Found | None:
    """The statement from `start` on, whose answer begins at `value_start`."""
    if output.options is None:
        text = read_text(output.text, value_start)
        return Found(text[0], start, text[1]) if text and not is_remark(text[0]) else None
    option = read_option(output.text, value_start, output.options)
    if not option or (_NEGATED.match(output.lowered, option[1]) and not _is_option_text(output, *option)):
        return None
    begins_list = option[0] == "A" and "\n" in output.text[value_start : option[1]]
    if begins_list and listed_letters(output.text[value_start : option[1] + 400])[:2] == ["A", "B"]:
        return None
    return Found(option[0], start, option[1])


def _is_option_text(output: Output, letter: str, end: int) -> bool:
    """Whether the option's own text follows its letter, as in "(B) not guilty"."""
    option = output.options[ord(letter) - ord("A")] if output.options and letter else ""
    return bool(option) and option[:10].lower() in output.lowered[end : end + 16]


def whole_answer(value: str, options: Sequence[str] | None) -> str:
    """The answer that a tag, a box or a pattern encloses."""
    if options is None:
        boxed = value.find("\\boxed{")
        braces = read_braces(value, boxed + len("\\boxed")) if boxed >= 0 else None
        return clean(braces[0] if braces else value)
    option = read_option(value, 0, options)
    return option[0] if option else option_with_text(value, options)


def _enclosed(output: Output, value: str, start: int, end: int) -> Found | None:
    answer = whole_answer(value, output.options)
    return Found(answer, start, end) if answer else None


def tag(output: Output, at: int) -> Found | None:
    """<answer>B</answer>; the closing tag may be missing, as it often is the stop sequence."""
    opening = output.lowered.rfind("<", max(at - 7, 0), at)
    if opening < 0 or output.lowered[opening + 1 : at] not in ("", "final_", "final-", "final"):
        return None
    start = at + len("answer>")
    value, closing, rest = output.text[start : start + LONGEST_ANSWER].partition("</")
    if output.options is None and ("answer is" in value.lower() or "answer:" in value.lower()):
        return None  # a sentence, which the later rules read
    return _enclosed(output, value, opening, start + len(value) + len(closing) + rest[:20].find(">") + 1)


def json_value(output: Output, at: int) -> Found | None:
    """{"answer": "B"}, also in a code fence or in JSON that is cut off."""
    key = _JSON_KEY.match(output.lowered, at)
    value = key and _JSON_VALUE.match(output.text, key.end(), key.end() + LONGEST_ANSWER)
    name_start = max(output.text.rfind(quote, max(at - 16, 0), at) for quote in "\"'")
    prefix = output.lowered[name_start + 1 : at].strip("_ ")
    if not value or name_start < 0 or prefix not in ("", "final", "correct", "best", "selected", "answer", "short"):
        return None
    try:
        parsed = json.loads(value[0], parse_int=str, parse_float=str, strict=False)
    except ValueError:
        parsed = value[0].strip("[]'")
    if parsed is None:
        return Found("", name_start, value.end())
    answer = ", ".join(map(str, parsed)) if isinstance(parsed, list) else str(parsed)
    return _enclosed(output, answer, name_start, value.end())


def box(output: Output, at: int) -> Found | None:
    r"""\boxed{B}"""
    command = _COMMAND.match(output.lowered, at)
    if not command or not output.text.startswith("{", command.end()):
        return None
    braces = read_braces(output.text, command.end())
    return braces and _enclosed(output, braces[0], at, braces[1])


def hashes(output: Output, at: int) -> Found | None:
    """GSM8K's "#### 14". Anywhere but on the last line, or with words, it is a Markdown heading."""
    value = output.text[at + len("####") : at + 60].strip()
    if len(value.split()) != 1 or output.text[at + 60 : at + LONGEST_ANSWER].strip():
        return None
    is_number = any(map(str.isdigit, value))
    return _read(output, at, at + len("####")) if is_number or len(value) <= 3 else None


def answer_phrase(output: Output, at: int) -> Found | None:
    """ "The answer is B", "Answer: 14", "Doğru cevap B'dir"."""
    lowered = output.lowered
    word = _ANSWER_WORD.match(lowered, at)
    if not word:
        return None
    question = _TO_THE_QUESTION.match(lowered, word.end())
    rest = _AFTER_ANSWER_WORD.match(lowered, (question or word).end())
    before = _QUALIFIER.search(lowered, max(at - 24, 0), at)
    if not rest or not before:
        return None
    start, end = before.start(), rest.end()
    is_heading = _HEADING_END.match(lowered, end) and lowered[max(start - 3, 0) : start].strip(" ")[-1:] in "#*\n"
    if rest["link"] or is_heading or (output.options and (before["correct"] or rest["correct"])):
        return _read(output, start, end)
    if word[0].startswith(("answer", "odpově")):
        return None
    # The other languages put "is" last, or do without it.
    found = _read(output, start, end)
    if not found or output.options:
        return found
    link = _LINK_AFTER.search(found.answer)
    return found._replace(answer=clean(found.answer[: link.start()])) if link else None


def is_doubted(output: Output, start: int) -> bool:
    """Whether the statement at `start` is only supposed ("if..., the answer is") or denied ("a wrong answer is")."""
    return _DOUBT.search(output.lowered, max(start - 100, 0), start) is not None


def correct_option(output: Output, at: int) -> Found | None:
    """ "The correct option is B", "B is correct"."""
    lowered = output.lowered
    if not output.options or lowered[at - 1 : at].isalpha():
        return None
    phrase = _CORRECT_OPTION.match(lowered, at)
    if phrase and (found := _read(output, at, phrase.end())):
        return found
    clause = _ENDS_CLAUSE.match(lowered, at)
    subject = clause and _LETTER_IS.search(lowered, max(at - 100, 0), at)
    letter = subject and read_letter(output.text, subject.start(), output.options)
    if not (clause and subject and letter) or _JOINED.search(lowered, max(subject.start() - 12, 0), subject.start()):
        return None
    return Found(letter[0], subject.start(), clause.end())


def closest(output: Output, at: int) -> Found | None:
    """ "The closest option to this value is (D)"."""
    position = at
    for _ in range(3):
        phrase = output.options and _IS_LETTER.match(output.lowered, position)
        if not phrase or ". " in phrase[0]:
            return None
        position = phrase.end()
        if found := _read(output, at, position):
            return found
    return None


def chosen(output: Output, at: int) -> Found | None:
    """ "I choose B"."""
    phrase = _CHOOSE.match(output.lowered, at)
    return _read(output, at, phrase.end()) if phrase and output.options else None


def conclusion(output: Output, at: int) -> Found | None:
    """ "Conclusion: (B)", "Result: 14"."""
    heading = _CONCLUSION.match(output.lowered, at)
    found = heading and _read(output, at, heading.end())
    if not found or output.options:
        return found
    is_last = not output.text[found.end : found.end + LONGEST_ANSWER].strip(" .\n")
    return found if is_last else None
