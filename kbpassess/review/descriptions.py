"""Mentions and their decisions, as the API and the history give them."""

from typing import TYPE_CHECKING, Any

from kbpassess.bases.opening import name_link
from kbpassess.evaluations.models import Membership
from kbpassess.links.models import Mention
from kbpassess.review.cards import find_card
from kbpassess.work.blinds import veil
from kbpassess.work.models import Decision
from kbpassess.work.outcomes import VERDICT

if TYPE_CHECKING:
    from linking.base.index import KnowledgeBase


def describe_item(member: Membership, pk: int) -> dict[str, Any]:
    card = find_card(member, pk)
    mention, proposal = card.mention, card.proposal
    return {
        **mention.to_record()._asdict(),
        "id": mention.pk,
        "query": mention.query_id,
        "proposal": proposal
        and {"link": proposal.link, "type": proposal.type, "name": proposal.name, "confidence": card.confidence},
        "choices": [option._asdict() for option in card.options],
    }


def describe_outcomes(member: Membership, judgment: dict[str, Any]) -> list[dict[str, Any]]:
    mention = Mention.objects.get(pk=judgment["item"])
    veil(member, [mention])
    return [{"id": mention.pk, "link": mention.verdict or None, "type": mention.outcome.get(VERDICT, {}).get("type")}]


def describe_decision(base: "KnowledgeBase | None", decision: Decision) -> str:
    value: Any = decision.value
    if decision.aspect == VERDICT:
        return name_link(base, value["label"]) + (f" ({value['type']})" if value.get("type") else "")
    return f"Put in cluster {value}" if value else "Taken out of its cluster"
