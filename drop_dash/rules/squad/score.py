"""EM and F1 of SQuAD 1.1 and 2.0."""

import re
import string
from collections import Counter
from collections.abc import Sequence

_ARTICLES = re.compile(r"\b(a|an|the)\b")
_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)


def tokens(text: str) -> list[str]:
    return _ARTICLES.sub(" ", text.lower().translate(_NO_PUNCTUATION)).split()


def score_answer(predicted: str, gold: str) -> tuple[float, float]:
    guess, wanted = tokens(predicted), tokens(gold)
    em = float(guess == wanted)
    if not guess or not wanted:
        return em, em
    shared = (Counter(guess) & Counter(wanted)).total()
    return em, 2 * shared / (len(guess) + len(wanted))


def counted_golds(golds: Sequence[str]) -> list[str]:
    """Golds that normalise to nothing are passed over; with none left the answer is the empty string."""
    return [gold for gold in golds if tokens(gold)] or [""]


def score_question(predicted: str, golds: Sequence[str]) -> tuple[float, float]:
    scores = [score_answer(predicted, gold) for gold in counted_golds(golds)]
    return max(em for em, _ in scores), max(f1 for _, f1 in scores)
