import shutil
import socket
from types import SimpleNamespace

import pytest
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from kbpassess.bases.models import Base
from kbpassess.diagnosis import examine
from kbpassess.jobs.workers import record_alive


def read_report(text):
    return {part: (state, advice) for state, part, advice in (line.split(maxsplit=2) for line in text.splitlines())}


def find_failures():
    return {finding.part: finding.text for finding in examine() if finding.state == "FAILED"}


@pytest.fixture
def home(db, settings, tmp_path, monkeypatch):
    """A sound installation."""
    settings.HOME = tmp_path
    monkeypatch.setattr("kbpassess.jobs.workers.SILENT_SECONDS", 3600)
    record_alive(["long", "quick"])
    assert find_failures() == {}
    return tmp_path


def test_each_fault_is_named_with_its_remedy(home, empty, monkeypatch):
    home.chmod(0o755)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1024))
    (home / "workers" / "quick").unlink()
    empty.base = Base.objects.create(checksum="lost", label="marsh.jsonl", size=1)
    empty.save()
    remedies = {"home": "chmod o=", "disk": "Make room", "workers": "worker --lane quick`", "indexes": "marsh.jsonl"}
    failures = find_failures()
    assert failures.keys() == remedies.keys()
    assert all(remedy in failures[part] for part, remedy in remedies.items())


def test_migrations_may_be_behind_or_ahead(home):
    recorder = MigrationRecorder(connection)
    recorder.record_unapplied("sessions", "0001_initial")
    assert find_failures()["migrations"].startswith("1 not applied")
    recorder.record_applied("accounts", "9999_later")
    assert "newer release" in find_failures()["migrations"]


def test_services_that_are_down_give_no_traceback_and_no_password(installation):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"ada:hunter2@127.0.0.1:{deaf.getsockname()[1]}"
        installation.environment["DATABASE_URL"] = f"postgres://{address}/keys"
        installation.environment["CELERY_BROKER_URL"] = f"redis://{address}/0"
        result = installation.run("doctor", check=False)
    report = read_report(result.stdout)
    assert (result.returncode, result.stderr) == (1, "")
    assert {part for part, (state, _) in report.items() if state == "FAILED"} == {"database", "broker", "workers"}
    assert "DATABASE_URL" in report["database"][1]
    assert "CELERY_BROKER_URL" in report["broker"][1]
    assert "hunter2" not in result.stdout


def test_a_bad_setting_and_a_bad_home_are_findings_too(installation):
    installation.environment["KBPASSESS_URL"] = "keys.example.org"
    assert read_report(installation.run("doctor", check=False).stdout)["settings"][0] == "FAILED"
    installation.environment["KBPASSESS_HOME"] = __file__
    assert "KBPASSESS_HOME" in read_report(installation.run("doctor", check=False).stdout)["home"][1]
