"""The shape of a request that changes decisions, and the requests that every kind of task takes."""

from collections.abc import Callable
from typing import Any, ClassVar

from rest_framework import serializers

from kbpassess.desk import actions
from kbpassess.evaluations.models import Evaluation, Membership
from kbpassess.work.decisions import perform

MAX_ITEMS = 5000


class IdField(serializers.IntegerField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=1, max_value=2**63 - 1, **options)


def list_items(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=IdField(), min_length=1, max_length=MAX_ITEMS, **options)


class ActionRequest(serializers.Serializer):
    """Its fields are the arguments of `act`."""

    act: ClassVar[Callable[..., None]]

    request_id = serializers.UUIDField()

    def submit(self, member: Membership) -> bool:
        """Check and perform the request; return False if it had been performed before."""
        self.is_valid(raise_exception=True)
        arguments = dict(self.validated_data)
        return perform(member, arguments.pop("request_id"), type(self).act, self.follow_up, **arguments)

    def follow_up(self, evaluation: Evaluation) -> None:
        """Ask, in the action's transaction, for any work that it makes due."""


class Skip(ActionRequest):
    act = actions.skip

    item = IdField()


class Recall(ActionRequest):
    act = actions.recall_skipped


class Flag(ActionRequest):
    act = actions.flag

    item = IdField()
    note = serializers.CharField(max_length=2000, allow_blank=True)


class Undo(ActionRequest):
    act = actions.undo

    target = serializers.UUIDField()

    def validate_target(self, target: object) -> str:
        return str(target)


REQUESTS: dict[str, type[ActionRequest]] = {"skip": Skip, "recall": Recall, "flag": Flag, "undo": Undo}
