from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from django.conf import settings

from kbpassess.bases.models import Base
from kbpassess.errors import Unavailable
from kbpassess.evaluations.models import Evaluation
from kbpassess.jobs.models import Job
from kbpassess.jobs.queue import request_job
from linking.base.folders import locate_index
from linking.records import NIL

if TYPE_CHECKING:
    from linking.base.index import KnowledgeBase


def open_base(evaluation: Evaluation) -> "KnowledgeBase | None":
    """If the index is not usable, ask for it to be built again and raise `Unavailable`. Jobs use `prepare_base`."""
    if evaluation.base is None:
        return None
    if index := find_index(evaluation.base):
        return index
    job = evaluation.jobs.filter(kind="index").exclude(state=Job.State.DONE).order_by("pk").last()
    job = job or request_job(evaluation, "index")
    if job.is_unfinished:
        raise Unavailable(f"The knowledge base is being indexed again ({job.progress:.0%} done). Try again shortly.")
    reason = job.error or "Indexing was cancelled. An admin can retry it from the jobs."
    raise Unavailable(f"The knowledge base has no usable index. {reason}")


def find_index(base: Base) -> "KnowledgeBase | None":
    """Return None if the index is missing, damaged or of another release."""
    from linking.base.index import UNUSABLE

    try:
        return open_index(locate_index(settings.HOME, base.checksum))
    except UNUSABLE:
        return None


def request_missing_indexes() -> None:
    """Called as a worker starts, so that after an upgrade or a restore the indexes come back unasked."""
    for evaluation in Evaluation.objects.exclude(base=None).select_related("base"):
        if evaluation.base and find_index(evaluation.base) is None:
            with evaluation.lock():
                if not evaluation.jobs.filter(kind="index", state__in=Job.UNFINISHED).exists():
                    request_job(evaluation, "index")


@lru_cache(maxsize=4)
def open_index(folder: Path) -> "KnowledgeBase":
    """An index is named by its checksum and never changes, so each process opens it once."""
    from linking.base.index import KnowledgeBase

    return KnowledgeBase(folder)


def name_link(base: "KnowledgeBase | None", link: str) -> str:
    """Return the entry's title, or the link itself if it is NIL or the base lacks it."""
    entry = base.get(link) if base and link not in ("", NIL) else None
    return entry.title or entry.name if entry else link
