"""Find the answer that a model's raw output states. The rules are described in docs/reasoning.md."""

from drop_dash.text.stated.find import Statement, by_pattern, stated_option, stated_text
from drop_dash.text.stated.ignored import thinking_ranges
from drop_dash.text.stated.letters import Numbered
from drop_dash.text.stated.rules import RULE_LABELS
from drop_dash.text.stated.texts import looks_like_output

__all__ = [
    "RULE_LABELS",
    "Numbered",
    "Statement",
    "by_pattern",
    "looks_like_output",
    "stated_option",
    "stated_text",
    "thinking_ranges",
]
