"""Which of a log's numbers are scores, and which of those is the headline."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from drop_dash.files.values import as_number
from drop_dash.model.options import VERDICT
from drop_dash.model.problems import Log, listed
from drop_dash.model.records import Prediction

# In `Prediction.stored`: the log calls the answer right although it does not contain the gold, so tests or a judge
# decided. No comparison of texts can overrule that.
JUDGED = "judged right"
_OUR_NAMES = {"exact_match": "em", "exact": "em", "f1_score": "f1", "accuracy": "acc"}
# They may lie between 0 and 1, but higher is not better.
_NO_SCORE = re.compile(
    r"perplexity|brier|bits_per|bypass|logprob|likelihood|toxic|stereotype|bias"
    r"|(^|_)(ppl|error|loss|wer|cer|ter|mse|mae|diff|distance|length)($|_)"
)
_MAY_BE_PERCENT = ("em", "f1", "acc")


def our_name(metric: str) -> str:
    return _OUR_NAMES.get(metric, metric)


def names_no_score(metric: str) -> bool:
    return _NO_SCORE.search(metric.lower()) is not None


def logged_numbers(values: Mapping[str, Any]) -> dict[str, float]:
    """For `Prediction.stored`. A pair or a list is an ingredient of a figure for the whole task, and is left out."""
    numbers = ((name, as_number(value)) for name, value in values.items() if not isinstance(value, list | dict))
    return {our_name(name): number for name, number in numbers if number is not None}


def share_metrics(predictions: Sequence[Prediction], log: Log) -> list[str]:
    """The scores from 0 to 1, the headline first. Percentages are made such, and other numbers become columns."""
    numbers: defaultdict[str, list[float]] = defaultdict(list)
    for prediction in predictions:
        for name, number in prediction.stored.items():
            numbers[name].append(number)
    numbers.pop(VERDICT, None)
    shares, others = [], []
    for name, values in numbers.items():
        top, may_be_percent = max(values), name in _MAY_BE_PERCENT or set(values) <= {0, 100}
        if min(values) < 0 or top > (100 if may_be_percent else 1) + 1e-6 or names_no_score(name):
            others.append(name)
            continue
        shares.append(name)
        if top > 1:
            scale = 100 if top > 1 + 1e-6 else 1  # a sum of probabilities may pass 1 by a rounding error
            if scale == 100:
                log.note(f"The logged {name} runs from 0 to 100, and was read as a percentage.")
            for stored in (prediction.stored for prediction in predictions if name in prediction.stored):
                stored[name] = min(stored[name] / scale, 1.0)
    if others:
        log.note(f"These logged numbers are no scores from 0 to 1, and were kept as columns: {listed(others, 8)}.")
    for prediction in predictions if others else ():
        prediction.extras |= {name: prediction.stored.pop(name) for name in others if name in prediction.stored}
    return sorted(shares, key=lambda name: name != "f1")
