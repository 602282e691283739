"""The admin's choices about the order of the queue."""

from kbpassess.evaluations.models import Evaluation
from kbpassess.jobs.queue import request_job
from kbpassess.ranking.models import Policy


def find_policy(evaluation: Evaluation) -> Policy:
    return Policy.objects.filter(evaluation=evaluation).first() or Policy(evaluation=evaluation)


def revise_policy(evaluation: Evaluation, **changes: object) -> None:
    """Change some fields of the policy, and rank the pool by it."""
    with evaluation.lock():
        Policy.objects.update_or_create(evaluation=evaluation, defaults=changes)
        request_job(evaluation, "rank")
