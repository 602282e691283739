from hypothesis import given
from hypothesis import strategies as st

from kbpassess.releases.differences import compare_keys
from kbpassess.releases.entries import Entry

GROUPS = st.lists(st.sampled_from("1234"), min_size=6, max_size=6)


def make_key(groups, verdict="correct", detail=""):
    return [Entry("Q", "s", text, "D", verdict, detail, group) for text, group in zip("abcdef", groups, strict=False)]


def compare(old, new):
    return [(d.change, d.text, d.before, d.after) for d in compare_keys(old, new)]


@given(GROUPS, GROUPS)
def test_classes_differ_exactly_when_the_partitions_do(old, new):
    is_same = [old.index(group) for group in old] == [new.index(group) for group in new]
    assert (compare(make_key(old), make_key(new)) == []) == is_same


def test_only_the_row_that_moved_is_reported():
    assert compare(make_key("11122"), make_key("77555")) == [("class", "c", "with “a”, “b”", "with “d”, “e”")]


def test_a_row_that_joins_or_leaves_the_key_moves_no_other():
    assert compare(make_key("1"), make_key("22")) == [("added", "b", "", "correct")]
    assert compare(make_key("22"), make_key("1")) == [("removed", "b", "correct", "")]


def test_verdicts_and_their_marks_are_compared():
    assert compare(make_key("1"), make_key([""], "wrong")) == [("verdict", "a", "correct", "wrong")]
    assert compare(make_key("1", detail="C"), make_key("1", detail="L")) == [
        ("verdict", "a", "correct (C)", "correct (L)")
    ]
