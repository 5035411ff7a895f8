"""Each system's vote on each question, with one code for answers that are the same."""

import re
from typing import NamedTuple
from unicodedata import normalize

import numpy as np
import pandas as pd

from drop_dash.analysis.ranking_questions import SharedQuestions
from drop_dash.model.options import OPTION_NAMES
from drop_dash.text.words import forms

NO_VOTE, GOLD = -1, 0
_OPTION = re.compile(r"([A-Z]{1,2})\. (.*)", re.DOTALL)
_NEGATIVE = re.compile(r"\s*[-−]\d")
_LONGEST_ANSWER = 300  # longer texts are the same only if they are written the same


class Votes(NamedTuple):
    shared: SharedQuestions
    codes: np.ndarray  # a row a system, a column a question

    def shown(self, question: int, code: int) -> str:
        """As a system that votes for it wrote it. An option has the letter that goes with the gold shown."""
        shared = self.shared
        voter = list(shared.systems)[int((self.codes[:, question] == code).argmax())]
        answers = [str(run.frame["prediction"].iloc[rows[question]]) for run, rows in shared.repeats(voter)]
        key = _option_key if _is_choice(shared) else _text_key
        keys = list(map(key, answers))
        commonest = max(keys, key=keys.count)
        options = shared.run.questions[shared.rows[shared.reference][question]].options if _is_choice(shared) else ()
        named = (f"{letter}. {option}" for letter, option in zip(OPTION_NAMES, options, strict=False))
        return next((option for option in named if key(option) == commonest), answers[keys.index(commonest)])


def votes_of(shared: SharedQuestions) -> Votes:
    """A system with repeats votes once, for the answer that most of them give, or not at all."""
    key = _option_key if _is_choice(shared) else _text_key
    code_of_key, code_of_text = {"": NO_VOTE}, {}

    def encode(answers: pd.Series) -> np.ndarray:
        positions, texts = pd.factorize(answers.fillna(""))
        found = texts.tolist()
        for text in found:
            if text not in code_of_text:
                code_of_text[text] = code_of_key.setdefault(key(text), len(code_of_key))
        return np.array([code_of_text[text] for text in found], dtype=np.int64)[positions]

    votes = []
    for name in shared.systems:
        each = np.full((len(shared.repeats(name)), len(shared)), GOLD)
        for codes, (run, rows) in zip(each, shared.repeats(name), strict=True):
            is_wrong = run.frame[run.rule.exact].to_numpy()[rows] < 1
            answers = encode(run.frame["prediction"].iloc[rows[is_wrong]])
            if not _is_choice(shared):
                # "Three" for the gold 3 fails, but it sides with the gold.
                answers[(answers != NO_VOTE) & (answers == encode(run.frame["gold"].iloc[rows[is_wrong]]))] = GOLD
            codes[is_wrong] = answers
        middle = np.sort(each, axis=0)[len(each) // 2]  # what more than half give is always in the middle
        votes.append(np.where((each == middle).mean(axis=0) > 0.5, middle, NO_VOTE))
    return Votes(shared, np.array(votes))


def _is_choice(shared: SharedQuestions) -> bool:
    return shared.run.rule.answers == ("choice",)


def _option_key(answer: str) -> str:
    """Its text, since runs may order the options differently. Empty if the answer names no option."""
    found = _OPTION.fullmatch(answer)
    return normalize("NFC", found[2].strip()) or found[1] if found else ""


def _text_key(answer: str) -> str:
    if len(answer) > _LONGEST_ANSWER:
        return answer
    # In any order, so that a list of spans is the same as those spans in one string.
    return "-" * bool(_NEGATIVE.match(answer)) + " ".join(sorted(forms(answer)))
