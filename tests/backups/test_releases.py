"""What each release left behind must open today, on either database. DATABASE_URL adds PostgreSQL."""

import json
import os
import sqlite3
import subprocess
import sys
import tarfile
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.backups.archives import RELEASES, rewrite
from tests.installation import ROOT, Installation

each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
ON_SQLITE = {"DATABASE_URL": ""}


def check_intact(installation, release):
    command = [sys.executable, "-m", "tests.backups.visiting", release / "expected.json"]
    result = subprocess.run(command, env=installation.environment, cwd=ROOT, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def unpack(release, folder):
    with tarfile.open(release / "home.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return Installation(folder / "home", ON_SQLITE)


def read_everything(installation):
    """Return every row and saved file, read without the product. PostgreSQL may respell JSON."""

    def read(value):
        return json.loads(value) if isinstance(value, str) and value.startswith(("{", "[")) else value

    with closing(sqlite3.connect(installation.home / "kbpassess.sqlite3")) as database:
        found = {}
        for table, definition in database.execute(
            "SELECT name, sql FROM sqlite_master WHERE type = 'table'"
        ).fetchall():
            rows = database.execute(f"SELECT * FROM {table} ORDER BY 1")
            columns = [column[0] for column in rows.description]
            found[table] = [
                {c: read(v) if f'JSON_VALID("{c}")' in definition else v for c, v in zip(columns, row, strict=True)}
                for row in rows
            ]
    del found["django_migrations"], found["sqlite_sequence"]
    for pattern in ("secret-key", "uploads/**/*", "base-files/**/*"):
        files = filter(Path.is_file, installation.home.glob(pattern))
        found |= {path.relative_to(installation.home): path.read_bytes() for path in files}
    return {name: content for name, content in found.items() if not str(name).startswith("sqlite_stat")}


@each_release
@pytest.mark.skipif(bool(os.environ.get("DATABASE_URL")), reason="It is the same test without DATABASE_URL.")
def test_a_home_folder_opens_with_everything_intact(release, tmp_path):
    check_intact(unpack(release, tmp_path), release)


@each_release
@pytest.mark.skipif(not os.environ.get("DATABASE_URL"), reason="It needs PostgreSQL.")
def test_a_home_folder_moves_to_postgresql_and_back_with_every_row_the_same(release, installation, tmp_path):
    first, last = unpack(release, tmp_path / "first"), Installation(tmp_path / "last", ON_SQLITE)
    first.run("export", "harbour-news", tmp_path / "key")  # This upgrades it, so that the tables can be compared.
    first.run("backup", tmp_path / "there.zip")
    installation.run("restore", tmp_path / "there.zip")
    installation.run("backup", tmp_path / "back.zip")
    last.run("restore", tmp_path / "back.zip")
    assert read_everything(last) == read_everything(first)
    check_intact(installation, release)


@each_release
def test_a_backup_restores_with_everything_intact(release, installation):
    assert "harbour-links, harbour-news" in installation.run("restore", release / "backup.zip").stdout
    assert installation.home.joinpath("secret-key").stat().st_mode & 0o077 == 0
    check_intact(installation, release)


def test_a_backup_from_before_a_migration_is_loaded_as_it_was_and_then_migrated(installation, tmp_path):
    def drop_migration(content):
        manifest = json.loads(content)
        manifest["migrations"].remove(["bases", "0002_remove_base_folder"])
        return json.dumps(manifest)

    def add_column(content):
        columns, rows = map(json.loads, content.splitlines())
        return f"{json.dumps([*columns, 'folder'])}\n{json.dumps([[*row, 'bases/x'] for row in rows])}\n"

    changes = {"manifest.json": drop_migration, "tables/bases_base.jsonl": add_column}
    installation.run("restore", rewrite(RELEASES[0] / "backup.zip", tmp_path / "older.zip", changes))
    installation.run("backup", tmp_path / "newer.zip")
    with ZipFile(tmp_path / "newer.zip") as archive:
        columns, rows = map(json.loads, archive.read("tables/bases_base.jsonl").splitlines())
    assert "folder" not in columns
    assert len(rows) == 1
