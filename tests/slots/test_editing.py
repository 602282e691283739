import pytest

from kbpassess.reports.summary import tally_pool
from kbpassess.slots.listing import list_awaiting
from tests import quill
from tests.cast import finish_jobs, read_key

OWNS = {"name": "owns", "label": "Owns", "claim": "{entity} owns {filler}.", "filler_type": "text", "asked": "on"}


@pytest.fixture
def children(evaluation):
    return evaluation.slots.get(name="per:children")


def send(admin, method, route, *arguments, **body):
    return getattr(admin.client, method)(admin.url(route, *arguments), body, "application/json")


def test_a_slot_can_be_added_renamed_and_deleted_while_it_has_no_responses(empty, admin):
    admin.post("add-slot", **OWNS, keywords="Bought, owner bought 收购、持有")
    slot = empty.slots.get()
    assert (slot.claim, slot.keywords) == ("{entity} owns {filler}", ["bought", "owner", "收购", "持有"])
    assert 'value="bought owner 收购 持有"' in admin.read("edit-slot", slot.pk).text
    admin.post("edit-slot", slot.pk, **OWNS | {"name": "holds"})
    assert empty.slots.get().name == "holds"
    admin.post("delete-slot", slot.pk)
    assert not empty.slots.exists()


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"claim": "{entity} owns it"}, "lacks {filler}"),
        ({"claim": "It owns {filler}"}, "lacks {entity}"),
        ({"name": "PER:Age"}, "already"),
        ({"name": ";"}, "name"),
    ],
)
def test_an_unsound_slot_is_refused_by_page_and_api(evaluation, admin, change, reason):
    before = evaluation.slots.count()
    assert reason in admin.post("add-slot", **OWNS | change).context["form"].non_field_errors()[0]
    assert reason in admin.call("api-slot-definitions", OWNS | change).text
    assert evaluation.slots.count() == before


def test_a_slot_with_responses_is_neither_renamed_nor_deleted(evaluation, admin, children):
    assert send(admin, "patch", "api-slot", children.pk, name="kids").status_code == 409
    assert send(admin, "delete", "api-slot", children.pk).status_code == 409
    assert evaluation.slots.get(pk=children.pk).name == "per:children"


def test_an_edit_changes_only_what_it_names_and_ranks_again(evaluation, admin, children):
    rankings = evaluation.rankings.count()
    changed = send(admin, "patch", "api-slot", children.pk, label="Kids").json()
    finish_jobs(evaluation)
    assert (changed["label"], changed["keywords"], changed["asked"]) == ("Kids", children.keywords, True)
    assert evaluation.rankings.count() == rankings + 1


def test_the_last_slot_can_stop_being_asked_and_no_judgment_is_lost(evaluation, admin, ids, children):
    admin.judge(ids["Ivo Vesk"])
    evaluation.slots.exclude(pk=children.pk).update(asked=False)
    send(admin, "patch", "api-slot", children.pk, asked=False)
    assert tally_pool(evaluation).unjudged == 0
    assert read_key(evaluation) == {"Ivo Vesk": ("correct", 1)}
    send(admin, "patch", "api-slot", children.pk, asked=True)
    assert tally_pool(evaluation).unjudged > 0


def test_a_preset_adds_only_what_is_missing(empty, admin):
    admin.post("add-slot", **OWNS | {"name": "per:age"})
    added = admin.call("api-load-preset", {"year": 2013}).json()
    assert "per:title" in added
    assert "per:age" not in added
    assert empty.slots.get(name="per:age").label == "Owns"


def test_slots_first_seen_in_a_run_wait_for_adoption(evaluation, admin, assessor):
    upload = admin.upload({"run": quill.write_run("wren_1", ("boats", "Zed"), ("boats", "Osk"), ("pets", "Zed"))})
    assert list_awaiting(evaluation) == [("per:boats", 2), ("per:pets", 1)]
    assert "Review and adopt them" in admin.read("overview").text
    assert "Review and adopt them" in admin.read("upload", upload.pk).text
    assert "adopt" not in assessor.read("overview").text

    admin.post("adopt-slots", name="per:boats")
    assert tally_pool(evaluation).total == quill.RESPONSES + 2
    assert admin.call("api-adopt-slots", {"names": ["per:boats"]}).status_code == 409
    assert admin.call("api-adopt-slots", {}).json() == ["per:pets"]
    assert "Review and adopt" not in admin.read("overview").text
