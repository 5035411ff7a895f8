"""Tables as text, CSV, Markdown and LaTeX. In each, a user's text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

import pandas as pd

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_NUMBER = re.compile(r"[+-]?(\d[\d,]*\.?\d*|\.\d+)([eE][+-]?\d+)?%?")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_LATEX = str.maketrans(
    {
        **{sign: "\\" + sign for sign in "&%$#_{}"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "[": "{[}",
        "*": "{*}",
    }
)


def percent(share: float, digits: int = 1) -> str:
    return "" if pd.isna(share) else f"{round(100 * share, digits) + 0.0:.{digits}f}"


def points(difference: float) -> str:
    """Signed. A small difference gets a second decimal, so that its side of zero shows."""
    return f"{round(100 * difference, 2) + 0.0:+.{2 if 0.00005 <= abs(difference) < 0.0005 else 1}f}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def one_line(text: str) -> str:
    """Without line breaks or the control codes that a terminal would act on."""
    return _CONTROL.sub(" ", text)


def markdown_literal(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|$~&#!])", r"\\\1", one_line(text))


def cells(table: pd.DataFrame, digits: int = 1) -> list[list[str]]:
    """The header, then the rows, with shares as percentages."""
    rows = table.itertuples(index=False, name=None)
    shown = [[percent(cell, digits) if isinstance(cell, float) else str(cell) for cell in row] for row in rows]
    return [list(map(str, table.columns)), *shown]


def numeric_columns(table: pd.DataFrame) -> list[bool]:
    return [pd.api.types.is_numeric_dtype(kind) for kind in table.dtypes]


def as_text(table: pd.DataFrame) -> str:
    rows = [list(map(one_line, row)) for row in cells(table)]
    layout = list(
        zip((max(map(len, column)) for column in zip(*rows, strict=True)), numeric_columns(table), strict=True)
    )
    return "\n".join(
        "  ".join(
            cell.rjust(width) if is_number else cell.ljust(width)
            for cell, (width, is_number) in zip(row, layout, strict=True)
        ).rstrip()
        for row in rows
    )


def _inert(cell: object) -> object:
    """A spreadsheet would run a cell that starts like a formula; an apostrophe makes it text."""
    if isinstance(cell, str):
        return "'" + cell if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell
    return "" if cell != cell else cell


def _csv(rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(_inert, row) for row in rows)
    return text.getvalue()


def questions_csv(table: pd.DataFrame) -> str:
    """Scores unrounded, from 0 to 1."""
    return _csv([list(table.columns), *zip(*(table[name].tolist() for name in table.columns), strict=True)])


def as_csv(table: pd.DataFrame, signature: str) -> str:
    return _csv([*cells(table, 2), [f"# {signature}"]])


def as_markdown(table: pd.DataFrame, signature: str) -> str:
    header, *rows = [list(map(markdown_literal, row)) for row in cells(table)]
    rule = ["---:" if is_number else "---" for is_number in numeric_columns(table)]
    lines = ["| " + " | ".join(row) + " |" for row in (header, rule, *rows)]
    return "\n".join([*lines, "", markdown_literal(signature), ""])


def latex_literal(text: str) -> str:
    return one_line(text).translate(_LATEX)


def as_latex(table: pd.DataFrame, signature: str) -> str:
    header, *rows = [" & ".join(one_line(cell).translate(_LATEX) for cell in row) + r" \\" for row in cells(table)]
    columns = "".join("r" if is_number else "l" for is_number in numeric_columns(table))
    body = [r"\hline", header, r"\hline", *rows, r"\hline"]
    return "\n".join([f"% {one_line(signature)}", rf"\begin{{tabular}}{{{columns}}}", *body, r"\end{tabular}", ""])
