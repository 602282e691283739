import gzip

import pytest

from linking.records import Entry, Link, Mention


def read_base(read, files):
    contents = read(files)
    return list(contents.base.read(contents.report)), [str(problem) for problem in contents.report.problems]


@pytest.mark.parametrize("end", ["8", "9", ""])
def test_an_end_may_be_included_or_not(read, end):
    contents = read({"mentions.csv": f"id,mention,doc,start,end\nM1,Varn,D1,5,{end}\n"})
    assert contents.mentions == [Mention("M1", "Varn", "D1", 5, 8)]


def test_a_context_becomes_a_document_and_gold_is_optional(read):
    files = {"sample.csv": "Mention;Sentence;Gold;Type\nVarn;The Varn floods.;E1;loc\nOrvia;Orvia, O Orvia;;\n"}
    contents = read(files)
    varn, orvia = contents.mentions
    assert contents.documents[varn.docid][varn.beg : varn.end + 1] == "Varn"
    assert orvia.beg is None
    assert contents.links == {varn.id: Link("E1", "LOC")}
    withheld = read(files, without_key=True)
    assert (withheld.mentions, withheld.links) == (contents.mentions, {})


def test_mentions_with_an_id_and_a_name_are_not_taken_for_a_base(read):
    contents = read({"mentions.jsonl": '{"id": "M1", "name": "Varn", "docid": "D1"}\n'})
    assert (contents.mentions, contents.base) == ([Mention("M1", "Varn", "D1")], None)


@pytest.mark.parametrize(
    ("table", "problem"),
    [
        ("mention,type\nVarn,LOC\n", ":1: error: No column says where"),
        ("word,doc\nVarn,D1\n", ":1: error: No column holds the mention"),
        ("mention,doc,start,end\nVarn,D1,9,2\n", ":2: error: “9” and “2” are not a start"),
        ("mention,doc,gold\nVarn,D1,E1\nVarn,D1,E2\n", ":3: error: mentions.csv:2 already links"),
        ("mention,doc,gold\nVarn,D1,Old Varn\n", ":2: error: “Old Varn” is neither"),
    ],
)
def test_a_bad_table_of_mentions_is_named(read, only_problem, table, problem):
    assert only_problem(read({"mentions.csv": table})).startswith(f"mentions.csv{problem}")


def test_a_loose_compressed_base_with_a_title_row(read):
    table = 'Rivers\n\nQID;Label;Description;Aliases\nQ1;Varn;"A river;\nlong.";Old Varn|Varn, Orvia\n'
    entry = Entry("Q1", "Varn", text="A river;\nlong.", aliases=("Old Varn", "Varn, Orvia"))
    assert read_base(read, {"rivers.csv.gz": gzip.compress(table.encode())}) == ([entry], [])


def test_stray_quotation_marks_in_a_tsv_base_are_text(read):
    entries, problems = read_base(read, {"kb/a.tsv": 'id\tname\ttext\nE1\tA\t"Old\nE2\tB\t"Big" one\nE3\tC\tc\n'})
    assert ([entry.text for entry in entries], problems) == (['"Old', '"Big" one', "c"], [])


def test_an_unclosed_quotation_mark_in_a_csv_base_is_refused(read):
    _, (problem,) = read_base(read, {"kb/a.csv": 'id,name\nE1,A\nE2,"B\nE3,C\n'})
    assert problem.startswith("kb/a.csv:3: error: A quotation mark")


def test_a_repeated_id_is_refused_with_both_places(read):
    files = {"kb/a.csv": "id,name\nE1,A\nE2,B\n", "kb/b.jsonl": '\n{"id": "E2", "name": "C"}\n'}
    _, (problem,) = read_base(read, files)
    assert problem.startswith("kb/b.jsonl:2: error: The id “E2” is already that of the entry at kb/a.csv:3.")
