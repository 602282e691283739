import pytest
from django.utils import timezone

from kbpassess.errors import Refusal
from kbpassess.jobs import runner
from kbpassess.jobs.dispatcher import DEAD_AFTER, MAX_LOSSES, recover_lost_jobs
from kbpassess.jobs.queue import request_job
from kbpassess.jobs.runner import run_job


@pytest.fixture
def job(empty, monkeypatch):
    """A waiting job that calls whatever the test puts in `job.work`."""
    job = request_job(empty, "rank")
    job.work = lambda progress: None
    monkeypatch.setattr(runner, "import_string", lambda _: lambda _, progress, **arguments: job.work(progress))
    monkeypatch.setattr(runner, "REPORT_SECONDS", 0)
    return job


def read_state(job):
    job.refresh_from_db()
    return job.state


def lose_worker(job):
    job.evaluation.jobs.update(state="running", heartbeat_at=timezone.now() - 2 * DEAD_AFTER)
    recover_lost_jobs()


def test_progress_shows_while_a_job_runs(admin, job):
    pages = []
    job.work = lambda progress: (progress(0.4, "Counting herons"), pages.append(admin.read("jobs").text))
    run_job(job.pk)
    assert "Counting herons" in pages[0]
    assert (read_state(job), job.progress) == ("done", 1)


def test_a_repeated_message_runs_nothing(job):
    during = []
    job.work = lambda _: during.append(run_job(job.pk))
    assert [run_job(job.pk), *during, run_job(job.pk), run_job(job.pk + 1)] == [True, False, False, False]


@pytest.mark.parametrize(("error", "shown"), [(Refusal("No."), "No."), (KeyError(7), "KeyError: 7")])
def test_a_failure_is_shown_and_can_be_retried(admin, job, error, shown):
    def fail(_):
        raise error

    succeed, job.work = job.work, fail
    run_job(job.pk)
    assert (read_state(job), job.error) == ("failed", shown)
    assert shown in admin.read("jobs").text
    job.work = succeed
    admin.post("retry-job", job.pk)
    run_job(job.pk)
    assert (read_state(job), job.error) == ("done", "")


def test_a_job_is_cancelled_while_waiting_or_at_its_next_report(admin, job):
    admin.post("cancel-job", job.pk)
    assert not run_job(job.pk)
    admin.post("retry-job", job.pk)
    job.work = lambda progress: (admin.post("cancel-job", job.pk), progress(0.5, ""))
    assert run_job(job.pk)
    assert read_state(job) == "cancelled"


def test_long_jobs_take_turns_and_a_refit_waits_for_none(empty, job):
    later, refit = request_job(empty, "import", upload_id=1), request_job(empty, "refit")
    assert [run_job(each.pk) for each in (later, refit, job, later)] == [False, True, True, True]


def test_a_worker_given_up_for_dead_cannot_finish_the_job(job):
    job.work = lambda _: lose_worker(job)
    run_job(job.pk)
    assert read_state(job) == "queued"


def test_a_job_that_keeps_killing_its_worker_fails(job):
    states = [lose_worker(job) or read_state(job) for _ in range(MAX_LOSSES)]
    assert states == ["queued"] * (MAX_LOSSES - 1) + ["failed"]
