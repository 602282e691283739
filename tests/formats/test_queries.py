import pytest

from validation.records import Query

QUERY = '<query id="Q1"><name>Bo Tarn</name><docid>D1</docid><enttype>PER</enttype></query>'


def wrap(*queries):
    return "\n".join(["<kbpslotfill>", *queries, "</kbpslotfill>"])


def test_a_query_is_read_whole_and_extra_elements_are_passed_over(read):
    query = """<query id=" Q1 "><name> Tarn &amp; Søn </name><docid>D1</docid><beg>4</beg><end>17</end>
        <enttype>org</enttype><nodeid>NIL7</nodeid><ignore>org:website ORG:parents</ignore><hint>x</hint></query>"""
    contents = read({"upload": ('\n<?xml version="1.0" encoding="UTF-16"?>' + wrap(query)).encode("utf-16")})
    assert contents.queries == [Query("Q1", "Tarn & Søn", "ORG", "D1", 4, 17, "NIL7", ("org:website", "org:parents"))]
    assert contents.query_origins == [("upload", 3)]


def test_a_repeated_query_is_read_once(read):
    assert read({"a.xml": wrap(QUERY), "b.xml": wrap(QUERY)}).queries == [Query("Q1", "Bo Tarn", "PER", "D1")]


@pytest.mark.parametrize(
    ("xml", "expected"),
    [
        (wrap(QUERY.replace("Bo", "Bo &")), ":2: error: The XML is broken"),
        (wrap(QUERY.replace("Bo Tarn", "")), ":2: error: The query lacks its id or its name"),
        (wrap(QUERY.replace("Q1", "Q:1")), ":2: error: The query id “Q:1” holds"),
        (wrap(QUERY.replace("PER", "SHIP")), ":2: error: Query Q1 has the entity type “SHIP”"),
        (wrap(QUERY, QUERY.replace("Bo", "Mo")), ":3: error: Two different queries"),
        (wrap(QUERY).replace("kbpslotfill", "questions"), ":1: error: The file holds no slot-filling queries"),
        ('<!DOCTYPE a [<!ENTITY b "Bo">]>' + wrap(QUERY.replace("Bo", "&b;")), ":1: error: The XML declares entities"),
        (wrap(QUERY.replace("<docid>", "<beg>four</beg><docid>")), ":2: warning: The offsets of query Q1"),
    ],
)
def test_a_bad_query_is_reported_with_its_line(read, only_problem, xml, expected):
    assert expected in only_problem(read({"queries.xml": xml}))
