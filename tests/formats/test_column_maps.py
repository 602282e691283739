import json

import pytest
from click.testing import CliRunner

from kbpassess.cli import main
from kbpassess.formats.keys import explain_unwritable, write_key
from tests.formats.test_own_tables import list_lines, save_text, save_workbook
from validation.evidence import JUSTIFICATION, locate_evidence
from validation.records import KeyRow, Verdict

ROWS = [["Firm", "What", "Guess"], ["Acme", "name", "Acme, Inc, of Köln, Bonn, Ulm"], ["Acme", "city", "Köln"]]
COLUMNS = "column,holds\nFirm,entity\nwhat,Slot\nGuess,filler\n"
ANSWERS = [tuple(row[1:]) for row in ROWS[1:]]
FORMS = {
    "a.csv": save_text(ROWS),
    "indexed.csv": save_text([[index, *row] for index, row in zip(["", 0, 1], ROWS, strict=True)]),
    "titled.tsv": "Results\n" + "\n".join(map("\t".join, ROWS)),
    "runs/a.csv": save_text(ROWS, ";"),
    "a.jsonl": "\n".join(json.dumps(dict(zip(ROWS[0], row, strict=True))) for row in ROWS[1:]),
    "z.xlsx": save_workbook(notes=[], results=ROWS),
}


def list_answers(contents):
    return [line.response[1:3] for line in list_lines(contents)]


@pytest.mark.parametrize("name", FORMS)
def test_unusual_columns_are_read_as_the_columns_file_says(read, name):
    unmapped = read({name: FORMS[name]})
    (preview,) = unmapped.previews.values()
    assert (preview.header[-3:], preview.rows[0][-3:]) == (ROWS[0], ROWS[1])
    assert unmapped.report.failed
    assert any("columns.csv" in problem.remedy for problem in unmapped.report.problems)
    mapped = read({name: FORMS[name], name.replace(name.rpartition("/")[2], "columns.csv"): COLUMNS})
    assert (list_answers(mapped), mapped.report.problems) == (ANSWERS, [])


def test_unusual_columns_with_tac_slots_are_no_damaged_tac_run(read):
    contents = read({"a.csv": "Firm,What,Guess\nAcme,org:website,acme.test", "columns.csv": COLUMNS})
    assert list_answers(contents) == [("org:website", "acme.test")]


@pytest.mark.parametrize("line", ["answer,filler", "value,nothing"])
def test_the_columns_file_settles_rivals(read, line):
    contents = read({"a.csv": "entity,slot,value,answer\nA,b,c,d", "columns.csv": f"column,holds\n{line}"})
    assert list_answers(contents) == [("b", "d")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Firm,entity", "columns.csv:1: error: The file does not start with the header"),
        ("column,holds\nFirm,company", "columns.csv:2: error: A column cannot hold “company”"),
        ("column,holds\nFirm,entity\nfirm,slot", "columns.csv:3: error: The column “firm” is listed twice"),
    ],
)
def test_a_bad_columns_file_is_refused_with_its_line(read, only_problem, text, expected):
    assert expected in only_problem(read({"columns.csv": text}))


def test_a_stray_table_beside_tac_files_is_only_warned_of(read, only_problem):
    contents = read({"runs/a": "Q1\tper:age\ta\tD1:1-9\t40\tD1:1-2\t0.5", "teams.csv": "team,town,size\na,b,3"})
    assert "warning: The table was not read as a run" in only_problem(contents)
    assert not contents.previews


@pytest.mark.parametrize("docid", ["https://example.org:80/a,b?c=%2C:1-2", "Köln, Germany: a history"])
def test_a_url_or_title_serves_as_a_document_id(read, docid):
    rows = [["entity", "slot", "filler", "doc", "quote"], ["Acme", "city", "Köln", docid, "in Köln"]]
    contents = read({"a.csv": save_text(rows), "docs.csv": save_text([["id", "text"], [docid, "Acme is in Köln."]])})
    response = list_lines(contents)[0].response
    evidence = locate_evidence(response, contents.queries[0], contents.documents)
    assert evidence.spans[JUSTIFICATION] == [(docid, 8, 14)]
    row = KeyRow(response, Verdict.CORRECT, 1)
    assert explain_unwritable(row, 2014) is None
    (back,) = read({"key.tsv": "".join(write_key([row], 2014))}).key
    assert back.response == response._replace(quote="")


def test_a_merged_run_on_own_slots_is_read_back(read, tmp_path):
    table = "entity,slot,filler,doc,quote\nAcme,town,Köln,d1,in Köln\nAcme,boss,Zoë,,\nAble,town,Ulm,d2,\n"
    (tmp_path / "e").mkdir()
    for name in "ab":
        (tmp_path / "e" / f"{name}.csv").write_text(table, encoding="utf-8")
    options = ["--out", str(tmp_path / "verdicts"), "--merged", str(tmp_path / "merged.tsv")]
    assert CliRunner().invoke(main, ["validate", str(tmp_path / "e"), *options]).exit_code == 0
    merged = read({"merged.tsv": (tmp_path / "merged.tsv").read_bytes()})
    given = {line.response._replace(quote="") for line in list_lines(read({"a.csv": table}))}
    assert merged.report.problems == []
    assert set() < {line.response for line in list_lines(merged)} <= given


RECORDS = [{"entity": "O’Neil", "slot": "city", "filler": "Ulm"}, {"entity": "O'Neil", "slot": "age", "filler": 4}]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", json.dumps(RECORDS, indent=2)),
        ("a.jsonl", "```json\n" + "\n".join(map(json.dumps, RECORDS)) + "\n```\n"),
        ("a.csv", "```csv\nentity,slot,filler\nO’Neil,city,Ulm\nO'Neil,age,4\n```"),
    ],
)
def test_arrays_and_code_fences_are_read(read, name, text):
    contents = read({name: text})
    assert list_answers(contents) == [("city", "Ulm"), ("age", "4")]
    assert ([run.name for run in contents.runs], len(contents.queries)) == (["a"], 1)


def test_an_array_that_is_cut_short_is_refused_with_its_line(read, only_problem):
    assert "a.json:7: error: The JSON array" in only_problem(read({"a.json": json.dumps(RECORDS, indent=2)[:-9]}))


def test_offsets_may_have_thousands_separators(read):
    contents = read({"a.csv": 'entity,slot,filler,doc,start,end\nA,b,c,d1,"1,007",1.016'})
    assert list_lines(contents)[0].response.justification_offsets == "d1:1007-1015"


def test_a_workbook_of_documents_may_have_other_sheets(read):
    book = save_workbook(notes=[["Read me"]], texts=[["id", "text"], ["d1", "News."]])
    assert read({"articles.xlsx": book}).documents == {"d1": "News."}


def test_a_stray_table_in_a_linking_folder_is_no_run(read):
    contents = read({"links.tab": "EL1\tE0000001\tPER\n", "teams.csv": "team,town,size\na,b,3"})
    assert [(p.severity, p.file) for p in contents.report.problems] == [("note", "teams.csv")]
