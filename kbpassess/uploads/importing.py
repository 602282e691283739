"""The import job: read everything, write it out of sight in short turns, then publish it in one transaction.

A rejected, cancelled or killed import therefore shows nothing, and assessors keep judging while one runs.
Each task has a `stage` function that does the writing and returns the function that publishes it.
"""

from collections.abc import Callable
from dataclasses import asdict
from functools import partial

from django.conf import settings

from kbpassess.errors import Refusal
from kbpassess.evaluations import material
from kbpassess.evaluations.creation import check_task
from kbpassess.evaluations.models import Evaluation, TaskType
from kbpassess.formats.contents import Contents
from kbpassess.formats.folder import read_folder
from kbpassess.histories.importing import stage_with_history
from kbpassess.jobs.runner import Progress, scale_progress
from kbpassess.slots.editing import adopt_first_slots
from kbpassess.uploads import documents, link_files, mapping, slot_files
from kbpassess.uploads.models import Upload


def import_upload(evaluation: Evaluation, progress: Progress, *, upload_id: int) -> None:
    upload = evaluation.uploads.get(pk=upload_id)
    if upload.state not in (Upload.State.WAITING, Upload.State.REJECTED):  # The worker died after its last write.
        return
    reading = scale_progress(progress, 0.0, 0.25)
    contents = read_folder(
        settings.HOME / upload.path,
        year=evaluation.year,
        without_key=upload.without_key,
        queries=material.load_queries(evaluation),
        load_documents=partial(material.load_documents, evaluation),
        list_needed=partial(documents.list_needed, evaluation),
        choices=mapping.load_choices(upload),
        progress=lambda share, file: reading(share, f"Reading {file}"),
    )
    if mapping.needs_preview(upload, contents):
        _record(upload, Upload.State.PREVIEW, contents, [])
        return
    publish = None if contents.report.failed else _stage(upload, contents, scale_progress(progress, 0.25, 0.9))
    if publish is None:
        _record(upload, Upload.State.REJECTED, contents, [])
        raise Refusal("The files were rejected, and nothing was changed.")
    progress(0.9, "Publishing")
    with evaluation.lock():
        evaluation.refresh_from_db(fields=["task", "base"])  # An admin may have picked a base meanwhile.
        _record(upload, Upload.State.IMPORTED, contents, [*publish(), *adopt_first_slots(evaluation)])


def _stage(upload: Upload, contents: Contents, progress: Progress) -> Callable[[], list[str]] | None:
    """Return None, with the reason in the report, if the files are the other task's or their base is unreadable."""
    progress(0, "Checking offsets and names")
    is_linking = contents.is_linking or (upload.evaluation.is_linking and not slot_files.is_slot_filling(contents))
    try:
        check_task(upload.evaluation, TaskType.LINKS if is_linking else TaskType.SLOTS)
        stage = partial(link_files.stage if is_linking else slot_files.stage, upload, contents, progress)
        if contents.history:
            return stage_with_history(upload.evaluation, contents, contents.history, stage)
        return stage()
    except Refusal as refusal:
        reason = str(refusal).replace(str(settings.HOME / upload.path), upload.label)
        contents.report.error(upload.label, None, reason, "")
        return None


def _record(upload: Upload, state: Upload.State, contents: Contents, changes: list[str]) -> None:
    upload.state, upload.changes = state, changes
    upload.problems = [asdict(problem) for problem in contents.report.problems]
    upload.tables = [asdict(table) for table in contents.previews.values()]
    upload.save(update_fields=["state", "changes", "problems", "tables"])
