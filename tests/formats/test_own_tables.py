import csv
import io
import json
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from kbpassess.formats import limits
from kbpassess.formats.collection import read_collection
from kbpassess.formats.keys import explain_unwritable, write_key
from kbpassess.formats.own_tables import derive_query_id
from kbpassess.formats.problems import Report
from kbpassess.formats.slot_tables import read_slots, write_slots
from tests.years import ONE_HOP_YEARS
from validation.evidence import JUSTIFICATION, locate_evidence
from validation.quotes import find_quote
from validation.records import KeyRow, Query, Verdict
from validation.slots import guess_slot, tac_slots

TEXT = "News.\r\nZoë Marsh  said: “I founded\nAcme, in Köln.” She left."
ROWS = [
    ["Subject", "Relation", "Object", "Doc ID", "Evidence", "Score", "Model"],
    ["Acme", "Founded By", "Zoë Marsh", "d1", 'zoë marsh said: "I founded Acme', "0.5", "alpha"],
    ["ACME", "founded_by", "Bo Lind", "d1.txt", "Bo Lind, 12:30-45, founded it", "0.25", "beta"],
    ["Acme", "city", "Köln", "", "", "", "beta"],
]
DOCS = {"docs/d1.txt": TEXT}
ACME = derive_query_id("acme")


def save_text(rows, separator=","):
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows(rows)
    return file.getvalue()


def save_workbook(**sheets):
    book, file = Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def list_lines(contents):
    return [line for run in contents.runs for line in run.lines]


def test_a_table_gives_runs_and_queries(read):
    contents = read({"results.csv": save_text(ROWS), **DOCS})
    assert (contents.year, contents.queries) == (2014, [Query(ACME, "Acme", "")])
    assert [(run.name, len(run.lines)) for run in contents.runs] == [("alpha", 1), ("beta", 2)]
    assert contents.table_slots == ["founded_by", "city"]
    response, confidence, *_ = contents.runs[0].lines[0]
    marked = locate_evidence(response, contents.queries[0], {"d1": TEXT}).spans
    (span,) = marked[JUSTIFICATION]
    assert (TEXT[span.beg : span.end + 1], confidence) == ("Zoë Marsh  said: “I founded\nAcme", 0.5)
    assert marked["filler"] == [("d1", 7, 15)]


FORMS = {
    "bom.csv": save_text(ROWS).encode("utf-8-sig"),
    "unicode.txt": save_text(ROWS, "\t").encode("utf-16"),
    "windows.csv": save_text(ROWS).encode("cp1252"),
    "joined.tsv": "\n".join("\t".join(row) for row in ROWS),
    "titled.csv": save_text([["Results, May"], [], *ROWS[:2], [""] * 7, ROWS[0], *ROWS[2:]]),
    "runs/german.csv": save_text(ROWS, ";").replace("0.", "0,"),
    "lines.jsonl": "\n".join(json.dumps(dict(zip(ROWS[0], row, strict=True))) for row in ROWS[1:]),
    "book.xlsx": save_workbook(notes=[["Read me"]], results=[["Results"], [], *ROWS]),
}


@pytest.mark.parametrize("name", FORMS)
def test_each_way_of_saving_gives_the_same_runs(read, name):
    assert read({name: FORMS[name], **DOCS}).runs == read({"a.csv": save_text(ROWS), **DOCS}).runs


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.csv", "entity,slot,guess\nA,b,c", "No column holds the filler. The columns are “entity”, “slot”, “guess”."),
        ("a.csv", "entity,slot,value,answer\nA,b,c,d", "“value” and “answer” could each hold the filler"),
        ("a.csv", "entity,slot,filler\nA,b,c,d", "a.csv:2: error: The row has 4 columns"),
        ("a.csv", 'entity,slot,filler\nA,b,"c\nA,b,d', "a.csv:2: error: A quotation mark"),
        ("a.csv", "entity,slot,filler\n,b,c", "The row has no entity"),
        ("a.csv", "entity,slot,filler\nA,b,", "has no answers"),
        ("a.csv", "entity,slot,filler\n", "no rows"),
        ("a.jsonl", '{"entity": "A", "slot": "b", "filler": "c"}\n{"ent', "a.jsonl:2: error: The line is not"),
        ("a.xlsx", save_workbook(a=[ROWS[0][:3], ["A", "b", "=1+1"]]), "C2 holds a formula"),
        ("a.xlsx", save_workbook(a=[ROWS[0][:3], ["A", "b", "#N/A"]]), "C2 shows the error"),
        ("slots.csv", "name,single\nage,maybe", "neither single nor list"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_bad_table_is_refused_with_its_cause(read, only_problem, name, content, expected):
    assert expected in only_problem(read({name: content}))


def test_dates_and_numbers_of_a_workbook_are_spelled_plainly(read):
    values = [datetime(1999, 3, 2), 1200.0, 0.1 + 0.2]
    contents = read({"a.xlsx": save_workbook(a=[ROWS[0][:3], *(["A", "b", value] for value in values)])})
    assert [line.response.filler for line in list_lines(contents)] == ["1999-03-02", "1200", "0.3"]


def test_a_workbook_that_unpacks_too_large_is_refused(read, only_problem, monkeypatch):
    monkeypatch.setattr(limits, "WORKBOOK_BYTES", 1000)
    assert "MB unpacked" in only_problem(read({"a.xlsx": FORMS["book.xlsx"]}))


def test_entities_match_stored_queries_by_name_or_id(read):
    table = "entity,slot,filler\nacme,city,Bonn\nQ1,city,Ulm\nAda,per:age,NIL"
    contents = read({"a.csv": table}, queries={"Q1": Query("Q1", "Acme", "ORG")})
    assert [line.response.query for line in list_lines(contents)] == ["Q1", "Q1"]
    assert contents.queries == [Query(derive_query_id("Ada"), "Ada", "PER")]


def test_a_quoted_answer_is_the_same_whenever_its_document_comes(read):
    stored = read({"a.csv": save_text(ROWS)}, load_documents=lambda docids: {"d1": TEXT} if "d1" in docids else {})
    together = read({"a.csv": save_text(ROWS), **DOCS})
    assert stored.runs == together.runs == read({"a.csv": save_text(ROWS)}).runs
    assert [problem.line for problem in stored.report.problems] == [
        problem.line for problem in together.report.problems
    ]


@pytest.mark.parametrize("end", [15, 16])
def test_offsets_may_end_on_or_after_the_filler(read, end):
    contents = read({"a.csv": f"entity,slot,filler,doc,start,end\nAcme,founder,Zoë Marsh,d1,7,{end}", **DOCS})
    assert list_lines(contents)[0].response.filler_offsets == "d1:7-15"


def test_an_invented_quote_reaches_the_report_and_the_assessor(read, only_problem):
    contents = read({"a.csv": save_text(ROWS), **DOCS})
    assert "a.csv:3: warning: The quoted evidence" in only_problem(contents)
    true, invented, _ = (locate_evidence(x.response, contents.queries[0], {"d1": TEXT}) for x in list_lines(contents))
    assert not true.notes
    assert invented.notes[0] == (
        f"The quoted evidence is not in the document: the citation may be invented. The run quoted: “{ROWS[2][4]}”"
    )


def test_a_quote_is_checked_once_its_document_arrives(read):
    contents = read({"a.csv": save_text(ROWS)})
    response, query = list_lines(contents)[0].response, contents.queries[0]
    assert "cannot be checked" in locate_evidence(response, query, {}).notes[0]
    evidence = locate_evidence(response, query, {"d1": TEXT})
    assert evidence.spans[JUSTIFICATION][0].beg == 7
    assert not any("invented" in note for note in evidence.notes)


@pytest.mark.parametrize("year", ONE_HOP_YEARS)
@pytest.mark.parametrize("documents", [DOCS, {}], ids=["documents first", "documents later"])
def test_tables_score_against_the_key_that_was_made_of_them(read, tmp_path, year, documents):
    lines = list_lines(read({"a.csv": save_text(ROWS), **documents}, year=year))
    key = [KeyRow(line.response, Verdict.CORRECT, number) for number, line in enumerate(lines, 1)]
    assert not any(explain_unwritable(row, year) for row in key)
    (tmp_path / "e/docs").mkdir(parents=True)
    for name, text in {"e/a.csv": save_text(ROWS), "e/docs/d1.txt": TEXT, "k": "".join(write_key(key, year))}.items():
        (tmp_path / name).write_bytes(text.encode())
    collection = read_collection(tmp_path / "e", key_path=tmp_path / "k", without_documents=True)
    scores = [collection.build_scorer().score(line.response for line in run.lines) for run in collection.runs]
    assert [(score.right, score.answers, score.unjudged) for score in scores] == [(1, 3, 0), (2, 3, 0)]


def test_a_key_without_documents_is_not_taken_for_one_of_2011(read):
    (line,) = list_lines(read({"a.csv": "entity,slot,filler\nAda,flew,Apollo\u00a01"}))
    key = read({"key.tsv": "".join(write_key([KeyRow(line.response, Verdict.CORRECT, 1)], 2014))}).key
    assert [row.response for row in key] == [(derive_query_id("Ａｄａ"), "flew", "Apollo 1", "", "", "", "", "")]


def test_slots_are_read_back_as_written(read):
    slots = [*tac_slots(2014).values(), guess_slot("foundedBy"), guess_slot("=sum")]
    assert read_slots("slots.csv", write_slots(slots).encode(), Report()) == slots
    (slot,) = read({"slots.tsv": "Name\tSingle or list\tFiller type\nFounded By\tSingle\tPerson"}).slots
    assert (slot.name, slot.label, slot.single, slot.filler_type) == ("founded_by", "Founded by", True, "person")


def test_own_pairs_before_tac_pairs_are_no_heading(read):
    assert read({"slots.txt": "Q1:city\nQ1:per:age\n"}).pairs == [("Q1", "city"), ("Q1", "per:age")]


texts = st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=40)


@settings(max_examples=40, deadline=None)
@given(texts)
def test_documents_keep_every_character(read, text):
    text = f"A{text}"
    contents = read({"docs.csv": save_text([["id", "text"], ["a", text]]), "docs/b.txt": text})
    assert contents.documents == {"a": text, "b": text}


@given(texts, texts, texts)
def test_any_stretch_of_a_document_is_found_where_it_is(before, middle, after):
    quote = f"Q7x9w{middle}Z"
    text = f"{before} {quote} {after}"
    start, stop = find_quote(text, quote)
    assert text[start:stop] == quote
