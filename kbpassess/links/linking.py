"""Asking for the linker's work. The jobs themselves are in `chunks`, `training`, `diagnosing` and `scores`."""

from django.db.models import F

from kbpassess.evaluations.models import Evaluation
from kbpassess.jobs.models import Job
from kbpassess.jobs.queue import request_job
from kbpassess.links.mentions import select_mentions, select_reviewed
from kbpassess.links.models import Linker


def find_linker(evaluation: Evaluation) -> Linker:
    from linking.methods.catalogue import DEFAULT

    return Linker.objects.defer("weights").get_or_create(evaluation=evaluation, defaults={"method": DEFAULT})[0]


def is_ready(evaluation: Evaluation) -> bool:
    return evaluation.base_id is not None and select_mentions(evaluation).exists()


def request_linking(evaluation: Evaluation) -> None:
    """Link everything again, in the transaction that changed what the linker reads. Older chunks are dropped."""
    Linker.objects.filter(pk=find_linker(evaluation).pk).update(version=F("version") + 1)
    evaluation.jobs.filter(kind__in=["link-chunk", "cluster", "diagnose-links"], state=Job.State.QUEUED).delete()
    if is_ready(evaluation):
        request_job(evaluation, "link")
    elif select_mentions(evaluation).exists():  # Gold links, or an admin, can make NILs without a base.
        request_job(evaluation, "cluster")


def note_correction(evaluation: Evaluation) -> None:
    """Have the clusters updated, and the linker retrained whenever people's decisions have grown by half."""
    request_job(evaluation, "recluster")
    reviewed = select_reviewed(evaluation).count()
    due = Linker.objects.filter(evaluation=evaluation, next_training__lte=reviewed)
    if due.exists() and is_ready(evaluation):  # An UPDATE would take SQLite's write lock even to change nothing.
        with evaluation.lock():
            if due.update(next_training=reviewed + reviewed // 2):
                request_job(evaluation, "train-linker")
