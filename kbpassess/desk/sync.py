"""The one call that judging pages make: deliver the waiting actions, renew the holds, fetch new cards."""

from functools import partial
from typing import Any

from django.template.loader import render_to_string
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.exceptions import NotAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response as Reply

from kbpassess.api.errors import explain
from kbpassess.desk.kinds import Kind, find_kind, find_request
from kbpassess.desk.requests import IdField
from kbpassess.errors import Refusal, Unavailable
from kbpassess.evaluations.access import find_member
from kbpassess.evaluations.models import Membership
from kbpassess.team import practice
from kbpassess.work.blinds import conceal
from kbpassess.work.dealing import lease_next, select_waiting
from kbpassess.work.leases import lease_task
from kbpassess.work.outcomes import name_skip

CARDS_IN_HAND = 3
"""The item on screen and two more."""


class Sync(serializers.Serializer):
    user = IdField(help_text="Whose actions these are.")
    actions = serializers.ListField(child=serializers.DictField(), max_length=200)
    cards = serializers.ListField(child=IdField(), max_length=100, required=False, help_text="The queue's, in hand.")
    kind = serializers.CharField(required=False, help_text="Of the cards, if not the evaluation's first kind.")
    practice = serializers.BooleanField(default=False, help_text="Whether the cards are for practice.")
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
        deal = _deal_practice if data["practice"] else _deal
        reply |= deal(member, find_kind(member.evaluation, data.get("kind")), data["cards"])
    if "hold" in data and (task := member.evaluation.tasks.filter(pk=data["hold"]).first()):
        reply["holding"] = lease_task(member.evaluation, member.user_id, task)
    return Reply(reply)


def _submit(member: Membership, action: dict[str, Any]) -> dict[str, Any] | None:
    """Perform an action. One that is refused is reported, and does not hold up those behind it."""
    try:
        find_request(member.evaluation, str(action.get("type")))(data=action).submit(member)
    except Unavailable:  # The whole call fails, so the page keeps its actions and sends them again.
        raise
    except (Refusal, serializers.ValidationError) as error:
        return {"request_id": str(action.get("request_id")), "message": explain(error)}
    return None


def _deal(member: Membership, kind: Kind, in_hand: list[int]) -> dict[str, Any]:
    render = partial(_render, member, kind.templates)
    held = lease_next(member, kind.name, count=CARDS_IN_HAND, keep=in_hand)
    if not held:
        waiting = select_waiting(member.evaluation, kind.name)
        skipped = waiting.filter(outcome__has_key=name_skip(member.user_id)).count()
        empty = render("queue_empty.html", skipped=skipped, others=waiting.count() - skipped)
        return {"held": [], "cards": [], "empty": empty}
    new = (pk for pk in held if pk not in in_hand)
    cards = [{"id": pk, "html": render("card.html", card=kind.find_card(member, pk))} for pk in new]
    return {"held": held, "cards": cards}


def _deal_practice(member: Membership, kind: Kind, in_hand: list[int]) -> dict[str, Any]:
    held = practice.deal_practice(member, count=CARDS_IN_HAND, keep=in_hand)
    cards = {pk: kind.find_card(member, pk) for pk in held if pk not in in_hand}
    for card in cards.values():
        conceal(card.task)
    feedback = practice.give_feedback(member)
    return {
        "held": held,
        "cards": [{"id": pk, "html": _render(member, kind.templates, "card.html", card=c)} for pk, c in cards.items()],
        "feedback": _render(member, "team", "feedback.html", feedback=feedback),
    } | ({} if held else {"empty": _render(member, "team", "practice_empty.html", feedback=feedback)})


def _render(member: Membership, folder: str, template: str, **context: object) -> str:
    return render_to_string(f"{folder}/{template}", {"evaluation": member.evaluation, "member": member, **context})
