import io
import tarfile
import zipfile
from itertools import permutations

import pytest

from kbpassess.jobs import runner
from kbpassess.jobs.queue import cancel_job
from kbpassess.pool.runs import load_runs
from kbpassess.reports.summary import tally_pool
from tests import quill
from tests.cast import finish_jobs, read_key

KEY = quill.write_key(("Ivo Vesk", "C", 4), ("Oda Vesk", "R", 2), ("Zed", "W", 0))
EVERYTHING = {**quill.FILES, "key.tsv": KEY}


def look(admin):
    """Return what the admin can see of the evaluation's contents."""
    overview = admin.read("overview").context
    pool = [(answer.best.folded, len(answer.runs)) for answer in admin.read("pool").context["answers"]]
    counts = [overview[name] for name in ["queries", "documents", "runs", "tally"]]
    return counts, sorted(pool), sorted(line.partition("\t")[2] for line in admin.download().splitlines())


@pytest.fixture
def whole(other_admin):
    other_admin.upload(EVERYTHING)
    assert tally_pool(other_admin.evaluation).unjudged == quill.RESPONSES - 2
    return look(other_admin)


@pytest.mark.parametrize("order", list(permutations(["queries.xml", "runs/a", "key.tsv"])), ids=" ".join)
def test_files_may_come_one_by_one_in_any_order_under_any_name(admin, whole, order):
    for name in [order[0], "docs.sgm", *order[1:], "runs/b"]:
        assert admin.upload({"file": EVERYTHING[name]}).state == "imported"
    assert look(admin) == whole


@pytest.mark.parametrize("suffix", ["zip", "tgz"])
def test_an_archive_is_as_good_as_its_files(admin, whole, tmp_path, suffix):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") if suffix == "zip" else tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for name, text in EVERYTHING.items():
            (tmp_path / "file").write_text(text)
            (archive.write if suffix == "zip" else archive.add)(tmp_path / "file", f"quill/{name}")
    admin.upload({f"quill.{suffix}": packed.getvalue()})
    assert look(admin) == whole


def test_the_key_can_be_left_out(empty, admin):
    admin.upload(EVERYTHING, without_key="on")
    assert tally_pool(empty).unjudged == quill.RESPONSES


def test_uploading_again_changes_nothing(empty, admin, whole):
    admin.upload(EVERYTHING)
    assert admin.upload(EVERYTHING).changes == []
    assert look(admin) == whole
    assert (empty.runs.count(), empty.documents.count(), empty.actions.count()) == (2, 1, 1)


@pytest.mark.parametrize("line", ["Q1\tper:age\n", "Q1\tper:age\tbad_1\tD1\t5\0\t1-2\t\t\t1\n"])
def test_one_bad_file_rejects_the_upload_with_its_line(admin, line):
    before = look(admin)
    upload = admin.upload({**EVERYTHING, "runs/bad": quill.write_run("bad_1", ("title", "poet")) + line})
    assert (upload.state, upload.problems[0]["file"], upload.problems[0]["line"]) == ("rejected", "runs/bad", 2)
    assert "Nothing was changed" in admin.read("upload", upload.pk).text
    assert look(admin) == before


def test_a_run_of_another_year_is_rejected(evaluation, admin):
    assert admin.upload({"run": "Q1 per:age old1 D1 52\n"}).state == "rejected"


def test_a_path_out_of_the_upload_folder_is_refused(empty, admin):
    files = {"files": io.BytesIO(quill.QUERIES.encode()), "paths": "../queries.xml"}
    assert "could not be stored" in admin.post("upload-files", **files).text
    assert not empty.uploads.exists()


@pytest.mark.parametrize("step", ["Storing documents", "Storing runs", "Publishing"])
def test_a_cancelled_import_shows_nothing_and_can_be_retried(empty, admin, whole, monkeypatch, step):
    monkeypatch.setattr(runner, "REPORT_SECONDS", 0)
    before, job = look(admin), admin.upload(EVERYTHING, finish=False).job
    runner.run_jobs_here(empty, watch=lambda _, now: now == step and cancel_job(job))
    assert look(admin) == before
    admin.post("retry-job", job.pk)
    finish_jobs(empty)
    assert look(admin) == whole


def test_adding_replacing_withdrawing_and_restoring_a_run_keep_every_judgment(evaluation, admin, ids):
    for filler, verdict in [("Ivo Vesk", "correct"), ("Pia Vesk", "redundant"), ("Zed", "wrong")]:
        admin.judge(ids[filler], verdict)
    key = read_key(evaluation)

    def expect(unjudged):
        finish_jobs(evaluation)
        assert (read_key(evaluation), tally_pool(evaluation).unjudged) == (key, unjudged)

    admin.upload({"run": quill.write_run("wren_1", *quill.children("Ivo Vesk", "Oda Vesk"))})
    expect(7)
    admin.upload({"run": quill.write_run("kestrel_1", ("age", "52"))})
    expect(6)
    runs = evaluation.runs.filter(state="current").values_list("pk", flat=True)[::1]
    for fields, unjudged in [({"withdrawn": "on"}, 0), ({}, 6)]:
        for run in runs:
            admin.post("edit-run", run, team="birds", **fields)
        expect(unjudged)
    admin.upload({"run": quill.FILES["runs/a"]})
    expect(7)
    assert {run.team for run in load_runs(evaluation)} == {"birds"}


def test_only_listed_pairs_are_judged(evaluation, admin, ids):
    admin.upload({"slots.txt": "Q1:per:age\n"})
    assert (admin.deal(), admin.download("slots.txt")) == ([ids["52"]], "Q1:per:age\n")


def test_a_missing_document_is_said_to_be_missing_until_it_comes(admin):
    admin.upload({"run": quill.FILES["runs/a"]})
    assert "is not in this evaluation" in admin.sync(cards=[])["cards"][0]["html"]
    admin.upload({"docs.sgm": quill.TEXT})
    assert "who lives in Dunholt" in admin.sync(cards=[])["cards"][0]["html"]
