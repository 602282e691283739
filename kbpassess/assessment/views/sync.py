"""The one call that judging pages make: deliver the waiting actions, renew the holds, fetch new cards."""

from typing import Any

from django.template.loader import render_to_string
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.exceptions import NotAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response as Reply

from kbpassess.api.errors import explain
from kbpassess.assessment.cards import find_card
from kbpassess.assessment.requests import REQUESTS, IdField
from kbpassess.errors import Refusal
from kbpassess.evaluations.access import find_member
from kbpassess.evaluations.models import Membership
from kbpassess.pool.models import Response
from kbpassess.work.leases import lease_next, lease_task, select_waiting
from kbpassess.work.outcomes import name_skip

CARDS_IN_HAND = 3
"""The item on screen and two more."""


class Sync(serializers.Serializer):
    user = IdField(help_text="Whose actions these are.")
    actions = serializers.ListField(child=serializers.DictField(), max_length=200)
    cards = serializers.ListField(child=IdField(), max_length=100, required=False, help_text="The queue's, in hand.")
    hold = IdField(required=False, help_text="The kit or single item on screen.")


@api_view(["POST"])
def sync(request: Request, name: str) -> Reply:
    form = Sync(data=request.data)
    form.is_valid(raise_exception=True)
    data = form.validated_data
    if data["user"] != request.user.pk:  # Someone else has logged in on this browser; the actions wait.
        raise NotAuthenticated
    member = find_member(request.user, name)

    reply: dict[str, Any] = {"refusals": [refusal for a in data["actions"] if (refusal := _submit(member, a))]}
    if "cards" in data:
        reply |= _deal(member, data["cards"])
    if "hold" in data and (task := member.evaluation.tasks.filter(pk=data["hold"]).first()):
        reply["holding"] = lease_task(member.evaluation, member.user_id, task)
    return Reply(reply)


def _submit(member: Membership, action: dict[str, Any]) -> dict[str, Any] | None:
    """Perform an action. One that is refused is reported, and does not hold up those behind it."""
    try:
        if (kind := REQUESTS.get(str(action.get("type")))) is None:
            raise Refusal("This page is out of date. Reload it.")
        kind(data=action).submit(member)
    except (Refusal, serializers.ValidationError) as error:
        return {"request_id": str(action.get("request_id")), "message": explain(error)}
    return None


def _deal(member: Membership, in_hand: list[int]) -> dict[str, Any]:
    held = lease_next(member, Response.KIND, count=CARDS_IN_HAND, keep=in_hand)
    if not held:
        waiting = select_waiting(member.evaluation, Response.KIND)
        skipped = waiting.filter(outcome__has_key=name_skip(member.user_id)).count()
        context = {"member": member, "skipped": skipped, "others": waiting.count() - skipped}
        return {"held": [], "cards": [], "empty": render_to_string("assessment/queue_empty.html", context)}
    new = (find_card(member, pk) for pk in held if pk not in in_hand)
    cards = [
        {
            "id": card.response.pk,
            "html": render_to_string("assessment/card.html", {"card": card, "evaluation": member.evaluation}),
        }
        for card in new
    ]
    return {"held": held, "cards": cards}
