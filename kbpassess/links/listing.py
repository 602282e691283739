"""The admin's list of mentions."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.db.models import F, Q, QuerySet

from kbpassess.bases.opening import open_base
from kbpassess.evaluations.models import Evaluation
from kbpassess.links.mentions import LACKING, select_mentions, select_reviewed
from kbpassess.links.models import Mention
from kbpassess.links.outcomes import Source, find_source
from linking.names import fold
from linking.records import NIL

STATES = {
    "undecided": ("Undecided", Q(verdict="")),
    "person": ("Decided by a person", Q()),
    "import": ("From the gold links", Q(verdict__gt="")),
    "differs": (
        "Decided against the linker",
        Q(verdict__gt="", suggestion__link__gt="") & ~Q(verdict=F("suggestion__link")),
    ),
    "contested": ("Runs disagree", Q(suggestion__is_contested=True)),
    "lacking": ("Entry not in the base", LACKING),
}
PROPOSALS = {
    "entry": ("Proposed: an entry", Q(suggestion__link__gt="") & ~Q(suggestion__link=NIL)),
    "nil": ("Proposed: NIL", Q(suggestion__link=NIL)),
}


class Row(NamedTuple):
    """`proposed` and `decided` are the titles of entries, where the base has them."""

    mention: Mention
    source: Source
    proposed: str
    decided: str
    is_lacking: bool


def select_listed(evaluation: Evaluation, filters: dict[str, Any]) -> QuerySet:
    """Return the ids of the mentions that pass the filters, in the order of review."""
    mentions, state = select_mentions(evaluation), filters.get("state")
    if text := filters.get("q"):
        ids = Q(query_id=text) | Q(docid=text) | Q(verdict=text) | Q(suggestion__link=text)
        mentions = mentions.filter(Q(folded__contains=fold(text)) | ids)
    if state:
        mentions = mentions.filter(STATES[state][1])
    if state in (Source.PERSON, Source.IMPORT):
        reviewed = Q(pk__in=select_reviewed(evaluation))
        mentions = mentions.filter(reviewed if state == Source.PERSON else ~reviewed)
    if proposal := filters.get("proposal"):
        mentions = mentions.filter(PROPOSALS[proposal][1])
    return mentions.order_by("position", "pk").values_list("pk", flat=True)


def describe_mentions(evaluation: Evaluation, ids: Sequence[int]) -> list[Row]:
    base = open_base(evaluation)

    def name(link: str) -> str:
        entry = base.get(link) if base and link not in ("", NIL) else None
        return entry.title or entry.name if entry else link

    rows = []
    for mention in Mention.objects.filter(pk__in=ids).select_related("suggestion").order_by("position", "pk"):
        proposal = getattr(mention, "suggestion", None)
        source = find_source(mention.outcome, is_linked=proposal is not None)
        is_lacking = bool(proposal and mention.verdict and proposal.lacking == mention.verdict)
        rows.append(Row(mention, source, name(proposal.link) if proposal else "", name(mention.verdict), is_lacking))
    return rows
