"""A question of quick mode, for its page and for the API."""

from typing import Any, NamedTuple

from django.shortcuts import get_object_or_404

from kbpassess.clusters.models import Name, Pair
from kbpassess.evaluations.models import Membership
from kbpassess.links.models import Mention


class Card(NamedTuple):
    pair: Pair
    name: Name | None
    first: Mention
    second: Mention


def find_card(member: Membership, pk: int) -> Card:
    pair = get_object_or_404(Pair.objects.select_related("first", "second"), evaluation=member.evaluation, id=pk)
    return Card(pair, Name.objects.filter(placings__mention=pair.first_id).first(), pair.first, pair.second)


def describe_item(member: Membership, pk: int) -> dict[str, Any]:
    card = find_card(member, pk)
    return {"id": pk, "mentions": [mention.to_record()._asdict() for mention in (card.first, card.second)]}


def describe_outcomes(member: Membership, judgment: dict[str, Any]) -> list[dict[str, Any]]:
    return [{"id": judgment["item"], "verdict": Pair.objects.get(pk=judgment["item"]).verdict or None}]
