"""What a reviewer can do with a mention. The `link_` functions are actions, to be run by `perform`."""

from copy import copy

from django.db.models import Q, QuerySet

from kbpassess.bases.opening import open_base
from kbpassess.errors import Conflict, Refusal, UnknownItem
from kbpassess.links.mentions import select_mentions
from kbpassess.links.models import Mention
from kbpassess.review.entries import choose_type, find_proposal, list_types
from kbpassess.work.blinds import conceal, find_blinds, route_verdicts
from kbpassess.work.bulk import batch
from kbpassess.work.decisions import Change, decide
from kbpassess.work.leases import release, select_held_by_others
from kbpassess.work.models import Action, Authority
from kbpassess.work.outcomes import VERDICT
from linking.records import NIL, UNKNOWN_TYPE


def link_mention(action: Action, *, item: int, link: str, entity_type: str = "") -> None:
    """Record a link. It is kept even if the lease has run out or a colleague was first."""
    mention = _find_mention(action, item)
    seen = copy(mention)
    if find_blinds(action.evaluation, action.user_id, [mention], is_admin=action.authority == Authority.ADMIN):
        conceal(seen)  # Or the type would default to that of the hidden verdict.
    decide(action, route_verdicts(action, {mention: _make_verdict(seen, link, entity_type)}))
    release([item], user_id=action.user_id)


def link_alike(action: Action, *, item: int, items: list[int], link: str, entity_type: str = "") -> None:
    """Give a link to those of `items` that are still like `item` and still free."""
    mention = _find_mention(action, item)
    verdict = _make_verdict(mention, link, entity_type)
    alike = select_alike(mention, action.user_id).values_list("pk", flat=True)
    free = [pk for some in batch(sorted(set(items))) for pk in alike.filter(pk__in=some)]
    if not free:
        raise Conflict("Those like mentions have all been decided, or are with a colleague.")
    _record(action, free, verdict)


def link_together(action: Action, items: list[int], link: str, entity_type: str = "") -> None:
    """Give one link to all of these mentions, which must be at least one, whatever was decided about them."""
    _record(action, items, _make_verdict(_find_mention(action, items[0]), link, entity_type))


def select_alike(mention: Mention, user_id: int | None) -> QuerySet[Mention]:
    """Return the other undecided mentions with its name, as written or as reformulated, that no colleague holds."""
    same = Q(folded=mention.folded)
    if proposal := find_proposal(mention):
        same |= Q(suggestion__name=proposal.name)
    undecided = select_mentions(mention.evaluation).filter(same, verdict="").exclude(pk=mention.pk)
    return undecided.exclude(pk__in=select_held_by_others(mention.evaluation, user_id))


def _find_mention(action: Action, item: int) -> Mention:
    mention = Mention.objects.filter(evaluation=action.evaluation, pk=item).select_related("suggestion").first()
    if mention is None:
        raise UnknownItem(item)
    mention.evaluation = action.evaluation
    return mention


def _make_verdict(mention: Mention, link: str, entity_type: str) -> dict[str, str]:
    base = open_base(mention.evaluation)
    entry = base.get(link) if base and link != NIL else None
    if link != NIL and entry is None:
        raise Refusal(f"The knowledge base has no entry “{link}”.")
    implied = choose_type(mention, entry)
    if entity_type not in ("", implied, UNKNOWN_TYPE, *list_types(base)):
        raise Refusal(f"“{entity_type}” is not a type here. Use one of {', '.join(list_types(base))}.")
    return {"label": link, "type": entity_type or implied}


def _record(action: Action, items: list[int], verdict: dict[str, str]) -> None:
    decide(action, [Change(item, VERDICT, verdict) for item in items])
    release(items, user_id=action.user_id)
