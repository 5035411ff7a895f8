"""Users' tags, notes and wrong golds, kept in one append-only file. The format is in docs/review.md."""

from drop_dash.review.entries import MAX_NOTE_LENGTH, MAX_TAG_LENGTH, AnswerKey, Subject, answer_key
from drop_dash.review.lines import UnreadableLine
from drop_dash.review.state import Note, ReviewState
from drop_dash.review.store import MergeResult, ReviewStore

__all__ = [
    "MAX_NOTE_LENGTH",
    "MAX_TAG_LENGTH",
    "AnswerKey",
    "MergeResult",
    "Note",
    "ReviewState",
    "ReviewStore",
    "Subject",
    "UnreadableLine",
    "answer_key",
]
