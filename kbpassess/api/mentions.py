"""The mentions of a linking evaluation, and the entries that they may be linked to."""

from functools import partial
from typing import Any, NamedTuple

from rest_framework import serializers

from kbpassess.api.conventions import Call, Described, Paged, operation, route
from kbpassess.api.history import Event, OwnVerdict, describe_events, describe_own
from kbpassess.bases.opening import open_base
from kbpassess.desk.history import list_events
from kbpassess.desk.requests import MAX_ITEMS
from kbpassess.evaluations.models import Role, TaskType
from kbpassess.links import listing
from kbpassess.links.models import RunLink
from kbpassess.pool.runs import select_runs
from kbpassess.review.cards import find_card, find_mention
from kbpassess.review.corrections import select_alike
from kbpassess.review.descriptions import describe_decision, describe_item
from kbpassess.review.entries import Option, make_option
from kbpassess.review.history import select_history
from kbpassess.review.views import SEARCH_RESULTS
from kbpassess.work.blinds import lift_veil


class Search(serializers.Serializer):
    q = serializers.CharField(default="", max_length=500)


class MentionFilters(serializers.Serializer):
    q = serializers.CharField(required=False, help_text="Part of a name, or the id of a query, document or entry.")
    state = serializers.ChoiceField(list(listing.STATES), required=False)
    proposal = serializers.ChoiceField(list(listing.PROPOSALS), required=False)


class HistoryFilters(Search):
    nil = serializers.BooleanField(required=False, help_text="Only NILs, or only links to entries.")


class Mention(NamedTuple):
    id: int
    query: str
    name: str
    docid: str
    proposed: str | None
    decided: str | None
    source: str
    is_lacking: bool


class Document(NamedTuple):
    docid: str
    text: str | None
    span: tuple[int, int] | None


class Alike(NamedTuple):
    id: int
    docid: str
    name: str


class Record(NamedTuple):
    link: str | None
    runs: dict[str, str]
    events: list[Event]


@operation(Role.ADMIN, task=TaskType.LINKS, filters=MentionFilters, reply=Paged(Mention))
def list_mentions(call: Call) -> Described:
    """In the order of review."""
    ids = listing.select_listed(call.evaluation, call.filters)
    return Described(ids, lambda page: map(_describe_row, listing.describe_mentions(call.evaluation, page)))


@operation(Role.ASSESSOR, task=TaskType.LINKS, reply=dict[str, Any])
def show_mention(call: Call, pk: int) -> dict[str, Any]:
    """A mention as `next/` gives it, without leasing it."""
    return describe_item(call.member, pk)


@operation(Role.ASSESSOR, task=TaskType.LINKS, reply=Document)
def show_document(call: Call, pk: int) -> Document:
    """`span` is where the mention starts, and where the text after it does, in code points."""
    card = find_card(call.member, pk)
    return Document(card.mention.docid, card.text, card.span)


@operation(Role.ASSESSOR, task=TaskType.LINKS, reply=Paged(Alike))
def list_alike(call: Call, pk: int) -> list[Alike]:
    """The mentions that the action `like` could give the same link."""
    alike = select_alike(find_mention(call.member, pk), call.user.pk).order_by("pk")
    return [Alike(*row) for row in alike.values_list("pk", "docid", "name")[:MAX_ITEMS]]


@operation(Role.ADMIN, task=TaskType.LINKS, reply=Record)
def show_record(call: Call, pk: int) -> Record:
    """The standing link, each run's, and who decided what."""
    lift_veil(call.member, pk)
    card = find_card(call.member, pk)
    lines = RunLink.objects.filter(run__in=select_runs(call.evaluation), query_id=card.mention.query_id)
    events = describe_events(list_events(card.mention, partial(describe_decision, card.base)))
    return Record(card.mention.verdict or None, dict(lines.values_list("run__name", "link")), events)


@operation(Role.ASSESSOR, task=TaskType.LINKS, filters=HistoryFilters, reply=Paged(OwnVerdict))
def list_own_links(call: Call) -> Described:
    """Your latest link for each mention, newest first. `request_id` is the `target` for the action `undo`."""
    decisions = select_history(call.member, **call.filters)
    return Described(decisions, lambda page: (describe_own(d, d.task.mention.name) for d in page))


@operation(Role.ASSESSOR, task=TaskType.LINKS, filters=Search, reply=Paged(Option))
def search_base(call: Call) -> list[Option]:
    """The entries of the knowledge base that best match a name, or the one with that id."""
    base = open_base(call.evaluation)
    return [make_option(base, entry) for entry in base.search(call.filters["q"], SEARCH_RESULTS)] if base else []


def _describe_row(row: listing.Row) -> Mention:
    mention = row.mention
    proposed = mention.suggestion.link if hasattr(mention, "suggestion") else None
    decided = mention.verdict or None
    return Mention(
        mention.pk, mention.query_id, mention.name, mention.docid, proposed, decided, row.source, row.is_lacking
    )


urlpatterns = [
    route("mentions/", "api-mentions", get=list_mentions),
    route("mentions/mine/", "api-own-links", get=list_own_links),
    route("mentions/<int:pk>/", "api-mention", get=show_mention),
    route("mentions/<int:pk>/document/", "api-mention-document", get=show_document),
    route("mentions/<int:pk>/alike/", "api-alike", get=list_alike),
    route("mentions/<int:pk>/record/", "api-mention-record", get=show_record),
    route("entries/", "api-entries", get=search_base),
]
