"""The requests that change judgments, as pages and the API send them: their shape, and the action that each runs."""

from collections.abc import Callable
from typing import Any, ClassVar

from rest_framework import serializers

from kbpassess.assessment import additions, classes, second_pass, verdicts
from kbpassess.evaluations.models import Membership
from kbpassess.jobs.queue import request_job
from kbpassess.work.decisions import perform
from validation.records import Verdict

MAX_ITEMS = 5000


class IdField(serializers.IntegerField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=1, max_value=2**63 - 1, **options)


class ClassField(serializers.Field):
    def to_internal_value(self, data: object) -> classes.ClassChoice | None:
        if data == classes.NEW:
            return classes.NEW
        # Keys write 0 for "no class", and scripts that answer from a key pass it on.
        return serializers.IntegerField(min_value=0).run_validation(data) or None


def _list_items(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=IdField(), min_length=1, max_length=MAX_ITEMS, **options)


class ActionRequest(serializers.Serializer):
    """`class` is a keyword in Python, so the field that clients call so is declared as `eclass`."""

    act: ClassVar[Callable[..., None]]
    teaches: ClassVar[bool] = True

    request_id = serializers.UUIDField()

    def get_fields(self) -> dict[str, serializers.Field]:
        fields = super().get_fields()
        if "eclass" in fields:
            fields["class"] = fields.pop("eclass")
            fields["class"].source = "eclass"
        return fields

    def submit(self, member: Membership) -> bool:
        """Check and perform the request; return False if it had been performed before."""
        self.is_valid(raise_exception=True)
        arguments = dict(self.validated_data)
        with member.evaluation.lock():  # One commit, and so one wait for the disk.
            is_new = perform(member, arguments.pop("request_id"), type(self).act, **arguments)
            if is_new and self.teaches:
                request_job(member.evaluation, "refit")
        return is_new


class Judgment(ActionRequest):
    act = verdicts.judge

    item = IdField(required=False)
    items = _list_items(required=False)
    verdict = serializers.ChoiceField([verdict.value for verdict in Verdict])
    eclass = ClassField(required=False, allow_null=True)
    marks = serializers.DictField(child=serializers.CharField(max_length=1), required=False)

    def validate_marks(self, marks: dict[str, str]) -> dict[str, str]:
        """The field checks only the values, and the names are stored too."""
        return {serializers.CharField().run_validation(name): code for name, code in marks.items()}

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if ("item" in attrs) == ("items" in attrs):
            raise serializers.ValidationError({"item": "Give one item, or a list of them as items."})
        return {"items": [attrs.pop("item")], **attrs} if "item" in attrs else attrs


class Skip(ActionRequest):
    act, teaches = verdicts.skip, False

    item = IdField()


class Recall(ActionRequest):
    act, teaches = verdicts.recall_skipped, False


class Flag(ActionRequest):
    act, teaches = verdicts.flag, False

    item = IdField()
    note = serializers.CharField(max_length=2000, allow_blank=True)


class Undo(ActionRequest):
    act = verdicts.undo

    target = serializers.UUIDField()

    def validate_target(self, target: object) -> str:
        return str(target)


class Addition(ActionRequest):
    act = additions.add_answer

    item = IdField()
    slot = serializers.CharField()
    docid = serializers.CharField()
    filler = serializers.CharField(max_length=500)
    selection = serializers.ListField(
        child=serializers.IntegerField(min_value=0), min_length=2, max_length=2, required=False
    )


class Move(ActionRequest):
    act = classes.move

    items = _list_items()
    eclass = ClassField()


class Merge(ActionRequest):
    act = classes.merge

    kit = IdField()
    classes = serializers.ListField(child=IdField(), min_length=2, max_length=MAX_ITEMS)


class KnownMark(ActionRequest):
    act = classes.mark_known

    kit = IdField()
    eclass = IdField()
    known = serializers.BooleanField()


class Confirmation(ActionRequest):
    act, teaches = second_pass.confirm, False

    kit = IdField()
    signature = serializers.CharField()


REQUESTS: dict[str, type[ActionRequest]] = {
    "judge": Judgment,
    "skip": Skip,
    "recall": Recall,
    "flag": Flag,
    "undo": Undo,
    "add": Addition,
    "move": Move,
    "merge": Merge,
    "known": KnownMark,
    "confirm": Confirmation,
}
