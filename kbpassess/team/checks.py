"""Planning double judging and hidden checks. Dealing them is in `work.mixing`."""

from collections.abc import Collection
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from django.db.models import Count, Q
from django.shortcuts import get_object_or_404

from kbpassess.errors import Refusal
from kbpassess.evaluations.models import Evaluation
from kbpassess.team.subjects import find_subject, select_known
from kbpassess.work.models import Check, fingerprint

MOST_CHECKS = 500
MOST_CHECK_RATE = 50


class Plan(NamedTuple):
    """Shares are percentages. `known` counts the items that could be checks and are not, which practice uses."""

    double_share: int
    check_rate: int
    awaiting_second: int
    checks: int
    known: int


class CheckRow(NamedTuple):
    item: int
    name: str
    verdict: str
    dealt: int


def describe_plan(evaluation: Evaluation) -> Plan:
    once = evaluation.tasks.filter(kind=find_subject(evaluation).kind, active=True, sole_judge__isnull=False)
    return Plan(
        evaluation.double_share,
        evaluation.check_rate,
        once.filter(lot__lt=evaluation.double_share).count(),
        evaluation.hidden_checks.count(),
        select_known(evaluation).filter(hidden_check=None).count(),
    )


def set_plan(evaluation: Evaluation, **shares: int) -> None:
    """Change `double_share`, `check_rate` or both. A larger share also reaches back to what is already judged."""
    if any(shares.values()):
        shares = shares | {"has_blinds": True}
    for name, value in shares.items():
        setattr(evaluation, name, value)
    with evaluation.lock():
        evaluation.save(update_fields=list(shares))


def list_checks(evaluation: Evaluation) -> list[CheckRow]:
    checks = evaluation.hidden_checks.annotate(dealt=Count("task__blinds", filter=Q(task__blinds__is_check=True)))
    columns = ("task", f"task__{find_subject(evaluation).name}", "task__verdict", "dealt")
    return [CheckRow._make(row) for row in checks.order_by("task").values_list(*columns)]


def mark_checks(evaluation: Evaluation, items: Collection[int]) -> None:
    with evaluation.lock():
        if unfit := set(items) - set(select_known(evaluation).filter(pk__in=items).values_list("pk", flat=True)):
            raise Refusal(f"Item {min(unfit)} cannot be a check: it needs a verdict that is imported or an admin's.")
        Check.objects.bulk_create([Check(task_id=pk, evaluation=evaluation) for pk in items], ignore_conflicts=True)
        if evaluation.hidden_checks.count() > MOST_CHECKS:
            raise Refusal(f"An evaluation can have at most {MOST_CHECKS} hidden checks.")
        evaluation.has_blinds = True  # Its verdict is hidden from now on, or it would test nobody later.
        evaluation.save(update_fields=["has_blinds"])


def pick_checks(evaluation: Evaluation, count: int) -> int:
    """Mark up to `count` more items, taking each sort of verdict in turn; return how many there were."""
    free = select_known(evaluation).filter(hidden_check=None).values_list("pk", flat=True)
    strata = [
        sorted(free.filter(stratum), key=lambda pk: fingerprint("check", str(evaluation.seed), str(pk)))
        for stratum in find_subject(evaluation).strata
    ]
    picked = list(islice(filter(None, chain.from_iterable(zip_longest(*strata))), count))
    if not picked:
        raise Refusal("No further item has a known verdict. Import a key, or judge some items as an admin.")
    mark_checks(evaluation, picked)
    return len(picked)


def unmark_check(evaluation: Evaluation, item: int) -> None:
    """Deal the item no more. The answers that it has had still count."""
    with evaluation.lock():
        evaluation.hidden_checks.filter(task=get_object_or_404(evaluation.tasks, pk=item)).delete()
