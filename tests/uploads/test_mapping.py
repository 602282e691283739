from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from kbpassess.accounts.credentials import issue_token
from kbpassess.pool.models import Response
from tests.cast import finish_jobs

USUAL = "entity,slot,filler\nAcme,city,Bonn\n"
UNUSUAL = "Firm,What,Guess\nAcme,city,<b>Ulm</b>\n"
HOLDS = ["entity", "slot", "filler"]


def choose(admin, upload, holds, **fields):
    table = upload.tables[0]["id"]
    reply = admin.post("map-columns", upload.pk, **{f"{table}-{n}": held for n, held in enumerate(holds)}, **fields)
    finish_jobs(admin.evaluation)
    upload.refresh_from_db()
    return reply


def list_fillers():
    return sorted(Response.objects.values_list("filler", flat=True))


def send(admin, name, text):
    headers = {"Authorization": f"Token {issue_token(admin.user)}"}
    body = {"files": [SimpleUploadedFile(name, text.encode())]}
    pk = Client().post(admin.url("api-uploads"), body, headers=headers).json()["id"]
    finish_jobs(admin.evaluation)
    return Client().get(admin.url("api-upload", pk), headers=headers).json(), headers


def test_the_page_waits_and_maps_each_header_once(empty, admin):
    upload = admin.upload({"a.csv": USUAL, "b.csv": USUAL.upper(), "c.csv": UNUSUAL}, confirm=False)
    assert [(table["files"], table["holds"]) for table in upload.tables] == [
        (["a.csv", "b.csv"], HOLDS),
        (["c.csv"], ["", "", ""]),
    ]
    assert admin.client.get(admin.url("upload", upload.pk)).url == admin.url("map-columns", upload.pk)
    page = admin.post("map-columns", upload.pk).text
    assert "No column holds the entity or the slot or the filler." in page
    assert "&lt;b&gt;Ulm" in page
    assert not empty.runs.exists()

    choose(admin, upload, ["filler", "slot", "entity"], leave_out=upload.tables[1]["id"])
    assert (upload.state, list_fillers()) == ("imported", ["ACME", "Acme"])


def test_a_mapping_is_remembered_by_the_page_and_the_api(empty, admin):
    choose(admin, admin.upload({"a.csv": UNUSUAL}, confirm=False), HOLDS)
    (table,) = admin.upload({"b.csv": UNUSUAL}, confirm=False).tables
    assert (table["holds"], table["is_remembered"]) == (HOLDS, True)
    assert send(admin, "c.csv", UNUSUAL)[0]["state"] == "imported"


def test_an_upload_rejected_for_its_mapping_can_be_mapped_again(empty, admin):
    upload = admin.upload({"a.csv": "Firm,What,Guess,Note\nAcme,city,Ulm,\n"}, confirm=False)
    choose(admin, upload, ["", "slot", "filler", "entity"])
    assert upload.state == "rejected"
    choose(admin, upload, [*HOLDS, ""])
    assert (upload.state, list_fillers()) == ("imported", ["Ulm"])


def test_discarding_deletes_the_files(empty, admin, django_capture_on_commit_callbacks):
    upload = admin.upload({"a.csv": USUAL}, confirm=False)
    assert (settings.HOME / upload.path).exists()
    with django_capture_on_commit_callbacks(execute=True):
        admin.post("discard-upload", upload.pk)
    choose(admin, upload, HOLDS)
    assert (upload.state, list_fillers()) == ("discarded", [])
    assert not (settings.HOME / upload.path).exists()


def test_the_api_waits_only_in_doubt(empty, admin):
    assert send(admin, "a.csv", USUAL)[0]["state"] == "imported"
    report, headers = send(admin, "b.csv", UNUSUAL)
    (table,) = report["tables"]
    assert (report["state"], table["header"]) == ("preview", ["Firm", "What", "Guess"])

    def confirm(holds):
        body = {"tables": [{"id": table["id"], "holds": holds}]}
        return Client().post(admin.url("api-map-columns", report["id"]), body, "application/json", headers=headers)

    assert [confirm(holds).status_code for holds in (HOLDS[:2], ["slot"] * 3, HOLDS, HOLDS)] == [400, 400, 202, 409]
    finish_jobs(empty)
    assert list_fillers() == ["<b>Ulm</b>", "Bonn"]


def test_leaving_a_run_out_is_not_remembered(empty, admin):
    upload = admin.upload({"a.csv": USUAL}, confirm=False)
    choose(admin, upload, [], leave_out=upload.tables[0]["id"])
    assert list_fillers() == []
    send(admin, "b.csv", USUAL)
    assert list_fillers() == ["Bonn"]
