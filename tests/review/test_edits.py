import getpass
import json

import pytest

from drop_dash.model.problems import InputError
from drop_dash.review import MAX_NOTE_LENGTH, MAX_TAG_LENGTH, ReviewStore, Subject
from tests.review.examples import MILL, RIVER, meaning, notes


@pytest.fixture(params=["file", "memory"])
def store(request, tmp_path):
    return ReviewStore(tmp_path / "review.jsonl" if request.param == "file" else None, author="first")


def test_the_first_edit_creates_a_file_that_people_can_read(tmp_path):
    store = ReviewStore(tmp_path / "review.jsonl")
    assert store.state().tags == {}
    assert store.merge(b"").added == 0
    assert list(tmp_path.iterdir()) == []
    entry_id = store.add_tag(MILL, "překlep")
    text = store.path.read_text(encoding="utf-8")
    assert "Příliš starý mlýn" in text
    line = json.loads(text)
    assert (line["id"], line["author"], line["question_id"]) == (entry_id, getpass.getuser(), "q2")
    assert (line["question"], line["drop_dash_review"], line["fingerprint_version"]) == (MILL.question, 1, 1)
    assert store.to_bytes() == store.path.read_bytes()


def test_a_tag_follows_the_answer_and_a_wrong_gold_the_question(store):
    store.add_tag(RIVER, " other  name ")
    same = Subject(RIVER.fingerprint, " the\nVltava", "another id")
    other = RIVER._replace(answer="Labe")
    assert store.state().tags == {same.key: ("other name",)}
    assert store.state().is_reviewed(same.key)
    assert not store.state().is_reviewed(other.key)
    store.set_wrong_gold(RIVER)
    assert store.state().is_reviewed(other.key)


def test_renaming_onto_a_tag_merges_the_two_and_can_be_undone(store):
    store.add(RIVER, ["a", "b"])
    store.add_tag(MILL, "a")
    store.assign_key("a", 1)
    store.assign_key("b", 2)
    before = store.state()
    rename = store.rename_tag("a", "b")
    assert store.state().tags == {RIVER.key: ("b",), MILL.key: ("b",)}
    assert store.state().tag_keys == {"b": 2}
    store.undo(rename)
    store.rename_tag("a", "a")
    assert meaning(store.state()) == meaning(before)


def test_a_key_has_one_tag_and_a_tag_one_key(store):
    store.add(RIVER, ["a"])
    for tag, key in [("a", 1), ("b", 2), ("b", 1)]:
        store.assign_key(tag, key)
    assert list(store.state().tag_keys.items()) == [("b", 1), ("a", None)]


def test_several_edits_are_undone_and_redone_together(store):
    store.set_note(RIVER, "old")
    before = store.state()
    ids = store.add(RIVER, "one tag", "new", gold_is_wrong=True)
    after = store.state()
    assert after.tags == {RIVER.key: ("one tag",)}
    assert (notes(after), after.wrong_golds) == ([("first", "new")], {RIVER.fingerprint})
    undo = store.undo(*ids)
    assert meaning(store.state()) == meaning(before)
    store.undo(undo)
    assert meaning(store.state()) == meaning(after)


def test_adding_nothing_marks_the_answer_as_reviewed(store):
    store.add(RIVER)
    assert store.state().is_reviewed(RIVER.key)
    store.set_reviewed(RIVER, False)
    assert not store.state().is_reviewed(RIVER.key)


def test_a_state_is_reused_until_an_edit_and_never_changes(store):
    store.add_tag(RIVER, "a")
    before = store.state()
    assert store.state() is before
    store.add_tag(RIVER, "b")
    assert store.state().revision != before.revision
    assert before.tags == {RIVER.key: ("a",)}
    with pytest.raises(TypeError):
        before.tags[MILL.key] = ("a",)


@pytest.mark.parametrize(
    "note", ['{"drop_dash_review": 2}', "one\u2028two\x85three\r\nfour\0", "\ufeff😀", "n" * MAX_NOTE_LENGTH]
)
def test_any_note_comes_back_as_written(store, note):
    store.set_note(RIVER, note)
    assert (notes(store.state()), store.state().problems) == ([("first", note)], ())


def test_half_a_surrogate_pair_can_be_saved(store):
    subject = Subject(RIVER.fingerprint, "cut \ud83d", "\ud83d", "\ud83d")
    store.add(subject, ["t\ud83d"], "n\ud83d")
    assert store.state().tags == {subject.key: ("t?",)}


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda store: store.add_tag(RIVER, " "), "1 to 60"),
        (lambda store: store.add(RIVER, ["fine", "t" * (MAX_TAG_LENGTH + 1)]), "61 characters"),
        (lambda store: store.add(RIVER, ["fine"], "n" * (MAX_NOTE_LENGTH + 1)), "Shorten it to 5,000"),
        (lambda store: store.rename_tag("a", ""), "1 to 60"),
        (lambda store: store.assign_key("a", 0), "1 to 9"),
        (lambda store: store.assign_key("a", 10), "1 to 9"),
        (lambda store: store.add_tag(Subject("q1"), "a"), "16 lower-case hex digits"),
        (lambda store: store.undo("absent"), "no entry 'absent'"),
    ],
)
def test_a_wrong_edit_saves_nothing(store, edit, message):
    with pytest.raises(InputError, match=message):
        edit(store)
    assert store.to_bytes() == b""
