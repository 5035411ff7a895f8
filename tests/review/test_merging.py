import codecs
import json
from datetime import UTC, datetime
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from drop_dash.model.problems import InputError
from drop_dash.review import ReviewStore, lines, log
from drop_dash.review.lines import read_lines
from tests.review.examples import MILL, RIVER, meaning, merged, notes, tagged


def clock(year):
    return patch.object(log, "now", lambda: datetime(year, 1, 1, tzinfo=UTC))


def opened(tmp_path, data):
    (tmp_path / "review.jsonl").write_bytes(data)
    return ReviewStore(tmp_path / "review.jsonl")


@pytest.mark.parametrize("other_author", ["second", "first"])
def test_two_authors_tags_and_notes_add_up_even_under_one_name(other_author):
    a, b = ReviewStore(author="first"), ReviewStore(author=other_author)
    with clock(2026):
        a.add(RIVER, ["a"], "from a")
    with clock(2027):
        b.add(RIVER, ["b"], "from b")
    assert a.merge(b.to_bytes()) == (2, 0, ())
    assert a.merge(b.to_bytes()) == (0, 2, ())
    assert a.state().tags == {RIVER.key: ("a", "b")}
    assert notes(a.state()) == [("first", "from a"), (other_author, "from b")]


def test_deleting_a_note_leaves_the_other_authors():
    a, b = ReviewStore(author="first"), ReviewStore(author="second")
    a.set_note(RIVER, "from a")
    b.set_note(RIVER, "from b")
    a.merge(b.to_bytes())
    a.set_note(RIVER, "")
    assert notes(a.state()) == [("second", "from b")]


def test_a_later_edit_wins_over_a_clock_that_was_ahead(tmp_path):
    with clock(2090):
        store = opened(tmp_path, tagged("a", "b"))
    with clock(2026):
        store.remove_tag(RIVER, "a")
    with clock(2001):
        store.remove_tag(RIVER, "b")
        store.add_tag(RIVER, "a")
    assert merged(*reversed(store.to_bytes().splitlines(keepends=True))).tags == {RIVER.key: ("a",)}


SUBJECTS, TAGS = st.sampled_from([RIVER, MILL]), st.sampled_from("abc")
EDITS = st.one_of(
    st.tuples(st.sampled_from(["add_tag", "remove_tag", "set_note"]), SUBJECTS, TAGS),
    st.tuples(st.sampled_from(["set_wrong_gold", "set_reviewed"]), SUBJECTS, st.booleans()),
    st.tuples(st.just("rename_tag"), TAGS, TAGS),
    st.tuples(st.just("assign_key"), TAGS, st.sampled_from([None, 1, 2])),
    st.tuples(st.just("undo"), st.integers(0, 30)),
    st.tuples(st.just("merge")),
)


@given(st.lists(st.tuples(st.integers(0, 1), st.integers(2025, 2027), EDITS), min_size=8, max_size=30), st.randoms())
def test_the_order_and_repetition_of_lines_change_nothing(steps, random):
    stores = [ReviewStore(author="first"), ReviewStore(author="second")]
    ids = [[store.add_tag(RIVER, "a")] for store in stores]
    for who, year, (method, *arguments) in steps:
        if method == "merge":
            stores[who].merge(stores[1 - who].to_bytes())
            continue
        if method == "undo":
            arguments = [ids[who][arguments[0] % len(ids[who])]]
        with clock(year):
            ids[who].append(getattr(stores[who], method)(*arguments))
    a, b = (store.to_bytes() for store in stores)
    assert meaning(stores[0].state()) == meaning(merged(a))
    shuffled = (a + b + a).splitlines(keepends=True)
    random.shuffle(shuffled)
    stores[0].merge(b)
    stores[1].merge(a)
    for state in [merged(b, a), merged(*shuffled), stores[0].state(), stores[1].state()]:
        assert meaning(state) == meaning(merged(a, b))


def test_a_line_changed_in_one_copy_merges_the_same_either_way():
    a = tagged("one")
    b = a.replace(b'"one"', b'"two"')
    assert merged(a, b).tags == merged(b, a).tags == {RIVER.key: ("one", "two")}


def test_a_line_torn_at_any_byte_costs_no_other_entry():
    before, torn, after = tagged("a"), tagged("torn", subject=MILL), tagged("b")
    for length in range(1, len(torn) - 1):
        for start, line in [(before, 2), (before.rstrip(), 1)]:
            entries, problems = read_lines(start + torn[:length] + after, "file")
            assert [entry.tag for entry in entries] == ["a", "b"]
            assert [problem.line for problem in problems] == [line]


@pytest.mark.parametrize(
    "resave",
    [
        bytes.rstrip,
        lambda data: codecs.BOM_UTF8 + data,
        lambda data: codecs.BOM_UTF8 + data.replace(b"\n", b"\r\n").rstrip(),
        lambda data: data.replace(b"\n", b"\r\n\r\n"),
        lambda data: "".join(json.dumps(json.loads(x), sort_keys=True) + "\n" for x in data.splitlines()).encode(),
    ],
)
def test_files_saved_by_other_programs_still_concatenate(tmp_path, resave):
    store = opened(tmp_path, resave(tagged("a", "b")) + resave(tagged("c", "d")))
    store.add_tag(RIVER, "e")
    assert (store.state().tags, store.state().problems) == ({RIVER.key: tuple("abcde")}, ())


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"<<<<<<< HEAD\n", "not a whole entry"),
        (b'{"a":' * 5000 + b"\n", "not a whole entry"),
        (b'{"id": "q1"}\n', '"drop_dash_review" must be 1'),
        (tagged("x").replace(b"add_tag", b"paint"), '"edit" must be one of'),
        (tagged("x").replace(b'"x"', b"7"), '"tag" must be text'),
        (tagged("x").replace(b'Z"', b'"'), '"time" must be'),
        (tagged("x").replace(b'version": 1', b'version": 2'), '"fingerprint_version" must be 1'),
        (tagged("é").decode().encode("cp1252"), "not UTF-8"),
    ],
    ids=range(8),
)
def test_an_unreadable_line_is_reported_and_stays_in_the_file(tmp_path, line, cause):
    data = tagged("a") + line + tagged("b")
    store = opened(tmp_path, data)
    store.add_tag(RIVER, "c")
    assert store.state().tags == {RIVER.key: ("a", "b", "c")}
    assert store.to_bytes().startswith(data)
    for (problem,) in [store.state().problems, ReviewStore().merge(data, "review.jsonl").problems]:
        assert "review.jsonl line 2" in str(problem)
        assert cause in str(problem)


def test_a_merge_keeps_unknown_fields():
    data = tagged("a").replace(b'"tag":', b'"colour": "red", "tag":')
    store = ReviewStore()
    store.merge(data)
    assert store.to_bytes() == data


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (tagged("a") + b'{"drop_dash_review": 2}\n', "line 2 is in review format 2.*Upgrade"),
        (b'{"id": "q1", "prediction": "drop_dash_review"}\n', "is not a review"),
        (b"id,prediction\nq1,4\n", "is not a review"),
        (b"\x1f\x8b\x08\0\xff", "is not a review"),
        (tagged("a").decode().encode("utf-16"), "save it as UTF-8"),
    ],
    ids=range(5),
)
def test_a_newer_review_or_another_file_is_refused_untouched(tmp_path, data, message):
    store, memory = opened(tmp_path, data), ReviewStore()
    for action in [store.state, lambda: store.add_tag(RIVER, "b"), lambda: memory.merge(data)]:
        with pytest.raises(InputError, match=message):
            action()
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == {"review.jsonl": data}
    assert memory.to_bytes() == b""


def test_a_review_never_grows_past_what_can_be_opened(tmp_path, monkeypatch):
    store = opened(tmp_path, tagged("a"))
    monkeypatch.setattr(lines, "MAX_FILE_BYTES", len(store.to_bytes()) + 10)
    with pytest.raises(InputError, match="at most"):
        store.add_tag(RIVER, "b")
    assert store.state().tags == {RIVER.key: ("a",)}
