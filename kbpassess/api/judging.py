"""Leasing items of any kind, and every action that a judging page can send."""

from typing import Any, NamedTuple

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import PolymorphicProxySerializer, extend_schema
from rest_framework import serializers, status
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response as Reply

from kbpassess.api.conventions import Call, operation, route
from kbpassess.api.schema import Error, describe_type
from kbpassess.clusters.models import Pair
from kbpassess.desk.kinds import KINDS, Kind, find_kind, find_request
from kbpassess.desk.requests import REQUESTS
from kbpassess.errors import Conflict, Refusal
from kbpassess.evaluations.access import find_member
from kbpassess.evaluations.models import Membership, Role, TaskType
from kbpassess.team import practice
from kbpassess.work.dealing import lease_next
from kbpassess.work.leases import lease_task, release


class Outcomes(NamedTuple):
    items: list[dict[str, Any]]


class Receipt(NamedTuple):
    request_id: str


class Envelope(serializers.Serializer):
    type = serializers.CharField()


def _describe_actions() -> list[type[serializers.Serializer]]:
    """Return each request of the desk's tables with the `type` that names it, and without repeats."""
    shapes: dict[tuple[str, ...], Any] = {}
    for prefix, requests in [
        ("any", {**REQUESTS, **practice.REQUESTS}),
        *((kind.task, kind.requests) for kind in KINDS),
    ]:
        for name, request in requests.items():
            about = "For every evaluation." if prefix == "any" else f"For {TaskType(prefix).label}."
            fields = {"type": serializers.ChoiceField([name]), "__module__": __name__, "__doc__": about}
            shape = type(f"{prefix}-{name}".title().replace("-", ""), (request,), fields)
            shapes.setdefault((name, *request().fields), shape)
    return list(shapes.values())


def _offer(name: str, shapes: Any) -> PolymorphicProxySerializer:
    return PolymorphicProxySerializer(name, list(shapes), resource_type_field_name=None)


_LEASED = {200: OpenApiTypes.OBJECT, 204: None, "4XX": Error}
_FIRST_KINDS = {kind.task: kind for kind in reversed(KINDS)}


@extend_schema("judging_lease_item", summary="Lease item", tags=["judging"], request=None, responses=_LEASED)
@api_view(["POST"])
def lease_item(request: Request, name: str) -> Reply:
    """Lease the next item. Until it is judged, asking again returns the same one. 204 says that none is left.

    A response has `id`, `query`, `slot` and `filler`, with its citation and its kit's classes. A mention has `id`,
    `query` and `name`, with the linker's `proposal` and `choices`.
    """
    member = find_member(request.user, name)
    return _lease(member, find_kind(member.evaluation))


@extend_schema(
    "judging_record_judgment",
    summary="Record judgment",
    tags=["judging"],
    request=_offer("Judgment", (kind.judgment for kind in _FIRST_KINDS.values())),
    responses={200: describe_type(Outcomes), 201: describe_type(Outcomes), "4XX": Error},
)
@api_view(["POST"])
def record_judgment(request: Request, name: str) -> Reply:
    """Give a verdict on a response, or a link for a mention. A repeated `request_id` gets 200 and changes nothing."""
    member = find_member(request.user, name)
    kind = find_kind(member.evaluation)
    judgment = kind.judgment(data=request.data)
    code = status.HTTP_201_CREATED if judgment.submit(member) else status.HTTP_200_OK
    return Reply({"items": kind.describe_outcomes(member, judgment.validated_data)}, code)


@operation(Role.ASSESSOR, task=TaskType.LINKS, responses=_LEASED)
def lease_pair(call: Call) -> Reply:
    """Lease the next question of quick mode: its `id` and two `mentions`. Reply with the action `answer`."""
    return _lease(call.member, find_kind(call.evaluation, Pair.KIND))


@operation(
    Role.ASSESSOR,
    body=Envelope,
    request=_offer("Action", _describe_actions()),
    responses={200: describe_type(Receipt), 201: describe_type(Receipt), "4XX": Error},
)
def perform_action(call: Call) -> Reply:
    """Do what a judging page can: `type` says what. A repeated `request_id` gets 200 and changes nothing."""
    try:
        action = find_request(call.evaluation, call.body["type"])(data=call.request.data)
    except Refusal as refusal:  # Its own words are for a page.
        raise Refusal(f"This evaluation has no action of the type {call.body['type']!r}.") from refusal
    code = status.HTTP_201_CREATED if action.submit(call.member) else status.HTTP_200_OK
    return Reply({"request_id": action.validated_data["request_id"]}, code)


@operation(Role.ASSESSOR)
def take_hold(call: Call, pk: int) -> None:
    """Lease an item, a kit or a name of your own choosing, or renew the lease. 409 says that it is not to be had."""
    if not lease_task(call.evaluation, call.user.pk, get_object_or_404(call.evaluation.tasks, pk=pk)):
        raise Conflict("Someone else is working on that.")


@operation(Role.ASSESSOR)
def release_hold(call: Call, pk: int) -> None:
    release([get_object_or_404(call.evaluation.tasks, pk=pk).pk], user_id=call.user.pk)


def _lease(member: Membership, kind: Kind) -> Reply:
    held = lease_next(member, kind.name, count=1)
    return Reply(kind.describe_item(member, held[0])) if held else Reply(status=status.HTTP_204_NO_CONTENT)


urlpatterns = [
    path("next/", lease_item, name="api-next"),
    path("judgments/", record_judgment, name="api-judgments"),
    route("pairs/next/", "api-next-pair", post=lease_pair),
    route("actions/", "api-actions", post=perform_action),
    route("holds/<int:pk>/", "api-hold", put=take_hold, delete=release_hold),
]
