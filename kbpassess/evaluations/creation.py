from pathlib import Path

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from kbpassess.accounts.models import User
from kbpassess.errors import Refusal
from kbpassess.evaluations.models import Evaluation, Role, TaskType

_DEFAULT_GUIDELINES = Path(__file__).with_name("default_guidelines.md")
_LINK_GUIDELINES = Path(__file__).with_name("default_link_guidelines.md")


def may_create_evaluations(user: User) -> bool:
    return user.is_organiser or user.memberships.filter(role=Role.ADMIN).exists()


def find_named(name: str) -> Evaluation | None:
    """Return the evaluation of that name, if any. If it was deleted, say so: the name stays taken until the purge."""
    evaluation = Evaluation.objects.filter(name=name).first()
    if evaluation is None or evaluation.kept_until is None:
        return evaluation
    fate = (
        f"Until {evaluation.kept_until:%Y-%m-%d} its name is taken, and its admins can undo that from the list of "
        "evaluations."
        if evaluation.kept_until > timezone.now()
        else "Its name is free once a running server has purged it."
    )
    raise Refusal(f"The evaluation {name} was deleted on {evaluation.deleted_at:%Y-%m-%d}. {fate}")


@transaction.atomic
def create_evaluation(*, name: str, title: str = "", admin: User | None = None) -> Evaluation:
    evaluation = Evaluation(name=name, title=title)
    try:
        evaluation.full_clean(exclude=["year"])
    except ValidationError as error:
        if name.isascii():  # No other name can be taken.
            find_named(name)
        raise Refusal(f"{name!r} cannot name an evaluation. {' '.join(error.messages)}") from error
    evaluation.save()
    evaluation.guidelines.create(version=1, text=_DEFAULT_GUIDELINES.read_text(encoding="utf-8"))
    if admin:
        evaluation.members.create(user=admin, role=Role.ADMIN)
    return evaluation


def check_task(evaluation: Evaluation, task: TaskType) -> None:
    evaluation.refresh_from_db(fields=["task"])
    if evaluation.task not in ("", task):
        raise Refusal(f"{evaluation} is for {evaluation.get_task_display()}, and this is for {task.label}.")


def claim_task(evaluation: Evaluation, task: TaskType) -> None:
    """Fix what an empty evaluation is for. Guidelines that nobody has edited become that task's default."""
    check_task(evaluation, task)
    if evaluation.task:
        return
    evaluation.task = task
    evaluation.save(update_fields=["task"])
    if evaluation.is_linking and not evaluation.guidelines.filter(version__gt=1).exists():
        evaluation.guidelines.update(text=_LINK_GUIDELINES.read_text(encoding="utf-8"))
