"""Keeps each knowledge base's index in the home folder, so that it is built once."""

from collections.abc import Iterator
from pathlib import Path

from kbpassess.errors import Refusal
from kbpassess.formats.bases import BaseFiles
from kbpassess.formats.collection import Warn, pass_on_warnings
from kbpassess.formats.problems import Report, Severity
from linking.base.building import Progress, build_index
from linking.base.schema import SUMMARY, VERSION
from linking.records import Entry

_READING = 0.2
"""The share of the work that reading takes."""


def ensure_index(files: BaseFiles, home: Path, progress: Progress, *, warn: Warn = lambda message: None) -> Path:
    """Return the index's folder, building it if it is missing. Bad input raises `Refusal` and leaves nothing behind."""
    progress(0, "Checking the knowledge base")
    folder = home / "bases" / f"{files.checksum}-{VERSION}"
    if not folder.joinpath(SUMMARY).exists():
        entries = _read_entries(files, lambda share, step: progress(_READING * share, step), warn)
        try:
            build_index(entries, folder, lambda share, step: progress(_READING + (1 - _READING) * share, step))
        except ValueError as error:
            raise Refusal(f"{files.path} cannot be indexed. {error}") from error
    return folder


def _read_entries(files: BaseFiles, progress: Progress, warn: Warn) -> Iterator[Entry]:
    """Refuse after the last entry, so that every problem is told at once, and before any indexing is done."""
    report = Report()
    yield from files.read(report, progress)
    if report.failed:
        errors = [str(problem) for problem in report.problems if problem.severity is Severity.ERROR]
        raise Refusal("\n".join(["The knowledge base cannot be read.", *errors]))
    pass_on_warnings(report, warn)
