"""SIGKILL for the web server, the worker or both, while one of them is held in the middle of a step."""

from concurrent.futures import ThreadPoolExecutor
from http.client import IncompleteRead

import pytest

from kbpassess.work.dealing import WINDOW
from tests.faults.rig import LINKS
from tests.installation import wait_for

pytestmark = pytest.mark.faults

each_victim = pytest.mark.parametrize("victims", [["serve"], ["worker"], ["serve", "worker"]], ids="+".join)

STORING_AN_ORDER = r'worker: .*UPDATE "?work_task"? .*SET "?position'


def strike(rig, victims):
    """Kill once the step is reached, and let a survivor go on. A dead worker stays dead, so that what it left shows."""
    rig.wait_until_held()
    rig.kill(*victims)
    rig.release()
    rig.start("serve")


def strike_job(rig, victims, evaluation, kind):
    rig.wait_until_held()
    assert kind in evaluation.list_jobs("running", "queued")
    strike(rig, victims)


def recover(rig, evaluation):
    rig.start("worker")
    evaluation.wait_for_jobs()


@each_victim
def test_judging_loses_no_acknowledged_verdict_and_stores_none_twice(rig, judged, victims):
    judged.judge()
    verdict = judged.prepare_verdict()
    rig.hold_at(r'serve: INSERT INTO "?work_decision')
    with ThreadPoolExecutor() as thread:
        sending = thread.submit(judged.send_verdict, verdict)
        strike(rig, victims)
    assert isinstance(sending.exception(), ConnectionError) == ("serve" in victims)
    judged.check_verdicts()
    assert judged.send_verdict(verdict)[0] == (201 if "serve" in victims else 200)
    recover(rig, judged)
    judged.check_verdicts()


@each_victim
def test_an_import_shows_whole_or_not_at_all(rig, unharmed, victims):
    evaluation = rig.open_evaluation()
    *nothing, no_rows = evaluation.describe_import()
    rig.hold_at(r'worker: UPDATE "uploads_upload" SET "state"')  # The last write of the transaction that publishes.
    evaluation.upload()
    strike_job(rig, victims, evaluation, "import")
    if "worker" in victims:
        *shown, rows = evaluation.describe_import()
        assert shown == nothing
        assert rows != no_rows
    recover(rig, evaluation)
    assert evaluation.describe_import() == unharmed.describe_import()


@each_victim
def test_ranking_ends_in_the_same_order(rig, unharmed, victims):
    evaluation = rig.open_evaluation()
    rig.hold_at(STORING_AN_ORDER)
    evaluation.upload()
    strike_job(rig, victims, evaluation, "rank")
    if "worker" in victims:
        assert evaluation.list_queue() != unharmed.list_queue()
    recover(rig, evaluation)
    assert evaluation.list_queue() == unharmed.list_queue()


@each_victim
def test_linking_ends_in_the_same_links(rig, unharmed_links, victims):
    evaluation = rig.open_evaluation()
    rig.hold_at(STORING_AN_ORDER)
    evaluation.upload(LINKS)
    strike_job(rig, victims, evaluation, "link-chunk")
    if "worker" in victims:
        tally = evaluation.get("linker/")["tally"]
        assert tally["unlinked"] == tally["total"] > 0
    recover(rig, evaluation)
    assert evaluation.download("links.tab") == unharmed_links.download("links.tab")


@each_victim
def test_a_download_is_whole_or_seen_to_be_broken(rig, judged, victims):
    key = judged.download("key.tsv")
    rig.hold_at("serve: SENT")
    with judged.open("export/key.tsv") as reply:
        strike(rig, victims)
        if "serve" in victims:
            with pytest.raises((IncompleteRead, ConnectionError)):
                reply.read()
        else:
            assert reply.read().decode() == key
    assert judged.download("key.tsv") == key != ""


def test_a_killed_export_command_replaces_no_file(rig, judged, tmp_path):
    (tmp_path / "key.tsv").write_text("An earlier key.")
    rig.hold_at(r"export: OPEN .*slots\.txt")  # The key has been written by now.
    rig.launch("export", judged.name, tmp_path)
    strike(rig, ["export"])
    assert {path.name: path.read_text() for path in tmp_path.glob("[!.]*")} == {"key.tsv": "An earlier key."}
    assert list(tmp_path.glob(".*.draft"))
    assert rig.run("export", judged.name, tmp_path) == 0
    assert (tmp_path / "key.tsv").read_text() == judged.download("key.tsv")
    assert not list(tmp_path.glob(".*.draft"))


def test_files_that_a_killed_server_was_receiving_are_cleared(rig):
    evaluation = rig.open_evaluation()
    rig.hold_at(r"serve: OPEN .*files\.zip")
    with ThreadPoolExecutor() as thread:
        thread.submit(evaluation.upload)
        strike(rig, ["serve"])
    assert evaluation.get("uploads/")["count"] == 0
    assert list(rig.home.glob("uploads/.*"))
    evaluation.load()
    assert not list(rig.home.glob("uploads/.*"))


def test_without_a_worker_judging_follows_the_stored_order_and_the_admin_is_told(rig, judged):
    judged.wait_for_jobs()
    wait_for(lambda: "No worker" not in judged.read_page()[1])
    rig.kill("worker")
    wait_for(lambda: "No worker is taking long or quick jobs" in judged.read_page()[1])
    judged.judge()  # An earlier test may have left a lease.
    head = judged.list_queue("id")
    served = [judged.judge() for _ in range(5)]
    assert max(map(head.index, served)) < WINDOW + len(served)  # A person stays with a subject within this window.
    assert judged.list_queue("id") == [item for item in head if item not in served]
    assert "refit" in judged.list_jobs("queued")
    recover(rig, judged)
    wait_for(lambda: "No worker" not in judged.read_page()[1])
    assert judged.select("judged", "ranking_ranking", "ORDER BY version")[-1] == (len(judged.acknowledged),)
    judged.check_verdicts()
