import pytest
from hypothesis import given
from hypothesis import strategies as st

from kbpassess.formats.links.checks import check_links
from kbpassess.formats.links.mentions import write_mentions
from kbpassess.formats.links.rows import write_links
from linking.records import Link, LinkRun, Mention

MENTIONS = [Mention("EL1", "Varn", "D1", 4, 7), Mention("EL2", "Bo & Co", "D1")]
QUERIES = "".join(write_mentions(MENTIONS))
GOLD = "EL1\tE1\tPER\nEL2\tNIL01\tORG\n"
LINKS = {"EL1": Link("E1", "PER"), "EL2": Link("NIL01", "ORG")}


def test_a_linking_folder_is_read(read):
    contents = read({"queries.xml": QUERIES, "links.tab": GOLD, "runs/wren.tab": GOLD, "kb/a.jsonl": "never read"})
    assert (contents.mentions, contents.links, contents.link_runs) == (MENTIONS, LINKS, [LinkRun("wren", LINKS)])
    assert contents.is_linking
    assert contents.base.names == {"kb/a.jsonl"}
    assert not contents.report.problems


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("EL1 NIL", Link("NIL")),
        ("EL1\tE1\t0.5", Link("E1", "", 0.5)),
        ("EL1\tm.0zz1\tGPE\t0,5", Link("m.0zz1", "GPE", 0.5)),
        ("EL1\tE1\t\t1e-1", Link("E1", "", 0.1)),
        ("EL1\tNile", Link("Nile")),
        ("EL1\tVarn:_a_Life,_Told\tPER", Link("Varn:_a_Life,_Told", "PER")),
        ("EL1\tE1\tPER\tnw\tNO\tYES\tNO", Link("E1", "PER", None, "NW")),
    ],
)
def test_each_years_layout_is_read(read, row, expected):
    assert read({"runs/a": row}).link_runs == [LinkRun("a", {"EL1": expected})]


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + GOLD.replace("\n", "\t\r\n\r\n"),
        GOLD.replace("\t", "  "),
        GOLD.replace("NIL", "nil").replace("PER", "per"),
        "query_id\tentity_id\ttype\n" + GOLD,
        "# Made by hand\n" + GOLD + GOLD,
        GOLD.encode("utf-16"),
    ],
)
def test_links_as_people_save_them_give_the_clean_result(read, text):
    contents = read({"links.tab": text})
    assert (contents.links, contents.report.problems) == (LINKS, [])


@pytest.mark.parametrize(
    ("file", "text", "expected"),
    [
        ("runs/a", "EL1,E1,PER", ":1: error: The columns are separated by commas"),
        ("links.tab", GOLD + "EL3\n", ":3: error: The line does not start with a query id and a link"),
        ("links.tab", GOLD + "EL3\t\tPER\n", ":3: error: The line does not start"),
        ("links.tab", GOLD + "EL3\tPER\n", ":3: error: “PER” is neither an entry's id nor NIL"),
        ("links.tab", GOLD + "EL1\tE2\tPER\n", ":3: error: Line 1 already links “EL1” differently"),
        ("links.tab", "EL1\tE1\tE2\n", ":1: warning: “E2” is a second link"),
        ("links.tab", "PER\tE1\tEL1\n", ":1: error: The first column holds the type"),
        ("runs/a", "EL1\tE1\tPER\tn/a\nEL2\tE1\tPER\t1", ":1: warning: The confidence “N/A” was left out"),
        ("links.tab", "\n", "error: The file holds no links"),
        ("runs/a", "EL1\tE1\tPER\tnan", ":1: warning: The confidence “nan” was left out"),
        ("queries.xml", QUERIES.replace("<docid>D1</docid><beg>", "<beg>"), ":3: error: The query lacks"),
        ("queries.xml", QUERIES.replace("EL2", "EL1"), ":4: error: Two different queries"),
        ("queries.xml", QUERIES.replace(">7<", ">3<"), ":3: warning: The offsets of query EL1"),
    ],
)
def test_bad_input_is_reported_with_its_line(read, only_problem, file, text, expected):
    assert expected in only_problem(read({file: text}))


def test_a_run_that_answers_twice_is_taken_at_its_most_confident(read):
    assert read({"runs/a": "EL1\tE1\t0.2\nEL1\tE2\t0.7\nEL1\tE3\t0.1"}).link_runs[0].links["EL1"].link == "E2"


@pytest.mark.parametrize(
    ("file", "text", "is_gold"),
    [
        ("wren.tab", GOLD, False),
        ("gold.tab", GOLD, True),
        ("a", "EL1\tE1\tPER\tNW", True),
        ("links.tsv", "EL1\tE1\t1", False),
    ],
)
def test_a_loose_file_is_gold_by_its_columns_or_its_name(read, only_problem, file, text, is_gold):
    contents = read({file: text})
    assert (bool(contents.links), bool(contents.link_runs)) == (is_gold, not is_gold)
    assert "note: The file was taken for" in only_problem(contents)


def test_the_two_tasks_do_not_mix(read, only_problem):
    contents = read({"queries.xml": QUERIES, "runs/a": "Q1\tper:title\twren1\tNIL\n"})
    assert "error: The file is for entity linking, but runs/a is for slot filling" in only_problem(contents)


def test_a_run_with_its_own_mentions_is_matched_by_span(read):
    own = "".join(write_mentions([Mention("A", "Varn", "D1", 4, 7), Mention("EL1", "Old", "D1", 0, 2)]))
    contents = read({"queries.xml": QUERIES, "runs/a.xml": own, "runs/a.tab": "A\tE1\nEL1\tNIL\n"})
    assert contents.link_runs == [LinkRun("a", {"EL1": Link("E1"), "D1:0-2": Link("NIL")})]
    assert (contents.mentions, list(contents.found_mentions)) == (MENTIONS, ["D1:0-2"])


@pytest.mark.parametrize(
    ("run", "documents", "expected"),
    [
        (GOLD + "EL9\tNIL\n", {"D1": "Old Varn, Bo & Co"}, "runs/a:3: warning: There is no query “EL9”"),
        (GOLD, {"D1": "Old Varn"}, "queries.xml:4: warning: Query EL2 is “Bo & Co”, which is not in its document"),
        ("EL1\tNIL\n", {}, "runs/a: warning: 1 of 2 queries have no link here, starting with EL2"),
        (GOLD, {"D2": ""}, "queries.xml:3: warning: The document “D1” of query EL1 is missing"),
        (GOLD, {"D1": "Varn is old"}, "queries.xml:3: warning: Query EL1 is “Varn”, but its offsets point at “ is ”"),
    ],
)
def test_files_are_held_against_one_another(read, run, documents, expected):
    contents = read({"queries.xml": QUERIES, "runs/a": run})
    check_links(contents, mentions=MENTIONS, documents=documents)
    assert expected in str(contents.report.problems[0])


def test_written_links_have_a_type_and_no_zero_confidence():
    rows = [("A", Link("E1", "", 0.0)), ("B", Link("NIL1", "PER", None, "NW"))]
    assert list(write_links(rows)) == ["A\tE1\tUKN\t0.000001\n", "B\tNIL1\tPER\n"]


WORDS = st.text("aZé語<&'>.:_9", min_size=1, max_size=6)


@given(st.dictionaries(WORDS, st.tuples(WORDS, WORDS, st.integers(0, 99), st.integers(1, 100)), min_size=1, max_size=4))
def test_what_is_written_is_read_back(read, rows):
    mentions = [Mention(key, name, "D1", beg, beg + 3) for key, (name, _, beg, _) in rows.items()]
    links = {key: Link(link, "PER", percent / 100) for key, (_, link, _, percent) in rows.items()}
    contents = read({"queries.xml": "".join(write_mentions(mentions)), "runs/a": "".join(write_links(links.items()))})
    assert (contents.mentions, contents.link_runs) == (mentions, [LinkRun("a", links)])
