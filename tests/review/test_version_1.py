"""Every release must read version_1.jsonl with this meaning. Never edit it: a new format gets a new file.

Its questions, answers and notes are model-written.
"""

import json
from datetime import UTC, datetime
from pathlib import Path

from drop_dash.review import ReviewStore, Subject, answer_key
from drop_dash.review.entries import EDIT_FIELDS

FILE = Path(__file__).with_name("version_1.jsonl")
LONG_ANSWER = (
    "The passage names three bridges, and the oldest of them was rebuilt twice, so the answer is the stone bridge."
)
LONG_KEY = "The passage names three bridges, and the oldest of them was … #9793b9c3fad33315"


def test_the_file_keeps_its_meaning():
    state = ReviewStore(FILE).state()
    assert state.problems == ()
    assert state.tags == {
        ("0a1b2c3d4e5f6071", "the Vltava"): ("other name",),
        ("0a1b2c3d4e5f6071", "Labe"): ("wrong entity",),
        ("1122334455667788", "Příliš starý mlýn"): ("překlep",),
        ("99aabbccddeeff00", LONG_KEY): ("verbose",),
    }
    assert {key: [note[:3] for note in notes] for key, notes in state.notes.items()} == {
        ("0a1b2c3d4e5f6071", "the Vltava"): [
            ('The gold says "Moldau".\nIt is the same river.', "first-author", datetime(2026, 12, 1, 9, 2, 16, 0, UTC)),
            ("Both names are in the passage.", "second-author", datetime(2026, 12, 1, 9, 4, 49, 0, UTC)),
        ]
    }
    assert state.wrong_golds == {"1122334455667788"}
    assert state.marked_reviewed == {("fedcba9876543210", "")}
    assert state.tag_keys == {"other name": 1, "wrong entity": 2, "unused": 9, "překlep": None, "verbose": None}


def test_answers_keep_their_keys():
    assert answer_key(LONG_ANSWER) == answer_key(LONG_KEY) == LONG_KEY
    assert answer_key(" Mly\u0301n\u00a0u\r\n\třeky ") == "Mlýn u řeky"
    assert answer_key("x" * 80) == "x" * 80
    assert answer_key("x" * 81).startswith("x" * 60 + "… #")
    assert answer_key(LONG_ANSWER + "!") != LONG_KEY


def test_the_file_can_be_continued(tmp_path):
    copy = tmp_path / "review.jsonl"
    copy.write_bytes(FILE.read_bytes())
    store = ReviewStore(copy)
    store.remove_tag(Subject("99aabbccddeeff00", LONG_ANSWER), "verbose")
    assert "verbose" not in store.state().tag_keys
    assert copy.read_bytes().startswith(FILE.read_bytes())


def test_the_file_has_every_kind_of_edit():
    assert {json.loads(line)["edit"] for line in FILE.read_bytes().splitlines()} == set(EDIT_FIELDS)
