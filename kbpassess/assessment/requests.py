"""The requests that change judgments, as pages and the API send them: their shape, and the action that each runs."""

from typing import Any, ClassVar

from rest_framework import serializers

from kbpassess.assessment import additions, classes, second_pass, verdicts
from kbpassess.desk.requests import MAX_ITEMS, ActionRequest, IdField, Undo, list_items
from kbpassess.evaluations.models import Evaluation
from kbpassess.jobs.queue import request_job
from validation.records import Verdict


class ClassField(serializers.Field):
    def to_internal_value(self, data: object) -> classes.ClassChoice | None:
        if data == classes.NEW:
            return classes.NEW
        # Keys write 0 for "no class", and scripts that answer from a key pass it on.
        return serializers.IntegerField(min_value=0).run_validation(data) or None


class SlotRequest(ActionRequest):
    """`class` is a keyword in Python, so the field that clients call so is declared as `eclass`."""

    teaches: ClassVar[bool] = True

    def follow_up(self, evaluation: Evaluation) -> None:
        if self.teaches:
            request_job(evaluation, "refit")

    def get_fields(self) -> dict[str, serializers.Field]:
        fields = super().get_fields()
        if "eclass" in fields:
            fields["class"] = fields.pop("eclass")
            fields["class"].source = "eclass"
        return fields


class Judgment(SlotRequest):
    act = verdicts.judge

    item = IdField(required=False)
    items = list_items(required=False)
    verdict = serializers.ChoiceField([verdict.value for verdict in Verdict])
    eclass = ClassField(required=False, allow_null=True)
    marks = serializers.DictField(child=serializers.CharField(max_length=3), required=False)

    def validate_marks(self, marks: dict[str, str]) -> dict[str, str]:
        """The field checks only the values, and the names are stored too."""
        return {serializers.CharField().run_validation(name): code for name, code in marks.items()}

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if ("item" in attrs) == ("items" in attrs):
            raise serializers.ValidationError({"item": "Give one item, or a list of them as items."})
        return {"items": [attrs.pop("item")], **attrs} if "item" in attrs else attrs


class SlotUndo(SlotRequest, Undo):
    act = verdicts.undo


class Addition(SlotRequest):
    act = additions.add_answer

    item = IdField()
    slot = serializers.CharField()
    docid = serializers.CharField()
    filler = serializers.CharField(max_length=500)
    selection = serializers.ListField(
        child=serializers.IntegerField(min_value=0), min_length=2, max_length=2, required=False
    )


class Move(SlotRequest):
    act = classes.move

    items = list_items()
    eclass = ClassField()


class Merge(SlotRequest):
    act = classes.merge

    kit = IdField()
    classes = serializers.ListField(child=IdField(), min_length=2, max_length=MAX_ITEMS)


class KnownMark(SlotRequest):
    act = classes.mark_known

    kit = IdField()
    eclass = IdField()
    known = serializers.BooleanField()


class Confirmation(SlotRequest):
    act, teaches = second_pass.confirm, False

    kit = IdField()
    signature = serializers.CharField()


REQUESTS: dict[str, type[ActionRequest]] = {
    "judge": Judgment,
    "undo": SlotUndo,
    "add": Addition,
    "move": Move,
    "merge": Merge,
    "known": KnownMark,
    "confirm": Confirmation,
}
