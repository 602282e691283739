"""Takes a backup while people work."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from django.apps.registry import Apps
from django.conf import settings
from django.utils import timezone

from kbpassess.backups import schema
from kbpassess.backups.manifest import FORMAT, HOME, MANIFEST, Manifest, name_table
from kbpassess.backups.rows import write_rows
from kbpassess.errors import Refusal
from kbpassess.formats.collection import Warn
from kbpassess.home import SECRET_FILE
from kbpassess.jobs.runner import Progress
from kbpassess.snapshots import read_snapshot
from linking.base.folders import list_indexes, locate_files
from linking.scratch import flush_to_disk, open_scratch


def save_backup(path: Path, progress: Progress, warn: Warn) -> Manifest:
    """Write the installation as it is now, migrated or not, to a new file that only its owner can read."""
    if path.exists():
        raise Refusal(f"{path} exists already, and a backup never replaces a file. Choose another name.")
    with _create_whole(path) as draft, ZipFile(draft, "w", ZIP_DEFLATED, True, 1, strict_timestamps=False) as archive:
        with read_snapshot():
            taken_at, migrations = timezone.now(), schema.list_applied()
            apps = _find_models(migrations)
            rows = _write_tables(archive, apps, progress)
            names = sorted(apps.get_model("evaluations.Evaluation").objects.values_list("name", flat=True))
            folders = _list_folders(apps, warn)
        # These folders never change once a row names them, so the snapshot need not be held for them.
        files = _write_files(archive, folders, progress)
        applied = [list(migration) for migration in migrations]
        manifest = Manifest(FORMAT, taken_at.isoformat(" ", "seconds"), applied, names, rows, files)
        archive.writestr(MANIFEST, json.dumps(asdict(manifest), indent=1))
    return manifest


@contextmanager
def _create_whole(path: Path) -> Iterator[Path]:
    with open_scratch(path.parent) as scratch:
        draft = scratch / "draft"
        draft.touch(mode=0o600)
        yield draft
        flush_to_disk(draft)
        draft.rename(path)
    flush_to_disk(path.parent)


def _find_models(migrations: list[schema.Migration]) -> Apps:
    schema.check_known(migrations, "The database")
    apps = schema.load_models(migrations)
    if not schema.holds_work(apps):  # A nightly backup of the wrong place must not pass for a good one.
        raise Refusal(f"There is nothing to back up in {settings.HOME}. Check KBPASSESS_HOME and DATABASE_URL.")
    return apps


def _write_tables(archive: ZipFile, apps: Apps, progress: Progress) -> dict[str, int]:
    tables = schema.list_tables(apps)
    rows: dict[str, int] = {}
    for table, model in tables.items():
        progress(0.7 * len(rows) / len(tables), f"Saving {table}")
        with archive.open(name_table(table), "w", force_zip64=True) as file:
            rows[table] = write_rows(model, file)
    return rows


def _list_folders(apps: Apps, warn: Warn) -> list[Path]:
    """Return the folders that rows name. A command's own files, whose paths are absolute, are not ours."""
    uploads = apps.get_model("uploads.Upload").objects.values_list("path", flat=True)
    folders = {settings.HOME / path for path in uploads if not Path(path).is_absolute()}
    for label, checksum in apps.get_model("bases.Base").objects.values_list("label", "checksum"):
        files = locate_files(settings.HOME, checksum)
        # An index is built again from the files, so it is saved only for a base that was stored without them.
        kept = [files] if files.is_dir() else list_indexes(settings.HOME, checksum)
        if not kept:
            warn(f"The knowledge base {label} is missing from {settings.HOME}, and so from the backup.")
        folders.update(kept)
    return sorted(folders)


def _write_files(archive: ZipFile, folders: list[Path], progress: Progress) -> list[str]:
    def complain(error: OSError) -> None:
        if not isinstance(error, FileNotFoundError):  # A discarded upload has a row and no folder.
            raise error

    paths = [settings.HOME / SECRET_FILE]
    for folder in folders:
        paths += sorted(Path(top, name) for top, _, names in os.walk(folder, onerror=complain) for name in names)
    written = []
    for done, path in enumerate(paths):
        progress(0.7 + 0.3 * done / len(paths), "Saving files")
        name = f"{HOME}/{path.relative_to(settings.HOME).as_posix()}"
        try:
            archive.write(path, name)
            written.append(name)
        except OSError as error:
            complain(error)
    return written
