"""Taking a backup among people at work, and the restores that must be refused."""

import json
from concurrent.futures import ThreadPoolExecutor
from zipfile import ZipFile

import pytest
from django.db import connection

from kbpassess.accounts.models import User
from kbpassess.backups import restoring, schema
from kbpassess.backups.restoring import restore_backup
from kbpassess.backups.saving import save_backup
from kbpassess.errors import Refusal
from tests.backups.archives import RELEASES, rewrite
from tests.cast import read_key

BACKUP = RELEASES[0] / "backup.zip"
committing = pytest.mark.django_db(transaction=True)


def ignore(*arguments):
    pass


@committing
def test_a_backup_is_one_moment_and_holds_up_no_verdict(evaluation, assessor, ids, tmp_path):
    first, *others = ids.values()
    assessor.judge(first)
    decisions = evaluation.actions.filter(decisions__isnull=False).count()

    def judge(item):
        assessor.judge(item, "wrong")
        connection.close()

    def judge_between_tables(share, step):
        if others and step.startswith("Saving"):
            with ThreadPoolExecutor(1) as pool:
                pool.submit(judge, others.pop()).result()

    path = tmp_path / "saved" / "backup.zip"
    manifest = save_backup(path, judge_between_tables, pytest.fail)
    assert len(read_key(evaluation)) >= len(ids) > 1
    assert (manifest.rows["work_action"], manifest.rows["work_decision"]) == (1, decisions)
    with ZipFile(path) as archive:
        assert b'"wrong"' not in archive.read("tables/work_task.jsonl")
    assert path.stat().st_mode & 0o077 == 0
    assert list(path.parent.iterdir()) == [path]

    with pytest.raises(Refusal, match="never replaces a file"):
        save_backup(path, ignore, ignore)


@committing
def test_a_backup_that_fails_or_would_be_empty_leaves_no_file(tmp_path):
    def fail(share, step):
        raise OSError("No space left on device")

    with pytest.raises(Refusal, match="nothing to back up"):
        save_backup(tmp_path / "backup.zip", ignore, ignore)
    User.objects.create_user("ada")
    with pytest.raises(OSError, match="No space"):
        save_backup(tmp_path / "backup.zip", fail, ignore)
    assert not list(tmp_path.iterdir())


def test_a_restore_never_overwrites_work(outsider):
    with pytest.raises(Refusal, match="never overwrites"):
        restore_backup(BACKUP, ignore)


def test_a_restore_keeps_out_of_another_installations_folder(db, settings, tmp_path):
    settings.HOME = tmp_path
    tmp_path.joinpath("uploads").mkdir()
    with pytest.raises(Refusal, match="files of another installation"):
        restore_backup(BACKUP, ignore)


def test_a_damaged_backup_is_refused(db, tmp_path):
    whole = BACKUP.read_bytes()
    middle = len(whole) // 2
    lacking = rewrite(BACKUP, tmp_path / "lacking.zip", {"tables/work_decision.jsonl": ignore}).read_bytes()
    for content in [b"", b"key\n", whole[:middle], whole[:middle] + b"x" * 200 + whole[middle + 200 :], lacking]:
        tmp_path.joinpath("bad.zip").write_bytes(content)
        with pytest.raises(Refusal, match=r"bad\.zip is damaged, or is not a kbpassess backup"):
            restore_backup(tmp_path / "bad.zip", ignore)


@pytest.mark.parametrize("change", [{"format": 1000}, {"migrations": [["work", "9999_later"]]}])
def test_a_newer_backup_is_refused(db, tmp_path, change):
    changes = {"manifest.json": lambda content: json.dumps(json.loads(content) | change)}
    with pytest.raises(Refusal, match="from a newer release"):
        restore_backup(rewrite(BACKUP, tmp_path / "newer.zip", changes), ignore)


@committing
def test_a_restore_that_fails_at_its_last_step_changes_nothing(settings, tmp_path, monkeypatch):
    def move_then_fail(source, target, undo, move=restoring._move_missing):
        move(source, target, undo)
        assert tmp_path.joinpath("uploads").is_dir()
        assert User.objects.exists()
        raise OSError("No space left on device")

    settings.HOME = tmp_path
    tmp_path.joinpath("secret-key").write_text("the earlier key")
    applied = schema.list_applied()
    monkeypatch.setattr(restoring, "_move_missing", move_then_fail)
    with pytest.raises(OSError, match="No space"):
        restore_backup(BACKUP, ignore)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"secret-key": "the earlier key"}
    assert schema.list_applied() == applied
    assert not User.objects.exists()
