"""Keeps each knowledge base's index in the home folder, so that it is built once, and a copy of its files."""

import fcntl
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kbpassess.errors import Refusal
from kbpassess.formats.bases import BaseFiles
from kbpassess.formats.collection import Warn, pass_on_warnings
from kbpassess.formats.problems import Report, Severity
from linking.base.building import Progress, build_index
from linking.base.drafts import draft_folder
from linking.base.folders import INDEXES, list_indexes, locate_files, locate_index
from linking.base.index import is_usable
from linking.records import Entry

_READING = 0.2
"""The share of the work that reading takes."""


def ensure_index(files: BaseFiles, home: Path, progress: Progress, *, warn: Warn = lambda message: None) -> Path:
    """Return the index's folder, building it unless it is usable. Bad input raises `Refusal`, and leaves no index."""
    progress(0, "Checking the knowledge base")
    folder = locate_index(home, files.checksum)
    with _take_turn(home, files.checksum, progress):
        if not is_usable(folder):
            entries = _read_entries(files, lambda share, step: progress(_READING * share, step), warn)
            try:
                build_index(entries, folder, lambda share, step: progress(_READING + (1 - _READING) * share, step))
            except ValueError as error:
                raise Refusal(f"{files.path} cannot be indexed. {error}") from error
            for outdated in set(list_indexes(home, files.checksum)) - {folder}:
                shutil.rmtree(outdated, ignore_errors=True)
    return folder


def keep_files(files: BaseFiles, home: Path, progress: Progress) -> None:
    """Copy the files into the home folder, since those that were given may move, or go with their evaluation."""
    with _take_turn(home, files.checksum, progress):
        if find_kept_files(home, files.checksum) is None:
            with draft_folder(locate_files(home, files.checksum)) as folder:
                files.copy(folder)


def find_kept_files(home: Path, checksum: str) -> BaseFiles | None:
    """Return None if they are missing or have changed."""
    folder = locate_files(home, checksum)
    files = BaseFiles(folder, frozenset(file.name for file in folder.glob("[0-9]*")))
    return files if files.names and files.checksum == checksum else None


@contextmanager
def _take_turn(home: Path, checksum: str, progress: Progress) -> Iterator[None]:
    """Let one process at a time write a base's folders. One that waits can still be cancelled."""
    home.joinpath(INDEXES).mkdir(exist_ok=True)
    with home.joinpath(INDEXES, f".{checksum}.lock").open("w") as lock:
        while True:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                progress(0, "Waiting for another process that is indexing this knowledge base")
                time.sleep(0.2)
        yield


def _read_entries(files: BaseFiles, progress: Progress, warn: Warn) -> Iterator[Entry]:
    """Refuse after the last entry, so that every problem is told at once, and before any indexing is done."""
    report = Report()
    yield from files.read(report, progress)
    if report.failed:
        errors = [str(problem) for problem in report.problems if problem.severity is Severity.ERROR]
        raise Refusal("\n".join(["The knowledge base cannot be read.", *errors]))
    pass_on_warnings(report, warn)
