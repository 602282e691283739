from uuid import uuid4

import pytest

from kbpassess.links.models import LinkProposal
from kbpassess.quality.cases import count_open, list_cases
from kbpassess.ranking.models import Proposal
from kbpassess.work.models import Task
from tests import quill
from tests.cast import read_key
from tests.review.conftest import mentions  # noqa: F401


def read_cases(evaluation):
    return {case.item: case.reasons for case in list_cases(evaluation)}


def settle(admin, item, how, **fields):
    signature = admin.read("case", item).context["dossier"].signature
    return admin.post(
        "case", item, **{"item": item, "how": how, "request_id": uuid4(), "signature": signature} | fields
    )


@pytest.fixture(autouse=True)
def undoubted(request):
    if "ids" in request.fixturenames:
        request.getfixturevalue("ids")
        Proposal.objects.update(forecast=0.5)


@pytest.fixture
def disputed(assessor, colleague, ids):
    assessor.judge(ids["Ivo"], "correct")
    colleague.judge(ids["Ivo"], "wrong")
    return ids["Ivo"]


@pytest.mark.parametrize(("how", "standing"), [("rule", ("inexact", 0)), ("uphold", ("correct", 1))])
def test_a_disagreement_stays_out_of_the_key_until_it_is_settled(evaluation, admin, disputed, how, standing):
    assert (read_key(evaluation), read_cases(evaluation)) == ({}, {disputed: ["disagreement"]})
    assert "Assessors differ on 1 response, left out" in admin.read("export").text
    assert "Nothing awaits a ruling" in settle(admin, disputed, how, verdict="inexact").text
    assert read_key(evaluation) == {"Ivo": standing}


def test_a_ruling_leads_to_the_next_case_and_can_be_undone(evaluation, admin, assessor, ids, disputed):
    assessor.act("flag", item=ids["Zed"], note="Who?")
    page = settle(admin, disputed, "rule", verdict="wrong")
    assert page.context["dossier"].item == ids["Zed"]
    dossier = admin.post("undo-ruling", request_id=uuid4(), target=page.context["last"].request_id).context["dossier"]
    assert [(said.by, said.label, said.stands) for said in dossier.verdicts] == [
        ("asa", "correct", True),
        ("col", "wrong", False),
    ]
    assert {entry.by for entry in dossier.history if entry.undone_at} == {"ada"}
    assert count_open(evaluation) == 2


def test_sending_back_sets_the_verdicts_aside_and_keeps_them_in_the_history(evaluation, admin, disputed):
    assert "note is missing" in settle(admin, disputed, "reopen", note=" ").text
    settle(admin, disputed, "reopen", note="Read the second sentence.")
    page = admin.read("case", disputed)
    assert (page.context["dossier"].verdicts, count_open(evaluation), Task.objects.get(pk=disputed).verdict) == (
        [],
        0,
        "",
    )
    assert {entry.by for entry in page.context["dossier"].history} == {"asa", "col", "ada"}
    assert "Read the second sentence." in page.text


@pytest.mark.parametrize(
    ("fields", "why"), [({"signature": "old"}, "changed since"), ({"verdict": "E1"}, "no verdict")]
)
def test_a_stale_or_unknown_ruling_is_refused(evaluation, admin, disputed, fields, why):
    assert why in settle(admin, disputed, "rule", **{"verdict": "wrong"} | fields).text
    assert count_open(evaluation) == 1


def test_an_upheld_flag_stays_closed_until_it_is_raised_again(evaluation, admin, assessor, ids):
    for _ in range(2):
        assessor.act("flag", item=ids["Zed"], note="Who?")
        assert read_cases(evaluation) == {ids["Zed"]: ["flag"]}
        settle(admin, ids["Zed"], "uphold")
        assert (read_cases(evaluation), read_key(evaluation)) == ({}, {})


def test_doubt_rests_on_the_forecast_and_ends_with_a_ruling(evaluation, admin, assessor, ids):
    assessor.judge(ids["Zed"], "wrong")
    assessor.judge(ids["poet"], "wrong")
    Proposal.objects.filter(task=ids["Zed"]).update(forecast=0.99, confidence=0.0)
    Proposal.objects.filter(task=ids["poet"]).update(confidence=0.99)
    assert read_cases(evaluation) == {ids["Zed"]: ["doubt"]}
    settle(admin, ids["Zed"], "uphold")
    assert read_cases(evaluation) == {}


def test_an_upheld_inconsistency_opens_again_when_it_changes(evaluation, admin, assessor, ids):
    assessor.judge(ids["Ivo Vesk"], eclass=1)
    assessor.judge(ids["Ivo"], "redundant", eclass=1)
    assert read_cases(evaluation) == {ids["Ivo"]: ["mixed-class"]}
    settle(admin, ids["Ivo"], "uphold")
    assessor.judge(ids["IVO VESK"], eclass=1)
    assert read_cases(evaluation) == {}
    assessor.judge(ids["Pia Vesk"], eclass=1)
    assert read_cases(evaluation) == {ids["Ivo"]: ["mixed-class"]}


@pytest.mark.parametrize("verdict", ["correct", "redundant"])
def test_a_ruling_on_a_mixed_class_reaches_all_of_it(evaluation, admin, ids, verdict):
    admin.upload({"key.tsv": quill.write_key(("Ivo Vesk", "C", 1), ("Ivo", "R", 1))})
    settle(admin, ids["Ivo"], "rule", verdict=verdict)
    assert (set(read_key(evaluation).values()), count_open(evaluation)) == ({(verdict, 1)}, 0)


def test_a_ruling_brings_a_filler_into_one_class(evaluation, admin, assessor, ids):
    assessor.judge(ids["Ivo Vesk"], eclass=1)
    assessor.judge(ids["IVO VESK"], eclass=2)
    assert read_cases(evaluation) == {ids["IVO VESK"]: ["two-classes"]}
    settle(admin, ids["IVO VESK"], "rule", verdict="correct", **{"class": 2})
    assert (set(read_key(evaluation).values()), count_open(evaluation)) == ({("correct", 2)}, 0)


def test_a_correct_filler_with_no_class_is_a_case(evaluation, admin, assessor, ids):
    assessor.judge(ids["Ivo"])
    Task.objects.get(pk=ids["Ivo"]).decisions.filter(aspect="class").delete()
    assessor.act("skip", item=ids["Ivo"])
    assert read_cases(evaluation) == {ids["Ivo"]: ["no-class"]}
    settle(admin, ids["Ivo"], "rule", verdict="correct")
    assert count_open(evaluation) == 0


def test_the_queue_is_filtered_in_a_fixed_number_of_queries(
    admin, assessor, ids, disputed, django_assert_max_num_queries
):
    for filler in ("Zed", "poet", "52", "Dunholt"):
        assessor.act("flag", item=ids[filler], note="Who?")

    def find(**filters):
        with django_assert_max_num_queries(17):
            return [row.name for row in admin.read("adjudication", **filters).context["page"]]

    assert len(find()) == 5
    assert find(reason="disagreement") == find(person="col") == ["Ivo"]
    assert find(slot="per:title") == find(q="poet") == ["poet"]


def test_a_disputed_link_keeps_its_row_and_is_marked(empty, admin, assessor, colleague, mentions):  # noqa: F811
    item = mentions["first"]
    assessor.act("link", item=item, link="E1")
    colleague.act("link", item=item, link="E4")
    assert "first\tE1" in admin.download("links.tab")
    assert "first\tdisputed" in admin.download("sources.tsv")
    assert "Assessors differ on 1 mention" in admin.read("export").text
    assert [option.id for option in admin.read("case", item).context["options"]] == ["E1", "E4", "E2"]
    assert admin.call("api-rule", {"item": item, "verdict": "E4", "request_id": str(uuid4())}).json()["reasons"] == []
    assert "first\tE4" in admin.download("links.tab")
    assert "first\tperson" in admin.download("sources.tsv")


def test_links_that_differ_only_in_type_are_disputed(empty, admin, assessor, colleague, mentions):  # noqa: F811
    for name, types in {"first": ("PER", "ORG"), "full": ("PER", "PER")}.items():
        for person, type_ in zip((assessor, colleague), types, strict=True):
            person.act("link", item=mentions[name], link="NIL", entity_type=type_)
    assert [item for item, reasons in read_cases(empty).items() if "disagreement" in reasons] == [mentions["first"]]
    settle(admin, mentions["first"], "rule", verdict="NIL", type="ORG")
    outcome = Task.objects.get(pk=mentions["first"]).outcome
    assert (outcome["verdict"]["type"], "disputed" in outcome) == ("ORG", False)


def test_a_link_against_a_sure_forecast_is_doubted(empty, assessor, mentions):  # noqa: F811
    for name, link, chance in [("first", "E2", 0.99), ("full", "E1", 0.99), ("town", "E3", 0.6)]:
        LinkProposal.objects.filter(pk=mentions[name]).update(forecast=["E1", "PER", chance, "Quill", []])
        assessor.act("link", item=mentions[name], link=link)
    assert read_cases(empty) == {mentions["first"]: ["doubt"]}
