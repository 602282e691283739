from xml.etree import ElementTree

from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.links import marsh
from tests.links.marsh import GOLD, correct, upload


def read_rows(admin, file):
    return {line.split("\t")[0]: line.split("\t")[1:] for line in admin.download(file).splitlines()}


def test_the_export_has_every_mention_and_says_who_stands_behind_it(linked, admin, assessor):
    upload(admin, {"links.tab": GOLD})
    correct(assessor, "EL2", "E3")
    links, sources = read_rows(admin, "links.tab"), read_rows(admin, "sources.tsv")
    assert list(links) == list(marsh.MENTIONS)
    assert links["EL2"][:2] == ["E3", "PER"]
    assert all(type_ and 0 < float(score) <= 1 for _, type_, score in links.values())
    assert [sources[query_id][0] for query_id in links] == ["import", "person", "import", "model", "model"]


def test_exported_queries_each_have_a_span_of_their_own(linked, admin):
    upload(admin, {"queries.xml": marsh.write_queries({"EL6": ("Orvia", "D2"), "EL7": ("Vesk", "D2")})})
    queries = ElementTree.fromstring(admin.download("queries.xml"))
    spans = {q.get("id"): (q.findtext("docid"), int(q.findtext("beg")), int(q.findtext("end"))) for q in queries}
    assert len(set(spans.values())) == 7
    assert spans["EL4"] == ("D2", 16, 20)
    assert [read_rows(admin, "sources.tsv")[q][1] for q in ["EL4", "EL6", "EL7"]] == ["found", "placeholder", "found"]


def test_the_linker_page_shows_the_diagnosis(linked, admin):
    assert "No diagnosis yet" in admin.read("linker").text
    upload(admin, {"links.tab": GOLD})
    assert "Ambiguity of names" in admin.read("linker").text


def test_the_list_filters_by_name_and_by_who_decided(linked, admin, assessor):
    def list_ids(**filters):
        return sorted(row.mention.query_id for row in admin.read("links", **filters).context["rows"])

    upload(admin, {"links.tab": GOLD})
    correct(assessor, "EL2", "E3")
    assert list_ids(q="vesk") == ["EL3", "EL5"]
    assert list_ids(state="person") == ["EL2"]
    assert list_ids(state="import") == ["EL1", "EL3"]
    assert list_ids(state="undecided") == ["EL4", "EL5"]


def test_pages_make_as_many_queries_however_many_mentions_there_are(linked, admin):
    def count_queries():
        with CaptureQueriesContext(connection) as queries:
            for route in ["overview", "links", "linker", "export", "files", "jobs"]:
                admin.read(route)
        return len(queries)

    few = count_queries()
    upload(admin, {"queries.xml": marsh.write_queries({f"EL1{n}": ("Orvia", "D2") for n in range(20)})})
    assert count_queries() == few
