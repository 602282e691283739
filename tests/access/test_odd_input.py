"""Input that is malformed, or that looks like markup."""

import json
from uuid import uuid4

import pytest
from django.test import Client
from django.urls import reverse

from kbpassess.evaluations.people import invite
from kbpassess.pool.models import Response
from tests import quill
from tests.access.probing import HUGE, gather, is_call, locate
from tests.access.routes import SLOTS, select
from tests.cast import finish_jobs, read_key

FIELDS = """q state slot run verdict page back next name title label role text based_on team paths username password
strategy strategies aim sources do audit proposal link measure method base more moved for""".split()  # noqa: SIM905


def test_markup_in_anything_uploaded_or_typed_stays_text(empty, admin):
    tag = "<script>alert(1)</script>"
    escaped = tag.replace("<", "&lt;").replace(">", "&gt;")
    files = {
        "queries.xml": quill.QUERIES.replace("Maren Quill", escaped),
        "docs.jsonl": json.dumps({"id": "D1", "text": f"Ivo {tag} Vesk."}),
        "known.tsv": f"Q1\tper:children\t{tag}\n",
        "runs/a": f"Q1\tper:children\t<script>_1\tD1\t{tag}\t4-28\t\t\t{tag}\n",
    }
    upload = admin.upload(files)
    response = Response.objects.get()
    admin.act("flag", item=response.pk, note=tag)
    seen = admin.sync(cards=[])["cards"][0]["html"]
    admin.judge(response.pk)
    admin.post("replay", strategies=["live"])
    admin.post("validation", strategy="live")
    admin.post("change-audit", do="update")
    finish_jobs(empty)
    admin.post("settings", title=tag)
    admin.post("people", label=tag, role="assessor")
    admin.post("edit-guidelines", text=f"{tag} [here](javascript:alert(1))", based_on=1)
    objects = {"item": response.pk, "kit": response.kit_id, "version": 2, "upload": upload.pk}
    pages = [route for route in select(SLOTS) if route.argument in (None, *objects) and not is_call(route)]
    seen += gather(admin, pages, objects)
    assert escaped in seen
    assert "<script>" not in seen
    assert 'href="javascript' not in seen


@pytest.mark.parametrize("odd", ["a\0b", str(HUGE), "-1", '%_\\"(*'])
def test_odd_filters_and_form_fields_break_no_page(admin, task, objects, odd):
    fields = dict.fromkeys(FIELDS, odd)
    if task == SLOTS:
        admin.judge(objects["item"])
    for url in [*(locate(route, objects) for route in select(task) if not is_call(route)), "/new/", reverse("tokens")]:
        assert admin.client.get(url, fields).status_code < 500
        assert admin.client.post(url, fields).status_code < 500
    for url in [reverse("login"), invite(evaluation=admin.evaluation)]:
        assert Client().post(url, fields, query_params=fields).status_code == 200
    assert Client().post(reverse("login"), fields | {"username": "ada", "password": "no"}).status_code == 200


@pytest.mark.parametrize("odd", ['"a\\u0000"', '"\\ud83c"', str(HUGE), "1e999", "null", "[[]]", '{"\\u0000": "C"}'])
def test_an_odd_value_in_an_action_holds_up_no_other(evaluation, assessor, ids, kit, odd):
    item = ids["Ivo Vesk"]
    sound = {
        "judge": {"item": item, "verdict": "correct", "class": 1, "marks": {}},
        "flag": {"item": item, "note": "?"},
        "add": {"item": item, "slot": "per:age", "docid": "D1", "filler": "52", "selection": [0, 9]},
        "move": {"items": [item], "class": "new"},
        "merge": {"kit": kit, "classes": [1, 2]},
        "known": {"kit": kit, "class": 1, "known": True},
        "confirm": {"kit": kit, "signature": "s"},
        "undo": {"target": str(uuid4())},
    }
    actions = [
        {"type": kind, "request_id": str(uuid4()), **fields, name: "ODD"}
        for kind, fields in sound.items()
        for name in ["type", "request_id", *fields]
    ]
    last = {"type": "judge", "request_id": str(uuid4()), "item": ids["Zed"], "verdict": "wrong"}
    body = json.dumps({"user": assessor.user.pk, "actions": [*actions, last]}).replace('"ODD"', odd)
    assert assessor.client.post(assessor.url("sync"), body, "application/json").json()["refusals"]
    assert read_key(evaluation)["Zed"] == ("wrong", 0)
    assert assessor.call("api-judgments", odd).status_code == 400
    assert assessor.call("api-judgments", json.dumps(last).replace('"wrong"', odd)).status_code == 400
