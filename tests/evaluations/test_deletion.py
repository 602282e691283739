"""Deleting an evaluation, undoing that, and the purge."""

from datetime import timedelta

import pytest
from django.apps import apps
from django.conf import settings
from django.db import connection
from django.urls import reverse
from django.utils import timezone

from kbpassess.cli.database import find_evaluation
from kbpassess.errors import Refusal
from kbpassess.evaluations.models import UNDO_PERIOD, Evaluation
from kbpassess.evaluations.purging import purge_expired
from kbpassess.jobs.queue import request_job
from kbpassess.jobs.runner import run_job
from kbpassess.releases.freezing import make_release
from linking.base.folders import locate_files, locate_index
from tests import quill
from tests.cast import finish_jobs, read_key
from tests.links import marsh


def delete(admin, *, ago=timedelta()):
    admin.post("delete-evaluation", typed_name=admin.evaluation.name)
    if ago:
        Evaluation.objects.filter(pk=admin.evaluation.pk).update(deleted_at=timezone.now() - ago)


def undo(person, name="quill"):
    return person.client.post(reverse("undo-deletion"), {"name": name}).status_code


def count_rows():
    ours = [model for model in apps.get_models(include_auto_created=True) if model._meta.app_label != "accounts"]
    return {model._meta.label: model._base_manager.count() for model in ours}


def test_the_name_must_be_typed(admin):
    assert "type the name exactly" in admin.post("delete-evaluation", typed_name="Quill").text
    assert admin.call("api-delete-evaluation", {"name": "other"}).status_code == 400
    assert find_evaluation("quill")


def test_it_is_gone_for_everybody_until_an_admin_brings_it_back(evaluation, ids, admin, assessor, other_admin, client):
    assessor.judge(ids["Ivo Vesk"])
    key, invitation = read_key(evaluation), admin.take_link("people", role="assessor")
    delete(admin)
    for person in (admin, assessor):
        assert person.client.get(person.url("overview")).status_code == 404
        assert person.call("api-next").status_code == 404
        assert person.client.get(reverse("api-evaluations")).json()["results"] == []
    assert client.get(invitation).status_code != 200
    assert "quill" not in assessor.client.get("/").text
    assert "Undo the deletion of quill" in admin.client.get("/").text
    with pytest.raises(Refusal, match=r"quill was deleted on .* can undo that"):
        find_evaluation("quill")
    assert "quill was deleted on" in other_admin.client.post(reverse("add-evaluation"), {"name": "quill"}).text
    refusal = other_admin.client.post(reverse("api-evaluations"), {"name": "quill"}, "application/json")
    assert (refusal.status_code, "quill was deleted on" in refusal.json()["detail"]) == (400, True)

    assert [undo(assessor), undo(other_admin), undo(admin)] == [404, 404, 302]
    assert assessor.call("api-next").status_code == 200
    assert client.get(invitation).status_code == 200
    assert read_key(evaluation) == key


def test_the_api_deletes_lists_and_undoes(admin):
    deleted = admin.call("api-delete-evaluation", {"name": "quill"}).json()
    assert deleted["kept_until"] > deleted["deleted_at"]
    assert admin.client.get(reverse("api-deleted")).json()["results"] == [deleted]
    assert admin.client.post(reverse("api-undo-deletion"), {"name": "quill"}, "application/json").status_code == 200
    assert admin.client.get(reverse("api-deleted")).json()["results"] == []
    admin.read("overview")


def test_its_jobs_stop_and_go_on_after_the_undo(empty, admin):
    upload = admin.upload(quill.FILES, finish=False)
    delete(admin)
    late = request_job(empty, "survey")
    assert [run_job(upload.job_id), run_job(late.pk)] == [False, False]
    assert set(empty.jobs.values_list("state", flat=True)) == {"cancelled"}
    undo(admin)
    finish_jobs(empty)
    assert empty.uploads.get().state == "imported"


def test_the_purge_waits_its_time_and_then_takes_every_row_and_file(other_admin, request):
    other_admin.upload(quill.FILES)
    evaluation, admin, ids = map(request.getfixturevalue, ["evaluation", "admin", "ids"])
    admin.act("undo", target=admin.judge(ids["Ivo Vesk"]))
    admin.judge(ids["Ivo Vesk"])
    make_release(admin.member, name="v1")
    ours, theirs = (settings.HOME / person.evaluation.uploads.get().path for person in (admin, other_admin))
    tasks = other_admin.evaluation.tasks.count()

    delete(admin, ago=UNDO_PERIOD - timedelta(hours=1))
    before = count_rows()
    purge_expired()
    assert count_rows() == before
    assert ours.exists()

    Evaluation.objects.filter(pk=evaluation.pk).update(deleted_at=timezone.now() - UNDO_PERIOD)
    assert undo(admin) == 404
    purge_expired()
    connection.check_constraints()  # So no row that belonged to it is left.
    assert list(Evaluation.objects.all()) == [other_admin.evaluation]
    assert (ours.exists(), theirs.exists()) == (False, True)
    assert other_admin.evaluation.tasks.count() == tasks
    assert other_admin.call("api-next").status_code == 200


def test_a_base_goes_with_the_last_evaluation_that_links_to_it(admin, other_admin, settings, tmp_path):
    settings.HOME = tmp_path
    for person in (admin, other_admin):
        marsh.upload(person, marsh.FILES)
    marsh.correct(admin, "EL1", "E1")
    folders = [locate(tmp_path, admin.evaluation.base.checksum) for locate in (locate_files, locate_index)]
    for person, is_kept in [(admin, True), (other_admin, False)]:
        delete(person, ago=UNDO_PERIOD)
        purge_expired()
        connection.check_constraints()
        assert [folder.exists() for folder in folders] == [is_kept, is_kept]
    assert count_rows()["bases.Base"] == 0
