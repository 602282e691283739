"""The import job: read everything, write it out of sight in short turns, then publish it in one transaction.

A rejected, cancelled or killed import therefore shows nothing, and assessors keep judging while one runs.
"""

from dataclasses import asdict

from django.conf import settings

from kbpassess.errors import Refusal
from kbpassess.evaluations import material
from kbpassess.evaluations.models import Evaluation
from kbpassess.formats.checks import check_contents
from kbpassess.formats.contents import Contents
from kbpassess.formats.folder import read_folder
from kbpassess.jobs.runner import Progress, scale_progress
from kbpassess.pool.runs import announce_pool_change
from kbpassess.uploads import documents, key, runs, task_setting
from kbpassess.uploads.models import Upload
from validation.evidence import list_cited_documents
from validation.layouts import LAYOUTS
from validation.slots import scorer_slots


def import_upload(evaluation: Evaluation, progress: Progress, *, upload_id: int) -> None:
    upload = evaluation.uploads.get(pk=upload_id)
    if upload.state == Upload.State.IMPORTED:  # The worker died after publishing.
        return
    reading = scale_progress(progress, 0.0, 0.25)
    contents = read_folder(
        settings.HOME / upload.path,
        year=evaluation.year,
        without_key=upload.without_key,
        progress=lambda share, file: reading(share, f"Reading {file}"),
    )
    if contents.report.failed:
        _record(upload, Upload.State.REJECTED, contents, [])
        raise Refusal("The files were rejected, and nothing was changed.")
    progress(0.25, "Checking offsets and names")
    _check(evaluation, contents)

    layout = LAYOUTS[contents.year] if contents.year else evaluation.layout
    staged_documents = documents.stage(evaluation, contents.documents, scale_progress(progress, 0.3, 0.4))
    staged_runs = runs.stage(evaluation, layout, contents.runs, scale_progress(progress, 0.4, 0.8))
    staged_key = key.stage(evaluation, layout, contents.key, scale_progress(progress, 0.8, 0.9))

    progress(0.9, "Publishing")
    with evaluation.lock():
        changes = [
            *task_setting.publish(evaluation, contents),
            *documents.publish(evaluation, staged_documents),
            *runs.publish(evaluation, staged_runs),
            *key.publish(upload, staged_key, contents),
        ]
        if changes:
            announce_pool_change(evaluation)
        _record(upload, Upload.State.IMPORTED, contents, changes)


def _check(evaluation: Evaluation, contents: Contents) -> None:
    """Hold the upload against itself and against what earlier uploads brought."""
    responses = {line.response for run in contents.runs for line in run.lines} | {row.response for row in contents.key}
    stored = {}
    if material.select_documents(evaluation).exists():
        cited = {docid for response in responses for docid in list_cited_documents(response)}
        stored = material.load_documents(evaluation, cited | {query.docid for query in contents.queries})
    check_contents(
        contents,
        queries=material.load_queries(evaluation) | {query.id: query for query in contents.queries},
        slots=material.load_slots(evaluation) or (scorer_slots(contents.year) if contents.year else {}),
        documents=stored | contents.documents,
        pairs=contents.pairs or material.load_listed_pairs(evaluation) or None,
    )


def _record(upload: Upload, state: Upload.State, contents: Contents, changes: list[str]) -> None:
    upload.state, upload.changes = state, changes
    upload.problems = [asdict(problem) for problem in contents.report.problems]
    upload.save(update_fields=["state", "changes", "problems"])
