"""Imports the files of slot filling, and documents that come before an evaluation has a task."""

from collections.abc import Callable

from kbpassess.evaluations import material
from kbpassess.evaluations.creation import claim_task
from kbpassess.evaluations.models import Evaluation, TaskType
from kbpassess.formats.checks import check_contents
from kbpassess.formats.cited import collect_cited
from kbpassess.formats.contents import Contents
from kbpassess.jobs.runner import Progress, scale_progress
from kbpassess.pool.models import Kit, Response, Run, RunLine
from kbpassess.pool.runs import announce_pool_change
from kbpassess.slots.expecting import expect_slots
from kbpassess.uploads import documents, key, runs, task_setting
from kbpassess.uploads.models import Upload
from kbpassess.work.bulk import TURN_ROWS, analyse_tables
from kbpassess.work.models import Task
from validation.layouts import LAYOUTS


def is_slot_filling(contents: Contents) -> bool:
    return bool(contents.queries or contents.runs or contents.key or contents.pairs or contents.known or contents.slots)


def stage(upload: Upload, contents: Contents, progress: Progress) -> Callable[[], list[str]]:
    evaluation = upload.evaluation
    _check(evaluation, contents)
    layout = LAYOUTS[contents.year] if contents.year else evaluation.layout
    staged_documents = documents.stage(evaluation, contents.documents, scale_progress(progress, 0.1, 0.25))
    staged_runs = runs.stage(evaluation, layout, contents.runs, scale_progress(progress, 0.25, 0.85))
    staged_key = key.stage(evaluation, layout, contents.key, scale_progress(progress, 0.85, 1.0))
    if sum(run.size for run in staged_runs) + len(staged_key) > TURN_ROWS:
        analyse_tables(Task, Kit, Response, Run, RunLine)

    def publish() -> list[str]:
        is_first = evaluation.year is None
        if is_slot_filling(contents):
            claim_task(evaluation, TaskType.SLOTS)
        setting = list(task_setting.publish(evaluation, contents))
        changes = [
            *setting,
            *documents.publish(evaluation, staged_documents),
            *runs.publish(evaluation, staged_runs),
            *key.publish(upload, staged_key, contents),
        ]
        if changes and evaluation.task == TaskType.SLOTS:
            named = evaluation.runs.filter(name__in=[run.name for run in staged_runs])  # With those they replace.
            announce_pool_change(evaluation, only=None if setting or contents.key or is_first else named)
        return changes

    return publish


def _check(evaluation: Evaluation, contents: Contents) -> None:
    """Hold the upload against itself and against what earlier uploads brought."""
    stored = {}
    if material.select_documents(evaluation).exists():
        responses = {line.response for run in contents.runs for line in run.lines} | {r.response for r in contents.key}
        stored = material.load_documents(evaluation, collect_cited(responses, contents.queries))
    check_contents(
        contents,
        queries=material.load_queries(evaluation) | {query.id: query for query in contents.queries},
        slots=expect_slots(contents, material.load_slots(evaluation)),
        documents=stored | contents.documents,
        pairs=contents.pairs or material.load_listed_pairs(evaluation) or None,
    )
