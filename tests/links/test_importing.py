from itertools import permutations

import pytest

from kbpassess.bases.models import Base
from kbpassess.evaluations.creation import create_evaluation
from kbpassess.links.models import LinkProposal
from kbpassess.work.models import Decision
from tests import quill
from tests.links import marsh
from tests.links.marsh import FILES, GOLD, correct, read_links, upload


@pytest.mark.parametrize("order", list(permutations([*FILES, "links.tab"]))[::5])
def test_files_may_come_in_any_order(empty, admin, order):
    for name in order:
        assert upload(admin, {name: (FILES | {"links.tab": GOLD})[name]}).state == "imported"
        for route in ["overview", "files", "scores", "export"]:
            admin.read(route)
    links = read_links(empty)
    assert (links["EL1"], links["EL3"], links["EL4"][1]) == (("E1", "import"), ("NIL0001", "import"), "model")
    assert not empty.waiting_links.exists()


def test_the_overview_says_what_is_missing(empty, admin):
    upload(admin, {"queries.xml": FILES["queries.xml"]})
    page = admin.read("overview").text
    assert "The knowledge base is missing" in page
    assert "The document is missing for 5 mentions" in page


def test_uploading_again_changes_nothing(empty, admin):
    files = FILES | {"links.tab": GOLD + "EL9\tE3\tGPE\n", "runs/wren": "EL1\tE2\n"}
    upload(admin, files)
    decisions, tasks = Decision.objects.count(), empty.tasks.count()
    assert upload(admin, files).changes == []
    assert (Decision.objects.count(), empty.tasks.count(), empty.runs.count()) == (decisions, tasks, 1)


def test_without_key_leaves_out_the_gold_links(empty, admin):
    upload(admin, FILES | {"links.tab": GOLD}, without_key="on")
    assert {source for _, source in read_links(empty).values()} == {"model"}


def test_a_base_that_cannot_be_indexed_rejects_the_whole_upload(empty, admin):
    sent = upload(admin, FILES | {"kb/entries.jsonl": marsh.write_lines(marsh.ENTRIES * 2)})
    assert sent.state == "rejected"
    assert "E1" in admin.read("upload", sent.pk).text
    assert (empty.task, empty.base, empty.tasks.count(), empty.documents.count()) == ("", None, 0, 0)


def test_slot_files_are_refused_by_a_linking_evaluation(linked, admin):
    sent = upload(admin, quill.FILES)
    assert sent.state == "rejected"
    assert "is for entity linking" in admin.read("upload", sent.pk).text
    assert not linked.queries.exists()


def test_linking_files_are_refused_by_a_slot_evaluation(evaluation, admin):
    assert upload(admin, FILES).state == "rejected"
    assert not Base.objects.exists()


@pytest.mark.parametrize("is_edited", [False, True])
def test_only_untouched_guidelines_become_those_for_links(empty, admin, is_edited):
    if is_edited:
        admin.post("edit-guidelines", text="Our own rules.", based_on=1)
    upload(admin, FILES)
    assert ("Like mentions" in admin.read("guidelines").text) != is_edited


def test_an_id_that_returns_with_other_content_inherits_no_decision(linked, admin, assessor):
    correct(assessor, "EL2", "E3")
    sent = upload(admin, {"queries.xml": marsh.write_queries({"EL2": ("market town", "D1")})})
    assert "Replaced 1 mention" in sent.changes[0]
    assert read_links(linked)["EL2"][1] == "model"
    upload(admin, FILES)
    assert read_links(linked)["EL2"] == ("E3", "person")


def test_gold_links_never_overrule_a_person(linked, admin, assessor):
    correct(assessor, "EL2", "E3")
    assert "their decision stands" in upload(admin, {"links.tab": GOLD}).changes[-1]
    assert read_links(linked)["EL2"] == ("E3", "person")


def test_a_decision_that_a_new_base_lacks_is_kept_and_pointed_out(linked, admin, assessor):
    correct(assessor, "EL4", "E3")
    upload(admin, {"kb/entries.jsonl": marsh.write_lines(marsh.ENTRIES[:2])})
    assert read_links(linked)["EL4"] == ("E3", "person")
    assert "1 decision names an entry that this knowledge base lacks" in admin.read("overview").text
    assert [row.mention.query_id for row in admin.read("links", state="lacking").context["rows"]] == ["EL4"]
    correct(assessor, "EL4", "NIL")
    assert "base lacks" not in admin.read("overview").text


def test_only_its_admins_may_borrow_an_evaluations_base(linked, admin, other_admin):
    checksum = linked.base.checksum
    assert other_admin.post("choose-base", base=checksum).status_code == 404
    admin.evaluation = second = create_evaluation(name="second", admin=admin.user)
    admin.post("choose-base", base=checksum)
    upload(admin, {name: FILES[name] for name in ["queries.xml", "docs.jsonl"]})
    assert second.base == linked.base
    assert LinkProposal.objects.filter(mention__evaluation=second).count() == 5
