"""Tables and pages as text, CSV, Markdown and LaTeX. In each, a user's text stays text."""

from drop_dash.report.content import Page
from drop_dash.report.export.latex import as_latex, latex_literal, page_as_latex
from drop_dash.report.export.markdown import as_markdown, markdown_literal, page_as_markdown
from drop_dash.report.export.plain import as_text, page_as_text
from drop_dash.report.export.spreadsheet import as_csv, page_as_csv, questions_csv
from drop_dash.report.export.values import cells, counted, in_sentence, numeric_columns, one_line, percent, points

__all__ = [
    "BOM", "as_csv", "as_latex", "as_markdown", "as_text", "cells", "counted", "in_sentence", "latex_literal",
    "markdown_literal", "numeric_columns", "one_line", "percent", "points", "questions_csv", "render",
]  # fmt: skip

# Spreadsheets read a CSV file as UTF-8 only if it starts with this.
BOM = "\ufeff"
_WRITERS = {"text": page_as_text, "markdown": page_as_markdown, "latex": page_as_latex, "csv": page_as_csv}


def render(page: Page, format: str) -> str:
    """The page's sentences and tables, with its signature. It ends with a line break."""
    return _WRITERS[format](page)
