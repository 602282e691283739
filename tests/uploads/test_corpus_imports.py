"""A corpus imported after, or again after, the files that cite it."""

import pytest

from kbpassess.formats import limits
from tests import quill

CORPUS = {"docs.sgm": "\n".join(quill.TEXT.replace('"D1"', f'"D{n}"') for n in range(1, 10))}


@pytest.fixture(autouse=True)
def _keep_few_whole(monkeypatch):
    monkeypatch.setattr(limits, "WHOLE_DOCUMENTS", 3)


def list_stored(evaluation):
    return sorted(evaluation.documents.values_list("docid", flat=True))


def test_a_corpus_gives_the_documents_that_earlier_files_cite(empty, admin):
    first = admin.upload(CORPUS)
    assert (first.state, list_stored(empty)) == ("imported", [])
    assert "9 were passed over" in first.problems[0]["message"]
    assert "import the corpus again" in first.problems[0]["remedy"]

    run = quill.write_run("wren_1", ("age", "52")).replace("D1", "D7")
    key = quill.write_key(("Zed", "W", 0)).replace("D1", "D9")
    admin.upload({"queries.xml": quill.QUERIES, "runs/a": run, "key.tsv": key})
    admin.upload(CORPUS)
    assert list_stored(empty) == ["D1", "D7", "D9"]


def test_a_corpus_gives_the_documents_of_earlier_mentions(empty, admin):
    admin.upload({"queries.xml": '<kbpentlink><query id="E1"><name>Zed</name><docid>D8</docid></query></kbpentlink>'})
    admin.upload(CORPUS)
    assert list_stored(empty) == ["D8"]
