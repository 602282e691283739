"""Fills an empty installation from a backup, wholly or not at all."""

import json
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from django.apps.registry import Apps
from django.conf import settings
from django.core.management.color import no_style
from django.db import DatabaseError, connection, transaction

from kbpassess.backups import schema
from kbpassess.backups.manifest import FORMAT, HOME, MANIFEST, Manifest, name_table
from kbpassess.backups.rows import load_rows
from kbpassess.errors import Refusal
from kbpassess.home import SECRET_FILE, hold_home_lock
from kbpassess.jobs.runner import Progress
from kbpassess.work.bulk import analyse_tables
from linking.scratch import flush_to_disk, open_scratch

_ADVICE = "Restore into a new KBPASSESS_HOME and, on PostgreSQL, a new database."


def restore_backup(path: Path, progress: Progress) -> Manifest:
    """Leave the database at the backup's own migrations. Opening it then upgrades it, like any other."""
    with path.open("rb") as file, hold_home_lock(), ExitStack() as stack:
        progress(0, "Checking the backup")
        with _reporting_damage(path):
            archive = stack.enter_context(ZipFile(file))
            manifest = _read_manifest(archive, path)
            secret = archive.read(f"{HOME}/{SECRET_FILE}").decode().strip()
        migrations = [(app, name) for app, name in manifest.migrations]
        schema.check_known(migrations, str(path))
        _check_empty()
        _check_home(secret)
        scratch = stack.enter_context(open_scratch(settings.HOME))
        for name in manifest.files:
            flush_to_disk(Path(archive.extract(name, scratch)))
        with ExitStack() as undo:
            with _one_transaction():
                _load_tables(archive, schema.rebuild_tables(_check_empty(), migrations), progress)
                # Before the commit: files without rows harm nothing, and a second try finds them in place.
                _swap_secret(scratch, undo)
                _move_missing(scratch / HOME, settings.HOME, undo)
            undo.pop_all()
    return manifest


@contextmanager
def _reporting_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except (BadZipFile, zlib.error, EOFError, KeyError, OSError, RuntimeError, TypeError, ValueError) as error:
        raise Refusal(f"{path} is damaged, or is not a kbpassess backup ({error}). Nothing was changed.") from error


def _read_manifest(archive: ZipFile, path: Path) -> Manifest:
    fields = json.loads(archive.read(MANIFEST))
    if fields["format"] > FORMAT:
        raise Refusal(f"{path} is from a newer release of kbpassess. Upgrade, and try again.")
    manifest = Manifest(**fields)
    if missing := {*map(name_table, manifest.rows), *manifest.files} - set(archive.namelist()):
        raise BadZipFile(f"{min(missing)} is missing")
    if broken := archive.testzip():
        raise BadZipFile(f"{broken} fails its checksum")
    return manifest


def _check_empty() -> Apps:
    """Return the models of the database, which may have been migrated but never used."""
    applied = schema.list_applied()
    schema.check_known(applied, "The database")
    apps = schema.load_models(applied)
    if schema.holds_work(apps):
        raise Refusal(f"This installation has users or evaluations, and a restore never overwrites them. {_ADVICE}")
    return apps


def _check_home(secret: str) -> None:
    """The folder may serve another database. It may be kept only by the installation that was backed up."""
    in_use = Path(connection.settings_dict["NAME"])
    others = [path for path in (settings.HOME / "uploads", settings.HOME / "kbpassess.sqlite3") if path != in_use]
    if secret != settings.SECRET_KEY and any(path.exists() for path in others):
        raise Refusal(f"{settings.HOME} holds the files of another installation. {_ADVICE}")


@contextmanager
def _one_transaction() -> Iterator[None]:
    """Both databases can roll back a change of schema, SQLite only if foreign keys were turned off beforehand."""
    try:
        with connection.constraint_checks_disabled(), transaction.atomic():
            yield
    except DatabaseError as error:
        raise Refusal(f"The database did not take the backup, and nothing was changed: {error}") from error


def _load_tables(archive: ZipFile, apps: Apps, progress: Progress) -> None:
    tables = schema.list_tables(apps)
    if connection.vendor == "postgresql":  # Migrations leave some foreign keys immediate until the commit.
        with connection.cursor() as cursor:
            cursor.execute("SET CONSTRAINTS ALL DEFERRED")
    for done, (table, model) in enumerate(tables.items()):
        progress(0.2 + 0.7 * done / len(tables), f"Loading {table}")
        with archive.open(name_table(table)) as file:
            load_rows(model, file)
    progress(0.9, "Checking the references")
    connection.check_constraints()
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), list(tables.values())):
            cursor.execute(statement)
    analyse_tables(*tables.values())


def _swap_secret(scratch: Path, undo: ExitStack) -> None:
    current, restored = settings.HOME / SECRET_FILE, scratch / HOME / SECRET_FILE
    undo.callback(current.write_bytes, current.read_bytes())
    restored.chmod(0o600)
    restored.replace(current)


def _move_missing(source: Path, target: Path, undo: ExitStack) -> None:
    """Folders are named by a checksum or at random, so what is there already is the same, and stays."""
    for path in list(source.iterdir()):
        place = target / path.name
        if not place.exists():
            path.rename(place)
            undo.callback(place.rename, path)
        elif path.is_dir():
            _move_missing(path, place, undo)
    flush_to_disk(target)
