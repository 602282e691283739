import pytest

from kbpassess.formats.links.checks import check_links
from linking.measures import measure
from linking.records import Link, Mention

GOLD = (
    "LDC\tG1\tMarta  Quill\tD1:9-19\tm.0a\tPER\tNAM\t1.0\tN\tY\tN\n"
    "LDC\tG2\tpoet\tD1:4-7\tm.0a\tPER\tNOM\t1.0\tN\tN\tN\n"
    "LDC\tG3\tDremmel\tD1:26-32\tNIL00001\tGPE\tNAM\t1.0\tY\tN\tN\n"
)
RUN = (
    "wren\tM1\tpoet\tD1:4-7\tm.0a\tPER\tNAM\t0.5\n"
    "wren\tM2\tMarta Quill\tD1:9-19\tm.0a\tPER\tNAM\t0.9\n"
    "wren\tM3\ttown\tD1:44-47\tNIL7\tLOC\tNOM\t0.4\n"
    "wren\tM4\tmarket\tD1:37-42\tNIL8\tFAC\tNOM\t0.4\n"
)


def list_ids(contents):
    return [mention.id for mention in contents.mentions]


def test_gold_gives_the_mentions_and_a_runs_other_spans_are_spurious(read):
    contents = read({"links.tab": GOLD, "runs/wren": RUN})
    assert contents.report.problems == []
    assert contents.mentions[0] == Mention("D1:9-19", "Marta Quill", "D1", 9, 19, "NAM")
    assert contents.links["D1:4-7"] == Link("m.0a", "PER", 1.0, "", "NOM")
    scores = measure(
        contents.link_runs[0].links, contents.links, contents.mentions, found=contents.found_mentions.values()
    )
    assert scores["strong_all_match"] == pytest.approx((2 / 4, 2 / 3))
    assert scores["strong_typed_all_match"] == pytest.approx((1 / 4, 1 / 3))  # The poet is no name.


def test_loose_gold_is_told_from_a_run_by_its_flags(read):
    contents = read({"a.tab": GOLD, "b.tab": RUN})
    assert (len(contents.links), [run.name for run in contents.link_runs]) == (3, ["b"])


def test_without_gold_the_runs_mentions_are_pooled(read):
    contents = read({"runs/a": RUN, "runs/b": "b\t1\tDremmel\tD1:26-32\tNIL1\tGPE\tNAM\t1\n"})
    assert contents.is_pooled
    assert (len(contents.mentions), contents.found_mentions) == (5, {})


def test_withheld_gold_gives_its_mentions_and_none_of_its_links(read):
    contents = read({"links.tab": GOLD}, without_key=True)
    assert (list_ids(contents), contents.links) == (["D1:9-19", "D1:4-7", "D1:26-32"], {})


def test_rows_take_the_ids_of_queries_on_their_spans(read):
    query = '<query id="EL1"><name>poet</name><docid>D1</docid><beg>4</beg><end>7</end></query>'
    contents = read({"queries.xml": f"<kbpentlink>{query}</kbpentlink>", "runs/wren": RUN})
    assert contents.link_runs[0].links["EL1"].link == "m.0a"
    assert len(contents.found_mentions) == 3


def test_a_mention_that_starts_or_ends_in_a_quote_region_is_left_out(read):
    contents = read({"links.tab": GOLD, "runs/wren": RUN, "docs/quote_regions.tsv": "D1\t32\t37\nD2\t0\t99\n"})
    assert list_ids(contents) == list(contents.links) == ["D1:9-19", "D1:4-7"]
    assert list(contents.link_runs[0].links) == ["D1:4-7", "D1:9-19", "D1:44-47"]


@pytest.mark.parametrize("row", ["D1\t1,200\t1,300", "D1\t1 200\t1 300", "D1\t9\t2"])
def test_a_doubtful_quote_region_is_refused(read, only_problem, row):
    assert only_problem(read({"quote_regions.tsv": row})).startswith("quote_regions.tsv:1: error: The line is not a")


def test_a_name_may_have_lost_a_line_break_of_its_document(read):
    contents = read({"runs/a": "a\t1\tSaint-Varn Bay\tD1:0-15\tNIL1\tLOC\tNAM\t1\n"})
    check_links(contents, mentions=contents.mentions, documents={"D1": "Saint-\nVarn\xa0 Bay"})
    assert contents.report.problems == []


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (RUN.replace("D1:9-19", "D1:19-9"), ":2: error: “D1:19-9” is not a document, a start and an end"),
        (RUN.replace("LOC\tNOM", "LOC\tPRO"), ":3: error: The mention type is “PRO”"),
        (RUN.replace("\tm.0a\tPER\tNAM\t0.5", ""), ":1: error: The line has 4 of the 8 columns"),
        (RUN.replace("FAC", "VEH"), ":4: warning: “VEH” is not a type"),
        (RUN.replace("wren\tM4", "rook\tM4"), ":4: warning: The run id changes"),
        (RUN.replace("44-47", "4-7"), ":3: warning: Line 1 already links"),
        (RUN.split("\n")[0].replace("\t", ";"), ":1: error: The columns are separated by semicolons"),
    ],
)
def test_a_bad_row_is_named(read, only_problem, text, problem):
    assert only_problem(read({"runs/wren": text})).startswith(f"runs/wren{problem}")
