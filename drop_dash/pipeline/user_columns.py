"""Turns raw columns into dimensions: the declared ones, and the user's own."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from drop_dash.files.values import as_label, as_number
from drop_dash.formats.fields import plain_name
from drop_dash.model.columns import NONE, Dimension
from drop_dash.text.search import fold

_MOST_NUMBERS_AS_GROUPS = 30
_MOST_GROUPS = 200
_RARE_SHARE = 0.005
# A column of this name is a verdict or the model's own view of one, whatever it holds.
_OUTCOME_NAME = re.compile(
    r"(^|[^a-z])(score|correct|wrong|loss|nll|acc|accuracy|em|f1|error|reward|judge|verdict|passed|success|fail|failed"
    r"|conf|confidence|prob|probability|logprob|logit|outcome|cause|pred|predicted|prediction|response|output"
    r"|generated|completion)(s|ness)?([^a-z]|$)|^(is_|exact_)?(match|right|pass|ok)$|^answer_(len|tokens|words|chars)"
)


def as_groups(column: pd.Series, dimension: Dimension) -> pd.Categorical:
    """Text categories in reading order. Nothing is null, since a null group would vanish from every table."""
    if isinstance(column.array, pd.Categorical):
        return column.array
    codes, found = pd.factorize(column, use_na_sentinel=False)
    labels = pd.Series([NONE if pd.isna(value) else value for value in found], dtype="str")
    if dimension.most:
        labels = _common_only(labels, np.bincount(codes), dimension.most)
    rank = {value: position for position, value in enumerate(dimension.order)}

    def reading_order(value: str) -> tuple[bool, int, float, str]:
        number = as_number(value)
        return (
            value in (NONE, "other"),
            rank.get(value, len(rank)),
            np.inf if number is None else number,
            fold(value),
        )

    return pd.Categorical(labels, categories=sorted(labels.unique(), key=reading_order)).take(codes)


def _common_only(labels: pd.Series, counts: np.ndarray, most: int) -> pd.Series:
    """A rare "which river" becomes "which …", or "other" if that is rare too."""
    for fallback in (labels.str.replace(r" .*", " …", regex=True), "other"):
        totals = pd.Series(counts).groupby(labels).sum().sort_values(ascending=False, kind="stable")
        common = totals[totals >= max(3, counts.sum() * _RARE_SHARE)].index[:most]
        labels = labels.where(labels.isin(common), fallback)
    return labels


def add_user_columns(
    frame: pd.DataFrame, extras: Sequence[dict[str, Any]], declared: Sequence[Dimension]
) -> tuple[list[Dimension], list[str]]:
    """Adds them to `frame`. Gives the dimensions that they make, and the names of the columns."""
    expected = {plain_name(dimension.name): dimension.name for dimension in declared}
    reserved = {*frame.columns, *expected.values(), "prediction"}
    dimensions, names = [], []
    for original in dict.fromkeys(name for values in extras for name in values):
        labels = pd.Series([as_label(values.get(original)) or None for values in extras], dtype="str")
        name = expected.get(plain_name(original), original)
        if name in expected.values() and name not in frame and not _is_from_answer(name, declared):
            frame[name] = labels
            continue
        name = original
        while name in reserved or name in frame or not name:
            name += "_in_file"
        names.append(name)
        if dimension := _add_column(frame, name, labels):
            dimensions.append(dimension)
    return dimensions, names


def _is_from_answer(name: str, declared: Sequence[Dimension]) -> bool:
    return any(dimension.from_answer for dimension in declared if dimension.name == name)


def _add_column(frame: pd.DataFrame, name: str, labels: pd.Series) -> Dimension | None:
    distinct = labels.dropna().unique()
    from_answer = _OUTCOME_NAME.search(re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()) is not None
    numbers = {label: as_number(label) for label in distinct}
    odd = [label for label, number in numbers.items() if number is None and not _is_blank_number(label)]
    is_numeric = len(distinct) > 0 and not odd and not any(re.match(r"0\d|\d{16}", label) for label in distinct)
    if is_numeric and (len(distinct) > _MOST_NUMBERS_AS_GROUPS or any(n and n % 1 for n in numbers.values())):
        frame[name] = values = labels.map(numbers).astype(float)
        if values.nunique() < 2 or f"{name}_range" in frame:
            return None
        frame[f"{name}_range"], order = _quartiles(values)
        return Dimension(f"{name}_range", f"{name} (quartiles)", from_answer, order, is_user_column=True)
    frame[name] = labels
    is_grouping = len(distinct) <= _MOST_GROUPS and len(distinct) <= max(12, len(labels) / 2)
    is_prose = len(distinct) > 0 and np.mean([len(label) for label in distinct]) > 80
    return Dimension(name, name, from_answer, is_user_column=True) if is_grouping and not is_prose else None


def _is_blank_number(label: str) -> bool:
    return label.lower() in ("nan", "na", "n/a", "null", "none", "inf", "-inf", "infinity", "-infinity")


def _quartiles(values: pd.Series) -> tuple[pd.Series, tuple[str, ...]]:
    edges = np.unique(values.quantile([0.25, 0.5, 0.75], interpolation="lower"))
    quarter = pd.Series(np.searchsorted(edges, values), index=values.index).where(values.notna())
    bounds = values.groupby(quarter).agg(["min", "max"])
    for digits in (3, 6, 17):
        names = {key: f"{low:.{digits}g} to {high:.{digits}g}" for key, (low, high) in bounds.iterrows()}
        if len(set(names.values())) == len(names) and (digits > 3 or values.abs().max() < 1000):
            break
    return quarter.map(names), tuple(names.values())
