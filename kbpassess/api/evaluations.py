"""Evaluations, their settings, slots, queries and guidelines."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied

from kbpassess.api.conventions import Call, Paged, operation, route
from kbpassess.evaluations import deletion, models
from kbpassess.evaluations.access import select_memberships
from kbpassess.evaluations.creation import create_evaluation, may_create_evaluations
from kbpassess.evaluations.guidelines import revise_guidelines
from kbpassess.evaluations.models import Membership, Role, TaskType


class Settings(serializers.ModelSerializer):
    class Meta:
        model = models.Evaluation
        fields = ["title", "show_confidence", "always_offer_known"]


class NewEvaluation(serializers.ModelSerializer):
    class Meta:
        model = models.Evaluation
        fields = ["name", "title"]
        # `create_evaluation` checks the name, and knows when it is a deleted evaluation that holds it.
        extra_kwargs: dict[str, dict[str, Any]] = {"name": {"validators": []}}


class Evaluation(serializers.ModelSerializer):
    class Meta:
        model = models.Evaluation
        fields = ["name", "task", "year", "created_at", *Settings.Meta.fields]


class DeletedEvaluation(serializers.ModelSerializer):
    kept_until = serializers.DateTimeField(help_text="After this it is purged.")

    class Meta:
        model = models.Evaluation
        fields = ["name", "title", "deleted_at", "kept_until"]


class EvaluationName(serializers.Serializer):
    name = serializers.CharField(help_text="The evaluation's name.")


class Place(serializers.ModelSerializer):
    evaluation = Evaluation()

    class Meta:
        model = Membership
        fields = ["evaluation", "role"]


class Guideline(serializers.ModelSerializer):
    author = serializers.CharField(source="author.username", allow_null=True)

    class Meta:
        model = models.Guideline
        fields = ["version", "text", "author", "created_at"]


class Revision(serializers.Serializer):
    text = serializers.CharField(max_length=200_000, help_text="In Markdown.")
    based_on = serializers.IntegerField(help_text="The version that was edited. 409 says that there is a later one.")


class Slot(serializers.ModelSerializer):
    class Meta:
        model = models.Slot
        fields = ["name", "label", "claim", "definition", "single", "filler_type"]


class Query(serializers.ModelSerializer):
    class Meta:
        model = models.Query
        fields = ["key", "name", "entity_type", "docid", "beg", "end", "nodeid", "ignore"]


@operation(None, reply=Paged(Place))
def list_evaluations(call: Call) -> QuerySet[Membership]:
    """Those that you belong to, newest first, each with your role."""
    return select_memberships(call.user).order_by("-evaluation")


@operation(None, body=NewEvaluation, reply=Evaluation, status=201)
def add_evaluation(call: Call) -> models.Evaluation:
    """You must be an organiser, or an admin of some evaluation, and you become the admin of this one."""
    if not may_create_evaluations(call.user):
        raise PermissionDenied("Only organisers and admins may create evaluations.")
    return create_evaluation(**call.body, admin=call.user)


@operation(Role.ASSESSOR, reply=Evaluation)
def show_evaluation(call: Call) -> models.Evaluation:
    return call.evaluation


@operation(Role.ADMIN, body=Settings, reply=Evaluation)
def change_settings(call: Call) -> models.Evaluation:
    for name, value in call.body.items():
        setattr(call.evaluation, name, value)
    call.evaluation.save(update_fields=call.body)  # An import may be changing the other columns of this row.
    return call.evaluation


@operation(Role.ADMIN, body=EvaluationName, reply=DeletedEvaluation)
def delete_evaluation(call: Call) -> models.Evaluation:
    """Repeat the name to confirm. It is gone for everybody at once, and can be brought back until `kept_until`."""
    deletion.delete_evaluation(call.evaluation, typed_name=call.body["name"])
    return call.evaluation


@operation(None, reply=Paged(DeletedEvaluation))
def list_deleted(call: Call) -> QuerySet[models.Evaluation]:
    """The deleted evaluations that you administer and can still bring back."""
    return deletion.select_deleted(call.user)


@operation(None, body=EvaluationName, reply=Evaluation)
def undo_deletion(call: Call) -> models.Evaluation:
    return deletion.undo_deletion(call.user, **call.body)


@operation(Role.ASSESSOR, reply=Paged(Guideline))
def list_guidelines(call: Call) -> QuerySet[models.Guideline]:
    """The version in force comes first."""
    return call.evaluation.guidelines.select_related("author")


@operation(Role.ASSESSOR, reply=Guideline)
def show_guideline(call: Call, version: int) -> models.Guideline:
    return get_object_or_404(call.evaluation.guidelines, version=version)


@operation(Role.ADMIN, body=Revision, reply=Guideline, status=201)
def revise_guideline(call: Call) -> models.Guideline:
    return revise_guidelines(member=call.member, **call.body)


@operation(Role.ASSESSOR, task=TaskType.SLOTS, reply=Paged(Slot))
def list_slots(call: Call) -> QuerySet[Any]:
    return call.evaluation.slots.filter(asked=True).order_by("pk")


@operation(Role.ASSESSOR, task=TaskType.SLOTS, reply=Paged(Query))
def list_queries(call: Call) -> QuerySet[Any]:
    return call.evaluation.queries.order_by("pk")


LISTING = route("evaluations/", "api-evaluations", get=list_evaluations, post=add_evaluation)
DELETED = [
    route("deleted-evaluations/", "api-deleted", get=list_deleted),
    route("deleted-evaluations/undo/", "api-undo-deletion", post=undo_deletion),
]

urlpatterns = [
    route("", "api-evaluation", get=show_evaluation),
    route("settings/", "api-settings", patch=change_settings),
    route("deletion/", "api-delete-evaluation", post=delete_evaluation),
    route("guidelines/", "api-guidelines", get=list_guidelines),
    route("guidelines/<int:version>/", "api-guideline", get=show_guideline),
    route("guidelines/revisions/", "api-revise-guidelines", post=revise_guideline),
    route("slots/", "api-slots", get=list_slots),
    route("queries/", "api-queries", get=list_queries),
]
