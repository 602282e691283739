"""How far a linking evaluation has come."""

from typing import NamedTuple

from django.db.models import Count, Q

from kbpassess.evaluations.material import select_documents
from kbpassess.evaluations.models import Evaluation
from kbpassess.jobs.models import Job
from kbpassess.jobs.queue import merge_parts
from kbpassess.links.mentions import LACKING, select_mentions, select_reviewed
from kbpassess.wording import count

JOB_KINDS = ["train-linker", "link", "link-chunk", "diagnose-links"]


class Tally(NamedTuple):
    total: int
    decided: int
    unlinked: int
    lacking: int
    reviewed: int

    @property
    def imported(self) -> int:
        return self.decided - self.reviewed

    @property
    def undecided(self) -> int:
        return self.total - self.decided

    @property
    def proposed(self) -> int:
        return self.undecided - self.unlinked


def tally_links(evaluation: Evaluation) -> Tally:
    counts = select_mentions(evaluation).aggregate(
        total=Count("pk"),
        decided=Count("pk", filter=Q(verdict__gt="")),
        unlinked=Count("pk", filter=Q(verdict="", suggestion=None)),
        lacking=Count("pk", filter=LACKING),
    )
    return Tally(**counts, reviewed=select_reviewed(evaluation).filter(task__active=True).count())


def list_missing(evaluation: Evaluation) -> list[str]:
    """Say what has still to be uploaded."""
    mentions, missing = select_mentions(evaluation), []
    if not mentions.exists():
        missing.append("The mentions are missing: upload queries.xml.")
    if evaluation.base_id is None:
        missing.append("The knowledge base is missing, so nothing can be linked yet.")
    if bare := mentions.exclude(docid__in=select_documents(evaluation).values("docid")).count():
        missing.append(f"The document is missing for {count(bare, 'mention')}, so only the name can be used.")
    return missing


def find_working(evaluation: Evaluation) -> Job | None:
    """Return the linker's job in hand. All the chunks count as one."""
    job = evaluation.jobs.filter(kind__in=JOB_KINDS, state__in=Job.UNFINISHED).order_by("pk").first()
    return job and merge_parts(job)


def list_stopped(evaluation: Evaluation) -> list[Job]:
    """Return the linker's jobs that failed or were cancelled, one of each kind. A later attempt removes them."""
    stopped = evaluation.jobs.filter(kind__in=JOB_KINDS, state__in=Job.STOPPED).defer("arguments").order_by("pk")
    return list({job.kind: job for job in stopped}.values())
