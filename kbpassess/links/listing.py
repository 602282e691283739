"""The admin's list of mentions."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from django.db.models import F, Q, QuerySet

from kbpassess.bases.opening import name_link, open_base
from kbpassess.evaluations.models import Evaluation
from kbpassess.links.mentions import LACKING, match_proposals, select_reviewed, select_tasks
from kbpassess.links.models import UNLINKED, Mention
from kbpassess.links.outcomes import Source, find_source
from linking.names import fold
from linking.records import NIL

STATES = {
    "undecided": ("Undecided", Q(verdict="")),
    "person": ("Decided by a person", Q()),
    "import": ("From the gold links", Q(verdict__gt="")),
    "differs": (
        "Decided against the linker",
        Q(verdict__gt="", position__lt=UNLINKED) & ~Q(verdict=F("mention__suggestion__link")),
    ),
    "contested": ("Runs disagree", match_proposals(is_contested=True)),
    "lacking": ("Entry not in the base", LACKING),
}
PROPOSALS = {
    "entry": ("Proposed: an entry", Q(position__lt=UNLINKED) & ~match_proposals(link=NIL)),
    "nil": ("Proposed: NIL", match_proposals(link=NIL)),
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
    mentions, state = select_tasks(evaluation), filters.get("state")
    if text := filters.get("q"):
        named = Mention.objects.filter(Q(folded__contains=fold(text)) | Q(query_id=text) | Q(docid=text))
        mentions = mentions.filter(Q(pk__in=named.values("pk")) | Q(verdict=text) | match_proposals(link=text))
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
    name = partial(name_link, base)
    rows = []
    for mention in Mention.objects.filter(pk__in=ids).select_related("suggestion").order_by("position", "pk"):
        proposal = getattr(mention, "suggestion", None)
        source = find_source(mention.outcome, is_linked=proposal is not None)
        is_lacking = bool(proposal and mention.verdict and proposal.lacking == mention.verdict)
        rows.append(Row(mention, source, name(proposal.link) if proposal else "", name(mention.verdict), is_lacking))
    return rows
