"""The requests that settle a case, as the page and the API send them."""

from typing import Any

from rest_framework import serializers

from kbpassess.assessment.requests import ClassField, SlotRequest
from kbpassess.desk.requests import IdField
from kbpassess.evaluations.models import Evaluation
from kbpassess.links.linking import note_correction
from kbpassess.quality import rulings
from linking.records import NIL, is_nil


class CaseRequest(SlotRequest):
    item = IdField()
    signature = serializers.CharField(required=False, help_text="The item's, to be refused if it has changed since.")

    def follow_up(self, evaluation: Evaluation) -> None:
        (note_correction if evaluation.is_linking else super().follow_up)(evaluation)


class Ruling(CaseRequest):
    act = rulings.rule

    verdict = serializers.CharField(max_length=200, help_text="For a mention: an entry's id, or NIL.")
    eclass = ClassField(required=False, allow_null=True)
    marks = serializers.DictField(child=serializers.CharField(max_length=1, allow_blank=True), required=False)
    type = serializers.CharField(source="entity_type", required=False, allow_blank=True)

    def validate_verdict(self, verdict: str) -> str:
        return NIL if is_nil(verdict) else verdict

    def validate_marks(self, marks: dict[str, Any]) -> dict[str, str]:
        """An empty mark follows the verdict."""
        return {serializers.CharField().run_validation(name): code for name, code in marks.items() if code}


class Upholding(CaseRequest):
    act = rulings.uphold


class Reopening(CaseRequest):
    act = rulings.reopen

    note = serializers.CharField(max_length=2000)


REQUESTS: dict[str, type[CaseRequest]] = {"rule": Ruling, "uphold": Upholding, "reopen": Reopening}
