import bz2
import gzip
import shutil

import pytest

from kbpassess.formats import limits
from kbpassess.formats.bases import find_base
from kbpassess.formats.bases.graph import COMPOUND_SIDES
from kbpassess.formats.folder import read_folder
from kbpassess.formats.problems import Report
from linking.records import Entry

LINE = '{"id": "E1", "name": "Dremmel"}\n'
XML = """<?xml version="1.0" encoding="UTF-8"?>
<knowledge_base>
  <entity wiki_title="Marta_Quill_(poet)" type="PER" id="E1" name="Marta Quill (poet)">
    <facts class="Infobox Writer">
      <fact name="birth_name">Marta Öst</fact>
      <fact name="birthplace"><link entity_id="E2">Dremmel</link>, <link>Orvia</link></fact>
      <fact name="spouse"><link entity_id="E3">Bo</link></fact>
    </facts>
    <wiki_text><![CDATA[A poet & critic.]]></wiki_text>
  </entity>
  <entity type="UKN" id="E2" name="Dremmel"/>
</knowledge_base>
"""
PREFIXES = {
    "fb": "http://rdf.freebase.com/ns/",
    "key": "http://rdf.freebase.com/key/",
    "dbr": "http://dbpedia.org/resource/",
    "dbo": "http://dbpedia.org/ontology/",
    "wd": "http://www.wikidata.org/entity/",
    "wdt": "http://www.wikidata.org/prop/direct/",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "schema": "http://schema.org/",
}


def spell(*lines):
    def expand(term):
        prefix, _, rest = term.partition(":")
        return f"<{PREFIXES[prefix]}{rest}>" if prefix in PREFIXES else term

    return "".join("\t".join(map(expand, line.split(maxsplit=2))) + "\t.\n" for line in lines)


def read_all(path):
    report = Report()
    return list(find_base(path).read(report)), [str(problem) for problem in report.problems]


@pytest.fixture
def load(tmp_path):
    def load(*contents):
        (tmp_path / "kb").mkdir(exist_ok=True)
        for number, content in enumerate(contents):
            (tmp_path / "kb" / f"part{number}").write_bytes(content.encode() if isinstance(content, str) else content)
        return read_all(tmp_path)

    return load


def test_json_lines_give_every_field(load):
    line = (
        '{"id": 7, "name": "Varn", "title": "Varn (river)", "text": "A\\u0000river.", "type": "loc", "page_id": 1, '
        '"aliases": ["Old Varn"], "anchors": {"the Varn": 3}, "relations": [["in", "E1"]], "facts": [["km", 9]]}'
    )
    fields = ("Old Varn",), {"the Varn": 3}, (("in", "E1"),), (("km", "9"),)
    assert load(line) == ([Entry("7", "Varn", "Varn (river)", "A river.", "LOC", *fields)], [])


def test_reference_facts_become_relations_facts_and_aliases(load):
    relations = ("birthplace", "E2"), ("spouse", "E3")
    facts = ("birth_name", "Marta Öst"), ("birthplace", "Dremmel, Orvia")
    poet = Entry(
        "E1", "Marta Quill", "Marta Quill (poet)", "A poet & critic.", "PER", ("Marta Öst",), {}, relations, facts
    )
    assert load(XML) == ([poet, Entry("E2", "Dremmel", "Dremmel")], [])


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (LINE + "{", "kb/part0:2: error: The line is not valid JSON"),
        (LINE + '{"id": "E2"}', ":2: error: The entry lacks its id or its name"),
        (LINE.replace("E1", "NIL4"), ":1: error: A link to the id “NIL4” would be taken for NIL"),
        (LINE.replace("E1", "E 1"), ":1: error: The id “E 1” holds white space"),
        (LINE.replace("}", ', "relations": ["E2"]}'), ':1: error: "relations" is not a list of pairs'),
        (LINE.replace("}", ', "anchors": {"a": "b"}}'), ':1: error: "anchors" does not give a count'),
        (LINE.encode() + b'{"id": "E2", "name": "\xd6st"}', ":2: error: The line is not text in UTF-8"),
        (gzip.compress(LINE.encode() * 50, mtime=0)[:-12], "error: The file cannot be opened"),
        ("\n" + XML.replace(' id="E2" name', " name"), ":12: error: The entry lacks its id"),
        (XML.removesuffix("</knowledge_base>\n"), ":12: error: The XML is broken"),
        (XML.replace("<know", '<!DOCTYPE a [<!ENTITY b "Bo">]><know'), ":2: error: The XML declares entities"),
        (spell('wd:Q1 rdfs:label "Bo"') + "<a> <b>", ":2: error: The line is not a triple"),
        ("@prefix a: <http://example.org/> .", ":1: error: The file is Turtle"),
        ("id,name\nE1,Bo", ":1: error: The file is not part of a knowledge base"),
        ("<knowledge_base/>", "error: The knowledge base has no entry"),
    ],
)
def test_bad_input_is_reported_with_its_line(load, content, expected):
    (problem,) = load(content)[1]
    assert expected in problem


@pytest.mark.parametrize("save", [gzip.compress, bz2.compress, lambda data: data.decode().encode("utf-16")])
def test_a_file_may_be_compressed_or_saved_by_windows(load, save):
    assert load(save(f"\ufeff\r\n{LINE}\r\n".encode())) == ([Entry("E1", "Dremmel")], [])


@pytest.mark.parametrize("packing", ["zip", "tar", "gztar"])
def test_an_archive_holds_the_same_base_as_its_folder(tmp_path, packing):
    folder = tmp_path / "evaluation"
    (folder / "kb").mkdir(parents=True)
    (folder / "kb" / "a.xml").write_text(XML)
    (folder / "kb" / "b.jsonl.gz").write_bytes(gzip.compress(LINE.replace("E1", "E3").encode()))
    (folder / "kb" / "README").write_text("Not an entry.")
    (folder / "links.tab").write_text("EL1\tE1\n")
    archive = tmp_path / shutil.make_archive(tmp_path / "packed", packing, tmp_path, "evaluation")
    entries, problems = read_all(archive)
    assert (sorted(entry.id for entry in entries), problems) == (["E1", "E2", "E3"], [])
    checksum = find_base(archive).checksum
    assert checksum == find_base(folder).checksum == find_base(folder / "kb").checksum
    (folder / "kb" / "a.xml").write_text(XML.replace("poet", "Poet"))
    assert find_base(folder).checksum != checksum


def test_a_loose_base_is_not_read_into_memory_nor_taken_for_documents(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 100)
    (tmp_path / "entries.jsonl").write_text(LINE.replace("}", ', "text": "A town."}') * 9)
    (tmp_path / "articles.jsonl").write_text('{"id": "D1", "text": "Dremmel", "author": {"name": "Bo"}}')
    contents = read_folder(tmp_path)
    assert (contents.base.names, list(contents.documents), contents.report.problems) == ({"entries.jsonl"}, ["D1"], [])


def test_a_damaged_part_of_a_loose_base_is_not_passed_over(tmp_path):
    (tmp_path / "a.jsonl").write_text(LINE)
    (tmp_path / "b.jsonl").write_text('{"id": "E')
    assert "b.jsonl:1: error" in read_all(tmp_path)[1][0]


def test_progress_rises_to_at_most_one(tmp_path):
    for part in "abc":
        (tmp_path / f"{part}.jsonl").write_text(LINE)
    shares = []
    list(find_base(tmp_path).read(Report(), lambda share, step: shares.append(share)))
    assert shares == pytest.approx([1 / 3, 2 / 3, 1])


FREEBASE = [
    'fb:m.01 fb:type.object.name "Marta Quill"@en',
    'fb:m.01 fb:type.object.name "Марта"@ru',
    'fb:m.01 fb:common.topic.alias "M. \\"\\u00D6st\\""@en',
    'fb:m.01 fb:common.topic.description "A poet."@en',
    'fb:m.01 key:wikipedia.en_title "Marta_Quill_$0028poet$0029"',
    "fb:m.01 fb:type.object.type fb:people.person",
    "fb:m.01 fb:people.person.education fb:m.0cvt",
    "fb:m.0cvt fb:education.institution fb:m.02",
    'fb:m.0cvt fb:education.end_date "1999"^^<http://www.w3.org/2001/XMLSchema#gYear>',
    'fb:m.02 fb:type.object.name "Orvia"@en',
    "fb:m.02 fb:type.object.type fb:location.location",
    "fb:m.02 fb:type.object.type fb:location.country",
    "fb:m.01 fb:book.author.works_written fb:m.03",
    'fb:m.03 fb:type.object.name "Odes"@en',
    "fb:m.03 fb:type.object.type fb:book.book",
    'fb:people.person fb:type.object.name "Person"@en',
]


@pytest.mark.parametrize("order", [1, -1])
def test_freebase_is_filtered_and_related_through_compound_values_in_any_order(load, order):
    lines = FREEBASE[::order]
    relations, facts = (("education.institution", "m.02"),), (("education.end_date", "1999"),)
    assert load(spell(*lines[::2]), spell(*lines[1::2])) == (
        [
            Entry("m.01", "Marta Quill", "Marta Quill (poet)", "A poet.", "PER", ('M. "Öst"',), {}, relations, facts),
            Entry("m.02", "Orvia", "Orvia", "", "GPE", relations=(("people.person.education", "m.01"),)),
        ],
        [],
    )


@pytest.mark.parametrize(("members", "name", "expected"), [(3, "", 2), (COMPOUND_SIDES + 1, "", 0), (3, "Бо", 0)])
def test_a_node_relates_its_members_only_if_small_and_nameless(load, members, name, expected):
    lines = [f'fb:m.0x fb:type.object.name "{name}"@ru']
    for number in range(members):
        lines += [f'fb:m.{number} fb:type.object.name "Bo"@en', f"fb:m.0x fb:band.member fb:m.{number}"]
    assert [len(entry.relations) for entry in load(spell(*lines))[0]] == [expected] * members


def test_dbpedia_redirects_are_aliases_and_not_entries(load):
    entries, problems = load(
        spell(
            'dbr:Varn_(river) rdfs:label "Varn (river)"@en',
            'dbr:Varn_(river) dbo:abstract "A long river."@en',
            'dbr:Varn_(river) rdfs:comment "A river."@en',
            "dbr:Varn_(river) rdf:type dbo:River",
            'dbr:V%C3%A4rn rdfs:label "Värn"@en',
            "dbr:V%C3%A4rn dbo:wikiPageRedirects dbr:Varn_(river)",
            'dbr:Category:Rivers rdfs:label "Rivers"@en',
            'dbr:NIL_(band) rdfs:label "NIL (band)"@en',
        )
    )
    assert entries == [Entry("Varn_(river)", "Varn", "Varn (river)", "A long river.", "LOC", ("Värn",))]
    assert "warning: A link to the id “NIL_(band)”" in problems[0]


def test_wikidata_properties_name_relations_and_are_not_entries(load):
    entries, _ = load(
        spell(
            'wd:Q1 rdfs:label "Bo Tarn"@en',
            'wd:Q1 skos:altLabel "Bo \\uD83D\\uDE00"@en',
            'wd:Q1 schema:description "mayor"@en',
            'wd:Q1 schema:description "Bürgermeister"@de',
            "wd:Q1 wdt:P31 wd:Q5",
            "wd:Q1 wdt:P19 wd:Q2",
            'wd:Q2 rdfs:label "Dremmel"@en',
            'wd:P19 rdfs:label "place of birth"@en',
        )
    )
    mayor = Entry("Q1", "Bo Tarn", "Bo Tarn", "mayor", "PER", ("Bo 😀",), relations=(("place of birth", "Q2"),))
    assert entries == [mayor, Entry("Q2", "Dremmel", "Dremmel")]
