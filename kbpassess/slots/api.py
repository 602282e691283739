from functools import partial

from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from kbpassess.api.conventions import FILE, Call, Paged, operation, route
from kbpassess.evaluations.models import Role, Slot, TaskType
from kbpassess.slots import editing
from kbpassess.slots.forms import TEXT_LENGTH
from kbpassess.slots.listing import AwaitingSlot, list_awaiting, send_table
from validation.slots import FILLER_TYPES, YEARS

_FIELDS = ["name", "label", "claim", "definition", "single", "filler_type", "keywords", "asked"]


class SlotDefinition(serializers.ModelSerializer):
    filler_type = serializers.ChoiceField(FILLER_TYPES)
    keywords = serializers.ListField(child=serializers.CharField(max_length=200), max_length=1000, required=False)

    class Meta:
        model = Slot
        fields = ["id", *_FIELDS]
        extra_kwargs = {
            "claim": {"max_length": TEXT_LENGTH, "help_text": "A sentence that holds `{entity}` and `{filler}`."},
            "definition": {"max_length": TEXT_LENGTH, "required": False, "allow_blank": True},
            "single": {"required": False},
        }


class SlotChange(SlotDefinition):
    def get_fields(self) -> dict[str, serializers.Field]:
        fields: dict[str, serializers.Field] = super().get_fields()
        for field in fields.values():
            field.required = False
        return fields


class Adoption(serializers.Serializer):
    names = serializers.ListField(child=serializers.CharField(), required=False, help_text="Without it, all of them.")


class Preset(serializers.Serializer):
    year = serializers.IntegerField(min_value=YEARS[0], max_value=YEARS[-1])


_for_admins = partial(operation, Role.ADMIN, task=TaskType.SLOTS)


@_for_admins(reply=Paged(SlotDefinition))
def list_definitions(call: Call) -> QuerySet[Slot]:
    """Every slot, asked or not."""
    return call.evaluation.slots.order_by("pk")


@_for_admins(body=SlotDefinition, reply=SlotDefinition, status=201)
def add_slot(call: Call) -> Slot:
    """A name in use gets 409."""
    return editing.save_slot(call.evaluation, call.body)


@_for_admins(reply=SlotDefinition)
def show_slot(call: Call, pk: int) -> Slot:
    return get_object_or_404(call.evaluation.slots, pk=pk)


@_for_admins(body=SlotChange, reply=SlotDefinition)
def change_slot(call: Call, pk: int) -> Slot:
    """The pool is ranked again, and every judgment is kept. Renaming a slot that has responses gets 409."""
    return editing.save_slot(call.evaluation, call.body, pk=get_object_or_404(call.evaluation.slots, pk=pk).pk)


@_for_admins()
def delete_slot(call: Call, pk: int) -> None:
    """A slot that has responses gets 409: set `asked` to false instead."""
    editing.delete_slot(call.evaluation, get_object_or_404(call.evaluation.slots, pk=pk).pk)


@_for_admins(reply=Paged(AwaitingSlot))
def list_awaiting_slots(call: Call) -> list[AwaitingSlot]:
    """Those that runs answer and the evaluation lacks. Their responses are stored, but neither judged nor scored."""
    return list_awaiting(call.evaluation)


@_for_admins(body=Adoption, reply=list[str])
def adopt_slots(call: Call) -> list[str]:
    """Returns the names of the slots adopted. Their claims and filler types are guessed from those names."""
    return [slot.name for slot in editing.adopt_slots(call.evaluation, call.body.get("names"))]


@_for_admins(body=Preset, reply=list[str])
def load_preset(call: Call) -> list[str]:
    """Add those of a TAC year's slots that the evaluation lacks, and return their names."""
    return [slot.name for slot in editing.load_preset(call.evaluation, call.body["year"])]


@_for_admins(reply=FILE)
def download_slots(call: Call) -> HttpResponse:
    """The slots that are asked, as a table that can be uploaded again."""
    return send_table(call.evaluation)


urlpatterns = [
    route("slots/definitions/", "api-slot-definitions", get=list_definitions, post=add_slot),
    route("slots/definitions/<int:pk>/", "api-slot", get=show_slot, patch=change_slot, delete=delete_slot),
    route("slots/awaiting/", "api-awaiting-slots", get=list_awaiting_slots),
    route("slots/adopt/", "api-adopt-slots", post=adopt_slots),
    route("slots/preset/", "api-load-preset", post=load_preset),
    route("slots/slots.csv", "api-slots-table", get=download_slots),
]
