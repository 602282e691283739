from uuid import uuid4

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from tests import quill
from tests.cast import finish_jobs, read_key
from tests.links import marsh


def act(kind, **fields):
    return {"type": kind, "request_id": str(uuid4()), **fields}


def test_only_admins_create_evaluations_and_a_setting_left_out_stays(send, admin, assessor):
    send(assessor, "POST /evaluations/", {"name": "new"}, status=403)
    send(admin, "POST /evaluations/", {"name": "new", "title": "New"}, status=201)
    send(admin, "POST /evaluations/", {"name": "new"}, status=400)
    changed = send(admin, "PATCH /evaluations/new/settings/", {"show_confidence": True})
    assert (changed["title"], changed["show_confidence"]) == ("New", True)


def test_guidelines_based_on_an_old_version_clash(send, admin, assessor):
    send(admin, "POST guidelines/revisions/", {"text": "Be fair.", "based_on": 1}, status=201)
    send(admin, "POST guidelines/revisions/", {"text": "Be quick.", "based_on": 1}, status=409)
    assert [(g["version"], g["author"]) for g in send(assessor, "GET guidelines/")["results"]] == [
        (2, "ada"),
        (1, None),
    ]


def test_people_are_invited_promoted_and_removed_but_an_admin_stays(send, admin, assessor):
    assert Client().get(send(admin, "POST invitations/", {}, status=201)["url"]).status_code == 200
    assert send(admin, "GET invitations/")["results"][0]["role"] == "assessor"
    send(admin, f"DELETE people/{admin.member.pk}/", status=400)
    assert send(admin, f"PUT people/{assessor.member.pk}/", {"role": "admin"})["role"] == "admin"
    send(assessor, f"DELETE people/{admin.member.pk}/", status=204)
    send(admin, "GET people/", status=404)


def test_a_password_link_is_refused_for_someone_with_access_elsewhere(send, admin, assessor, other_admin):
    send(admin, f"POST people/{assessor.member.pk}/password/", status=201)
    other_admin.evaluation.members.create(user=assessor.user, role="assessor")
    send(admin, f"POST people/{assessor.member.pk}/password/", status=403)


def test_files_are_imported_and_a_run_is_withdrawn(send, empty, admin):
    files = [SimpleUploadedFile("file", text.encode()) for text in quill.FILES.values()]
    upload = admin.client.post(admin.url("api-uploads"), {"files": files, "paths": list(quill.FILES)}).json()
    assert send(admin, "GET jobs/?unfinished=true")["count"] == 1
    finish_jobs(empty)
    assert send(admin, "GET jobs/?unfinished=true")["count"] == 0
    assert send(admin, f"GET uploads/{upload['id']}/")["state"] == "imported"
    run = send(admin, "GET runs/")["results"][0]
    assert send(admin, f"PATCH runs/{run['id']}/", {"withdrawn": True}) == run | {"state": "withdrawn"}


def test_an_action_is_performed_once_and_undone_from_the_history(send, evaluation, admin, assessor, colleague, ids):
    item = ids["Ivo Vesk"]
    judgment = act("judge", item=item, verdict="correct")
    send(assessor, "POST actions/", judgment, status=201)
    send(assessor, "POST actions/", judgment, status=200)
    record = send(admin, f"GET responses/{item}/record/")
    assert (record["verdict"], record["events"][0]["user"]) == ("correct", "asa")
    assert [answer["filler"].lower() for answer in send(admin, "GET pool/?state=right")["results"]] == ["ivo vesk"]
    assert send(colleague, "GET responses/mine/")["count"] == 0
    (own,) = send(assessor, "GET responses/mine/?verdict=correct")["results"]
    send(assessor, "POST actions/", act("undo", target=own["request_id"]), status=201)
    assert read_key(evaluation) == {}


def test_a_kit_is_held_and_confirmed(send, assessor, colleague, ids, kit):
    send(assessor, f"PUT holds/{kit}/", status=204)
    send(colleague, f"PUT holds/{kit}/", status=409)
    assessor.judge(ids["Ivo Vesk"])
    signature = send(assessor, f"GET kits/{kit}/")["signature"]
    send(assessor, "POST actions/", act("confirm", kit=kit, signature=signature), status=201)
    assert send(assessor, f"GET kits/{kit}/")["is_confirmed"]
    send(assessor, f"DELETE holds/{kit}/", status=204)
    send(colleague, f"PUT holds/{kit}/", status=204)


def test_evidence_marks_the_filler_in_its_document(send, assessor, ids):
    evidence = send(assessor, f"GET responses/{ids['Ivo Vesk']}/evidence/")
    span = evidence["spans"]["filler"][0]
    assert evidence["documents"][span["docid"]][span["beg"] : span["end"] + 1] == "Ivo Vesk"
    assert evidence["confidence"] is None


def test_the_order_is_chosen_and_jobs_report_their_results(send, evaluation, admin, ids):
    admin.judge(ids["Ivo Vesk"])
    send(admin, "PUT model/", {"strategy": "votes", "aim": "classes"}, status=204)
    send(admin, "POST audit/", {"do": "update"}, status=204)
    send(admin, "POST validation/", {}, status=204)
    finish_jobs(evaluation)
    assert send(admin, "GET model/rankings/")["results"][0]["strategy"] == "votes"
    assert send(admin, "GET progress/")["standing"]["found"] == 1
    assert send(admin, "GET experiments/")["results"][0]["finished_at"]


def test_a_mention_is_linked_to_an_entry_found_by_search(send, empty, admin, assessor):
    marsh.upload(admin, marsh.FILES)
    item = marsh.find(empty, "EL4").pk
    entry = send(assessor, "GET entries/?q=E2")["results"][0]["id"]
    send(assessor, "POST actions/", act("link", item=item, link=entry), status=201)
    assert [(m["id"], m["decided"]) for m in send(admin, "GET mentions/?state=person")["results"]] == [(item, "E2")]
    assert [send(assessor, f"GET mentions/mine/?nil={nil}")["count"] for nil in ("true", "false")] == [0, 1]
