import pytest

from kbpassess.formats.keys import explain_unwritable, write_key
from validation.records import KeyRow, Response, Verdict

BARE = Response("Q1", "per:spouse", "Bo Tarn", "D1")
ROWS = {
    2010: ("1\tQ1\tpool\tper:spouse\tD1\t0\t0\tBo Tarn\tBo Tarn\t7\t2\n", BARE, {}),
    2011: ("1 Q1:per:spouse D1 2 7 Bo Tarn\n", BARE, {}),
    2012: (
        "1\tQ1:per:spouse\tD1\t2\t7\tBo Tarn\t0\t4:10\t3\t0:30\n",
        BARE._replace(filler_offsets="4:10", justification_offsets="0:30"),
        {"justification": "S"},
    ),
    2013: (
        "1\tQ1:per:spouse\tD1\tBo Tarn\t4-10\t20-25\t0-30\tC\tX\tL\tR\t7\n",
        BARE._replace(filler_offsets="4-10", entity_offsets="20-25", justification_offsets="0-30"),
        {"filler": "C", "entity": "X", "justification": "L"},
    ),
    2014: (
        "1\tQ1:per:spouse\tD2:0-30\tBo Tarn\tD1:4-10\tR\tR\t7\n",
        BARE._replace(filler_offsets="D1:4-10", justification_offsets="D2:0-30"),
        {"justification": "R"},
    ),
}


def row_2012(verdict="1", eclass="1", offsets="4:10"):
    return f"1\tQ1:per:spouse\tD1\t{verdict}\t{eclass}\tBo Tarn\t0\t{offsets}\t1\t0:30\n"


@pytest.mark.parametrize("year", ROWS)
def test_columns_are_read_and_written_in_the_order_of_their_year(read, year):
    line, response, marks = ROWS[year]
    row = KeyRow(response, Verdict.REDUNDANT, 7, marks)
    contents = read({"key.tsv": line})
    assert (contents.year, contents.key, contents.report.problems) == (year, [row], [])
    assert list(write_key([row], year)) == [line]


def test_a_file_for_each_pair_is_joined_and_may_be_empty(read):
    contents = read({"key/Q1:per:age": "", "key/Q1:per:spouse": row_2012(), "Q2_per_age": ""})
    assert (len(contents.key), len(contents.key_files), contents.report.problems) == (1, 3, [])


def test_a_comma_in_a_slot_name_stands_for_a_slash(read):
    (row,) = read({"key.tsv": "1 Q1:org:top_members,employees D1 1 1 Bo Tarn"}).key
    assert row.response.slot == "org:top_members/employees"


@pytest.mark.parametrize("row", [row_2012(verdict="0"), row_2012(eclass=""), row_2012(eclass="one")])
def test_a_row_without_judgment_or_class_is_left_out_with_a_warning(read, only_problem, row):
    contents = read({"key.tsv": row})
    assert contents.key == []
    assert only_problem(contents).startswith("key.tsv:1: warning:")


def test_an_unknown_judgment_is_refused(read, only_problem):
    problem = only_problem(read({"key.tsv": row_2012() + row_2012(verdict="yes")}))
    assert problem == "key.tsv:2: error: “yes” is not a judgment of 2012. Write one of 1, 2, 3, -1."


@pytest.mark.parametrize(
    ("key", "reported"),
    [
        (ROWS[2010][0] * 2, True),
        (row_2012() + row_2012(offsets="50:56"), False),
        (row_2012() + row_2012(verdict="-1", offsets="50:56"), True),
        (row_2012() + row_2012(eclass="2"), True),
        (ROWS[2013][0] * 2, False),
    ],
)
def test_duplicates_are_kept_and_reported_where_they_stop_the_scorer(read, key, reported):
    contents = read({"key.tsv": key})
    assert len(contents.key) == 2
    assert ["already judged at key.tsv:1" in problem.message for problem in contents.report.problems] == [
        True
    ] * reported


def test_writing_restarts_row_ids_drops_needless_classes_and_fills_in_marks():
    response = ROWS[2014][1]
    rows = [
        KeyRow(response, Verdict.CORRECT, 3),
        KeyRow(response, Verdict.INEXACT, 3),
        KeyRow(response._replace(query="Q2"), Verdict.WRONG),
    ]
    written = [line.split() for line in write_key(rows, 2014)]
    assert ["".join((fields[0], *fields[-3:])) for fields in written] == ["1CC3", "2XC0", "1WW0"]


@pytest.mark.parametrize(
    ("year", "row", "reason"),
    [
        (2012, KeyRow(BARE, Verdict.IGNORED), "ignored"),
        (2010, KeyRow(BARE._replace(filler="Bo\tTarn"), Verdict.WRONG), "TAB"),
        (2013, KeyRow(BARE._replace(filler="Bo\nTarn"), Verdict.WRONG), "line break"),
        (2010, KeyRow(BARE._replace(filler="Bo "), Verdict.WRONG), "ends with a space"),
        (2013, KeyRow(BARE._replace(query="Q:1"), Verdict.WRONG), "colon"),
        (2011, KeyRow(BARE._replace(docid="D 1"), Verdict.WRONG), "spaces separate"),
        (2014, KeyRow(BARE._replace(justification_offsets="D1:0-9,D2"), Verdict.WRONG), "without offsets"),
        (2013, KeyRow(BARE, Verdict.CORRECT, 0), "needs a class"),
        (2013, KeyRow(BARE, Verdict.REDUNDANT, 1_000_000), "needs a class"),
    ],
)
def test_a_row_that_would_trouble_the_scorer_is_explained(year, row, reason):
    assert reason in explain_unwritable(row, year)


def test_empty_spans_can_be_written_in_2014():
    assert explain_unwritable(KeyRow(BARE, Verdict.WRONG), 2014) is None
