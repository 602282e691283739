"""The database or the broker crashes, or the disk fills. Nobody restarts the web server or the worker."""

from uuid import uuid4

import pytest

from tests.faults.services import stopped
from tests.installation import wait_for

pytestmark = pytest.mark.faults

AWAY, FULL = "The database does not answer.", "The server’s disk is full."


def hold_an_import(rig):
    evaluation = rig.open_evaluation()
    rig.hold_at(r'worker: SELECT .* FROM "evaluations_document"')  # Under way, with nearly everything still to write.
    assert evaluation.upload()[0] == 202
    rig.wait_until_held()
    return evaluation


def wait_for_log(rig, words):
    """Let the held job go on, into the fault."""
    earlier = len(rig.read_log())
    rig.release()
    wait_for(lambda: words in rig.read_log()[earlier:])


def test_postgresql_crashes_during_an_import_and_judging(rig, unharmed, judged):
    if not rig.postgres:
        pytest.skip("SQLite has no server to restart.")
    judged.judge()
    judged.wait_for_jobs()
    verdict, evaluation = judged.prepare_verdict(), hold_an_import(rig)
    with stopped(rig.postgres):
        wait_for_log(rig, "is put off")
        assert judged.send_verdict(verdict) == (503, {"detail": AWAY})
        status, page = judged.read_page()
        assert (status, AWAY in page) == (503, True)
        assert not rig.installation.is_healthy()
    assert judged.send_verdict(verdict)[0] == 201
    judged.check_verdicts()
    evaluation.wait_for_jobs()
    assert evaluation.describe_import() == unharmed.describe_import()


def test_redis_crashes_with_messages_in_it(rig, unharmed, judged):
    if not rig.redis:
        pytest.skip("The SQLite broker has no server to restart.")
    running, waiting = hold_an_import(rig), rig.open_evaluation()
    waiting.upload()
    wait_for(lambda: waiting.select("id", "jobs_job", "AND sent_at IS NOT NULL") and rig.redis.count_messages())
    with stopped(rig.redis):
        rig.release()
        wait_for(lambda: "import" in running.list_jobs("done"))
        judged.judge()
        wait_for(lambda: "No worker" in judged.read_page()[1])
    for evaluation in (running, waiting):
        evaluation.wait_for_jobs()
        assert evaluation.describe_import() == unharmed.describe_import()
    wait_for(lambda: "No worker" not in judged.read_page()[1])
    judged.wait_for_jobs()
    judged.check_verdicts()


def test_the_disk_fills_during_an_import_and_judging(rig, unharmed, judged):
    rig.disk.require()
    judged.wait_for_jobs()
    rig.empty_sqlite_log()
    evaluation, refused = hold_an_import(rig), rig.open_evaluation()
    uploads = set(rig.home.glob("uploads/*"))
    with rig.disk.filled():
        wait_for_log(rig, "is put off")
        assert refused.upload() == (507, {"detail": FULL})
        assert judge_until_refused(judged) == (507, {"detail": FULL})
        assert evaluation.select("id", "pool_run", "AND state = 'current'") == []
    assert set(rig.home.glob("uploads/*")) == uploads
    judged.judge()
    judged.check_verdicts()
    evaluation.wait_for_jobs()
    judged.wait_for_jobs()
    assert evaluation.describe_import() == unharmed.describe_import()


def judge_until_refused(evaluation):
    """Pages that the database has already may take some more verdicts."""
    for item in evaluation.list_queue("id"):
        status, content = evaluation.send_verdict({"item": item, "verdict": "wrong", "request_id": str(uuid4())})
        if status not in (201, 409):
            return status, content
    return None


def test_an_export_to_a_full_disk_says_so_and_leaves_the_earlier_key(rig, judged):
    rig.disk.require()
    judged.wait_for_jobs()
    (folder := rig.disk.path / "export").mkdir()
    (folder / "key.tsv").write_text("An earlier key.")
    rig.hold_at(r"export: OPEN .*key\.tsv")
    rig.launch("export", judged.name, folder)
    rig.wait_until_held()
    with rig.disk.filled():
        wait_for_log(rig, "No space left on device")
        rig.processes.pop("export").join()
    assert {path.name: path.read_text() for path in folder.iterdir()} == {"key.tsv": "An earlier key."}
