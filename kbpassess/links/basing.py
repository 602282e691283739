"""Which knowledge base an evaluation links to."""

from django.db.models import QuerySet

from kbpassess.bases.models import Base
from kbpassess.evaluations.access import select_memberships
from kbpassess.evaluations.creation import claim_task
from kbpassess.evaluations.models import Evaluation, Membership, Role, TaskType
from kbpassess.jobs.models import Job
from kbpassess.links.linking import request_linking


def select_offered_bases(member: Membership) -> QuerySet[Base]:
    """A base may be licensed, so an admin is offered only those of their own other evaluations."""
    administered = select_memberships(member.user).filter(role=Role.ADMIN).values("evaluation")
    bases = Base.objects.filter(evaluations__in=administered).exclude(pk=member.evaluation.base_id or 0)
    return bases.distinct().order_by("label", "pk")


def set_base(evaluation: Evaluation, base: Base) -> bool:
    """Return whether this is a change. Decisions stay; linking marks those whose entry the new base lacks."""
    evaluation.base = base
    evaluation.jobs.filter(kind="index", state__in=Job.STOPPED).delete()
    return bool(Evaluation.objects.filter(pk=evaluation.pk).exclude(base=base).update(base=base))


def borrow_base(evaluation: Evaluation, base: Base) -> None:
    with evaluation.lock():
        claim_task(evaluation, TaskType.LINKS)
        if set_base(evaluation, base):
            request_linking(evaluation)
