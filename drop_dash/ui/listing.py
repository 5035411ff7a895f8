"""The question list and the question in view, as the browser fetches them."""

import secrets
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from drop_dash.model.causes import CAUSES
from drop_dash.model.problems import InputError
from drop_dash.model.run import ScoredRun
from drop_dash.report.export import percent

PAGE_ROWS = 100
_SHORT = 160


class Order(NamedTuple):
    sort: str = ""
    descending: bool = False
    grouped: bool = False


class Listing:
    """`rows[side]` are the listed questions' positions in each run; `every[side]` those that could be."""

    def __init__(
        self, runs: Sequence[ScoredRun], every: Sequence[np.ndarray], mask: np.ndarray, metric: str | None
    ) -> None:
        self.token = secrets.token_urlsafe(24)
        self.runs, self.every, self.metric = runs, every, metric
        self.rows = [positions[mask] for positions in every]
        self._ordered: tuple[Order, np.ndarray] | None = None

    def sort_keys(self) -> dict[str, str]:
        """Labels by key. With two runs, "b:" marks B's columns."""
        keys = {"": "File order"} | ({"difference": "B minus A"} if len(self.runs) > 1 else {})
        for side, run in enumerate(self.runs):
            own = {metric: run.rule.label(metric) for metric in run.metrics}
            own |= {name: name for name in ("prediction", "confidence") if name in run.frame}
            own |= {column.name: column.label for column in run.user_columns}
            own |= {
                found.name: found.label
                for found in run.listed_dimensions
                if found.from_answer and not found.is_user_column
            }
            prefix = f"{'AB'[side]}: " if len(self.runs) > 1 else ""
            keys |= {"b:" * side + name: prefix + label for name, label in own.items()}
        shared = {found.name: found.label for found in self.runs[0].listed_dimensions if not found.is_user_column}
        shared |= {"question": "Question", "gold": "Gold", "id": "Id"}
        return keys | {name: label for name, label in shared.items() if name not in keys}

    def _column(self, name: str, side: int = 0) -> pd.Series:
        return pd.Series(self.runs[side].frame[name].array.take(self.rows[side]))

    def _sort_values(self, key: str) -> pd.Series:
        if key == "difference" and self.metric and len(self.runs) > 1:
            return self._column(self.metric, 1) - self._column(self.metric)
        if not key or key not in self.sort_keys():
            return pd.Series(np.arange(len(self.rows[0])))
        side = int(len(self.runs) > 1 and key.startswith("b:"))
        return self._column(key[2 * side :], side)

    def _entries(self, order: Order) -> np.ndarray:
        """Indices into `rows`, in order. A passage's heading is the complement (~) of its first question's."""
        cached = self._ordered
        if cached and cached[0] == order:
            return cached[1]
        values = self._sort_values(order.sort)
        entries = values.sort_values(ascending=not order.descending, kind="stable").index.to_numpy()
        if order.grouped and len(entries):
            clusters = self._column("cluster")
            if pd.api.types.is_float_dtype(values):  # passages go by their mean
                means = values.groupby(clusters).transform("mean").iloc[entries]
                entries = means.sort_values(ascending=not order.descending, kind="stable").index.to_numpy()
            group = pd.factorize(clusters.to_numpy()[entries])[0]
            entries = entries[np.argsort(group, kind="stable")]
            starts = np.flatnonzero(np.diff(np.sort(group), prepend=-1))
            entries = np.insert(entries, starts, ~entries[starts])
        self._ordered = order, entries
        return entries

    def _find(self, key: str, positions: np.ndarray) -> np.ndarray:
        return np.flatnonzero(np.isin(positions, np.flatnonzero(self.runs[0].frame["key"] == key)))

    def page(self, order: Order, number: int, around: str | None) -> dict[str, Any]:
        """Page `number`, or the one that holds the question `around` together with its `position`."""
        entries, position = self._entries(order), None
        if around and len(found := self._find(around, self.rows[0])):
            position = int(np.flatnonzero(entries == found[0])[0])
            number = position // PAGE_ROWS
        shown = entries[number * PAGE_ROWS : (number + 1) * PAGE_ROWS]
        indices = np.where(shown < 0, ~shown, shown)
        sides = [self._records(side, indices) for side in range(len(self.runs))]
        sorted_by = self._sorted_values(order.sort, indices)
        rows = [
            self._heading(~entry) if entry < 0 else self._row(records, value)
            for entry, value, *records in zip(shown.tolist(), sorted_by, *sides, strict=True)
        ]
        return {"total": len(entries), "page": number, "position": position, "rows": rows}

    def _records(self, side: int, indices: np.ndarray) -> list[dict[str, Any]]:
        frame, rows = self.runs[side].frame, self.rows[side][indices]
        names = [
            name for name in ("key", "question", "gold", "prediction", "head", "outcome", self.metric) if name in frame
        ]
        columns = [frame[name].array.take(rows).tolist() for name in names if name]
        return [dict(zip(filter(None, names), values, strict=True)) for values in zip(*columns, strict=True)]

    def _sorted_values(self, key: str, indices: np.ndarray) -> list[str]:
        """The value sorted by, unless the row shows it anyway."""
        if key.removeprefix("b:") in ("", "difference", "question", "gold", "prediction", "head", self.metric):
            return [""] * len(indices)
        return list(map(_short, self._sort_values(key).iloc[indices].tolist()))

    def _row(self, records: list[dict[str, Any]], sorted_by: str) -> dict[str, Any]:
        first = records[0]
        answers = [
            {
                "text": record["prediction"][:_SHORT],
                "head": record.get("head") if record["outcome"] != "missing" else None,
                "score": percent(record[self.metric], 0),
                "outcome": record["outcome"],
            }
            for record in records
            if self.metric
        ]
        shown = {
            "question": first["question"][: 2 * _SHORT],
            "gold": max(records, key=lambda record: record.get(self.metric or "", 0))["gold"][:_SHORT],
        }
        return {"key": first["key"], **shown, "answers": answers, "sortedBy": sorted_by}

    def _heading(self, index: int) -> dict[str, Any]:
        clusters = self.runs[0].frame["cluster"].to_numpy()
        members = clusters[self.rows[0]] == clusters[self.rows[0][index]]
        scores = [
            ("AB"[side] + ": " if len(self.runs) > 1 else "")
            + ", ".join(
                f"{run.rule.label(name)} {percent(run.frame[name].to_numpy()[self.rows[side][members]].mean())}"
                for name in dict.fromkeys([run.rule.exact, run.rule.headline])
            )
            for side, run in enumerate(self.runs)
            if run.metrics
        ]
        passage, count = self.runs[0].questions[self.rows[0][index]].passage, int(members.sum())
        summary = " · ".join([f"{count:,} question{'s' * (count > 1)}", *scores])
        return {"heading": passage.id if passage else "(no passage)", "summary": summary}

    def question(self, key: str) -> dict[str, Any]:
        found = self._find(key, self.every[0])
        if not len(found):
            return {"key": key, "error": f"There is no question {key} here."}
        try:
            panes = [_pane(run, int(rows[found[0]])) for run, rows in zip(self.runs, self.every, strict=True)]
        except InputError as error:
            return {"key": key, "error": str(error)}
        return {"key": key, "panes": panes}


def _short(value: Any) -> str:
    return "" if pd.isna(value) else f"{value:.6g}" if isinstance(value, float) else str(value)[:_SHORT]


def _pane(run: ScoredRun, position: int) -> dict[str, Any]:
    question, rule, row = run.questions[position], run.rule, run.frame.iloc[position]
    # Further metrics only where they say something new.
    main = (rule.exact, rule.headline)
    telling = [name for name in run.metrics if name in main or all(row[name] != row[other] for other in main)]
    scores = [(rule.label(name), percent(row[name], 0)) for name in telling]
    facts = [name for name in ("language", "subject", "category", "topic", "grade", "year") if name in run.dimensions]
    remarks = [
        f"{found.check.label}: {detail}"
        for found in run.checks.values()
        if found.kind != "missing_prediction" and (detail := found.rows.get(position))
    ]
    return {
        "detail": rule.show(question, run.predictions[position], run.settings),
        "facts": [
            ("id", question.id),
            *[(rule.passage_noun, passage.id) for passage in [question.passage] if passage],
            *[
                (name, _short(row[name]))
                for name in [*facts, *(column.name for column in run.user_columns[:6])]
                if not pd.isna(row[name])
            ],
        ],
        "scores": scores,
        "outcome": row.get("outcome"),
        "head": row.get("head") if row.get("outcome") != "missing" else None,
        "cause": (row["cause"], CAUSES[row["cause"]].meaning) if row.get("cause", "correct") != "correct" else None,
        "remarks": remarks,
    }
