"""How far a linking evaluation has come."""

from typing import NamedTuple

from django.db.models import Count, Q, Sum

from kbpassess.clusters.models import Name
from kbpassess.clusters.state import is_all_nil
from kbpassess.evaluations.models import Evaluation
from kbpassess.jobs.models import Job
from kbpassess.jobs.queue import merge_parts
from kbpassess.links.linking import find_linker
from kbpassess.links.mentions import LACKING, select_reviewed, select_tasks
from kbpassess.links.models import UNLINKED
from kbpassess.quality.cases import count_disputed
from kbpassess.wording import count

JOB_KINDS = ["index", "train-linker", "link", "link-chunk", "cluster", "diagnose-links"]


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
    tasks = select_tasks(evaluation)
    counts = tasks.aggregate(
        total=Count("pk"),
        decided=Count("pk", filter=Q(verdict__gt="")),
        unlinked=Count("pk", filter=Q(verdict="", position=UNLINKED)),
    )
    reviewed = select_reviewed(evaluation).filter(task__active=True).count()
    return Tally(**counts, lacking=tasks.filter(LACKING).count(), reviewed=reviewed)


def count_clashes(evaluation: Evaluation) -> int:
    names = Name.objects.filter(evaluation=evaluation, kind=Name.KIND, active=True)
    return int(names.aggregate(open=Sum("clash_count", default=0))["open"])


def describe_disputes(evaluation: Evaluation) -> str:
    """Say what anyone who takes the key should know of open disagreements, if there are any."""
    if not (disputed := count_disputed(evaluation)):
        return ""
    return (
        f"Assessors differ on {count(disputed, 'mention')}. Until an admin rules under Adjudication, each keeps the"
        " first link given, is marked disputed in sources.tsv, and is left out of the scores here."
    )


def list_missing(evaluation: Evaluation) -> list[str]:
    """Say what has still to be uploaded."""
    missing = []
    if not select_tasks(evaluation).exists():
        missing.append("The mentions are missing: upload queries.xml.")
    if evaluation.base_id is None and not is_all_nil(evaluation):
        missing.append("The knowledge base is missing, so nothing can be linked yet.")
    if bare := find_linker(evaluation).undocumented:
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
