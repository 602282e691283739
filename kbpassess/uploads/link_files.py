"""Imports the files of entity linking."""

from collections.abc import Callable, Iterator

from kbpassess.bases.storing import store_base
from kbpassess.evaluations import material
from kbpassess.evaluations.creation import claim_task
from kbpassess.evaluations.models import Evaluation, TaskType
from kbpassess.formats.contents import Contents
from kbpassess.formats.links.checks import check_links
from kbpassess.jobs.runner import Progress, scale_progress
from kbpassess.links.basing import set_base
from kbpassess.links.linking import request_linking
from kbpassess.links.mentions import load_mentions, select_mentions
from kbpassess.links.models import Linker
from kbpassess.uploads import documents, gold, link_runs, link_spans, mentions, runs
from kbpassess.uploads.models import Upload
from kbpassess.wording import count


def stage(upload: Upload, contents: Contents, progress: Progress) -> Callable[[], list[str]]:
    def warn(message: str) -> None:
        contents.report.warn(upload.label, None, message, "")

    evaluation = upload.evaluation
    link_spans.reconcile(evaluation, contents)
    _check(evaluation, contents)
    # The base goes first: it is read only now, and may yet have the upload rejected.
    base = contents.base and store_base(contents.base, scale_progress(progress, 0.0, 0.7), warn)
    staged_documents = documents.stage(evaluation, contents.documents, scale_progress(progress, 0.7, 0.8))
    staged_mentions = mentions.stage(evaluation, contents.mentions, scale_progress(progress, 0.8, 0.9))
    staged_runs = link_runs.stage(evaluation, contents.link_runs, scale_progress(progress, 0.9, 1.0))

    def list_changes() -> Iterator[str]:
        if base and set_base(evaluation, base):
            yield f"Set the knowledge base, which has {count(base.size, 'entry', 'entries')}."
        yield from documents.publish(evaluation, staged_documents)
        yield from mentions.publish(evaluation, staged_mentions)
        yield from gold.publish(upload, contents.links)
        yield from runs.publish(evaluation, staged_runs)
        yield from link_spans.publish(evaluation, contents, staged_mentions)

    def publish() -> list[str]:
        claim_task(evaluation, TaskType.LINKS)
        if changes := list(list_changes()):
            request_linking(evaluation)
            bare = select_mentions(evaluation).exclude(docid__in=material.select_documents(evaluation).values("docid"))
            Linker.objects.filter(evaluation=evaluation).update(undocumented=bare.count())
        return changes

    return publish


def _check(evaluation: Evaluation, contents: Contents) -> None:
    """Hold the upload against itself and against what earlier uploads brought."""
    stored = material.load_documents(evaluation, (mention.docid for mention in contents.mentions))
    check_links(
        contents, mentions=[*load_mentions(evaluation), *contents.mentions], documents=stored | contents.documents
    )
