"""The rules of outages. tests/faults holds them against real ones."""

import errno
import os
import sqlite3

import psycopg
import pytest
from django.db import OperationalError

from kbpassess.jobs import runner, workers
from kbpassess.jobs.kinds import Lane
from kbpassess.jobs.queue import request_job
from kbpassess.outages import DATABASE_AWAY, DISK_FULL, find_outage


def fill_sqlite():
    database = sqlite3.connect(":memory:")
    database.execute("PRAGMA max_page_count=1")
    database.execute("CREATE TABLE herons (name)")


def throw(error):
    raise error


@pytest.mark.parametrize(
    ("cause", "outage"),
    [
        (fill_sqlite, DISK_FULL),
        (lambda: sqlite3.connect(":memory:").execute("SELECT * FROM herons"), None),
        (lambda: throw(psycopg.errors.DiskFull()), DISK_FULL),
        (lambda: throw(psycopg.errors.AdminShutdown()), DATABASE_AWAY),
        (lambda: throw(psycopg.OperationalError("connection refused")), DATABASE_AWAY),
        (lambda: throw(psycopg.errors.ProgramLimitExceeded()), None),
    ],
)
def test_only_trouble_that_passes_is_an_outage(cause, outage):
    with pytest.raises((sqlite3.Error, psycopg.Error)) as raised:
        cause()
    error = OperationalError()
    error.__cause__ = raised.value
    assert find_outage(error) == outage


@pytest.mark.parametrize(("outlast", "state"), [(True, "queued"), (False, "failed")])
def test_a_full_disk_puts_off_a_workers_job_and_fails_a_commands(admin, empty, monkeypatch, outlast, state):
    job = request_job(empty, "rank")
    monkeypatch.setattr(runner, "import_string", lambda _: throw(OSError(errno.ENOSPC, "No space")))
    runner.run_job(job.pk, outlast=outlast)
    job.refresh_from_db()
    assert (job.state, job.losses) == (state, 0)
    assert DISK_FULL.message in admin.read("jobs").text


def test_only_admins_are_told_of_a_lane_without_a_worker(admin, assessor, settings, tmp_path):
    settings.HOME = tmp_path
    workers.record_alive(list(Lane))
    assert "No worker" not in admin.read("overview").text
    os.utime(tmp_path / "workers" / "quick", (0, 0))
    assert "No worker is taking quick jobs" in admin.read("overview").text
    assert "No worker" not in assessor.read("overview").text


def test_workers_that_are_still_starting_cause_no_notice(admin, settings, tmp_path, monkeypatch):
    settings.HOME = tmp_path
    monkeypatch.setattr(workers, "_expected_by", 0.0)
    assert "No worker" in admin.read("overview").text
    workers.expect_workers()
    assert "No worker" not in admin.read("overview").text
