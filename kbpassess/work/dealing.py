"""Hands out tasks in their stored order, never the same one to two people. What that order is, is decided elsewhere.

Whoever stores an order may also propose a subject and a priority for each task. Changing subject costs a person time,
so among tasks of nearly equal priority each person stays with their own.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import takewhile
from random import Random
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet, Subquery

from kbpassess.compiled import compiled
from kbpassess.evaluations.models import Evaluation, Membership
from kbpassess.work import mixing
from kbpassess.work.leases import Held, grant, list_live, release
from kbpassess.work.lookups import select_by_id
from kbpassess.work.models import Action, Decision, Task
from kbpassess.work.outcomes import name_skip
from kbpassess.work.shares import UNITS, list_shares
from validation.strategies.contract import TOLERANCE

WINDOW = 60
"""How far down the queue to look for a person's subject."""


class _Offer(NamedTuple):
    task: int
    group: int | None
    subject: str | None
    priority: float | None
    version: int | None


_OFFER = ("pk", "group", "proposal__subject", "proposal__priority", "proposal__version")


def select_waiting(evaluation: Evaluation | int, kind: str) -> QuerySet[Task]:
    return Task.objects.filter(evaluation=evaluation, kind=kind, active=True, verdict="")


def lease_next(member: Membership, kind: str, *, count: int, keep: Sequence[int] = ()) -> list[int]:
    """Return up to `count` tasks that the member now holds, and let go of any others of this kind.

    Those in `keep` come first where they can still be had, then those held already, then the head of the queue,
    with any second opinions and hidden checks mixed in.
    """
    evaluation = member.evaluation
    with evaluation.lock():
        leases = list_live(evaluation)
        theirs = [lease for lease in leases if lease.user != member.user_id]
        ours = [lease.task for lease in leases if lease.user == member.user_id and lease.kind == kind]
        taken = [lease.task for lease in theirs]

        mixes = evaluation.has_blinds and kind in UNITS
        seconds = mixing.select_seconds(member, kind).exclude(pk__in=taken).exclude(group__in=taken) if mixes else None
        checks = _read_offers(mixing.select_open_checks(member, kind).order_by("pk")) if mixes else []

        wanted = list(dict.fromkeys([*keep, *ours, *(check.task for check in checks)]))
        waiting = map(
            _Offer._make, _read_waiting(evaluation.pk, wanted, kind=kind, user=member.user_id) if wanted else []
        )
        still_free = [offer for offer in waiting if offer.task not in taken and offer.group not in taken]
        kept = {offer.task: offer for offer in [*checks, *still_free]}
        if seconds is not None and (judged := set(wanted) - set(kept)):
            kept |= {offer.task: offer for offer in _read_offers(seconds.filter(pk__in=judged))}
            for pk in judged & set(kept):
                mixing.note_dealt(member, pk, is_check=False)
        dealer = _Dealer(member, kind, list_shares(member, kind), seconds, theirs, {c.task for c in checks})
        hand = dealer.fill([kept[pk] for pk in wanted if pk in kept][:count], count)

        held = [offer.task for offer in hand]
        release(set(ours) - set(held), user_id=member.user_id)
        grant(evaluation, member.user_id, [pk for pk in held if pk not in dealer.checks])
        return held


@dataclass
class _Dealer:
    """`seconds` is None where nothing is mixed in. `checks` are the ids of those that are dealt, as they grow."""

    member: Membership
    kind: str
    shares: list[int | None]
    seconds: QuerySet[Task] | None
    theirs: list[Held]
    checks: set[int]

    @cached_property
    def dice(self) -> Random:
        return mixing.make_dice(self.member)

    def fill(self, hand: list[_Offer], count: int) -> list[_Offer]:
        while len(hand) < count:
            offer = self._draw_mixed(hand) or self._draw_waiting(hand) or self._draw_second(hand)
            if offer is None:
                break
            hand.append(offer)
        return hand

    def _draw_waiting(self, hand: list[_Offer]) -> _Offer | None:
        offers = next(filter(None, (self._list_offers(share, hand) for share in self.shares)), None)
        return _choose(self.member, offers, hand, self.theirs) if offers else None

    def _list_offers(self, share: int | None, hand: list[_Offer]) -> list[_Offer]:
        read = partial(_read_queue, self.member.evaluation_id, kind=self.kind, user=self.member.user_id, share=share)
        taken = [lease.task for lease in self.theirs]
        busy = {*(offer.group for offer in hand), *(lease.group for lease in self.theirs)} - {None}
        rows = read([*taken, *(offer.task for offer in hand)], [*taken, *busy])
        # Sharing a group with a colleague is better than sitting idle.
        return [_Offer._make(row) for row in (rows if rows or hand else read(taken, taken))]

    def _draw_mixed(self, hand: list[_Offer]) -> _Offer | None:
        if self.seconds is None:
            return None
        check = self._draw_check(hand) if mixing.is_check_due(self.member, self.dice) else None
        return check or (self._draw_second(hand) if mixing.is_second_due(self.member, self.dice) else None)

    def _draw_check(self, hand: list[_Offer]) -> _Offer | None:
        offers = _read_offers(_set_apart(mixing.select_new_checks(self.member, self.kind), hand).order_by("pk"))
        if not offers:
            return None
        offer = self.dice.choice(offers)
        mixing.note_dealt(self.member, offer.task, is_check=True)
        self.checks.add(offer.task)
        return offer

    def _draw_second(self, hand: list[_Offer]) -> _Offer | None:
        if self.seconds is None:
            return None
        offer = next(iter(_read_offers(_set_apart(self.seconds, hand).order_by("lot", "pk")[:1])), None)
        if offer:
            mixing.note_dealt(self.member, offer.task, is_check=False)
        return offer


def _read_offers(tasks: QuerySet[Task]) -> list[_Offer]:
    return [_Offer._make(row) for row in tasks.values_list(*_OFFER)]


def _set_apart(tasks: QuerySet[Task], hand: list[_Offer]) -> QuerySet[Task]:
    """A card of the same group would show this one's verdict among its classes."""
    groups = {offer.group for offer in hand} - {None}
    return tasks.exclude(pk__in=[offer.task for offer in hand]).exclude(group__in=groups)


@compiled
def _read_waiting(evaluation: int, ids: list[int], *, kind: str, user: int) -> QuerySet[Task, Any]:
    waiting = select_by_id(evaluation, kind, ids).filter(verdict="")
    return waiting.exclude(outcome__has_key=name_skip(user)).values_list(*_OFFER)


@compiled
def _read_queue(
    evaluation: int, barred: list[int], barred_groups: list[int], *, kind: str, user: int, share: int | None
) -> QuerySet[Task, Any]:
    waiting = select_waiting(evaluation, kind).filter(Q() if share is None else Q(assignee=share))
    free = waiting.exclude(Q(outcome__has_key=name_skip(user)) | Q(pk__in=barred) | Q(group__in=barred_groups))
    return free.order_by("position", "pk").values_list(*_OFFER)[:WINDOW]


def _choose(member: Membership, offers: list[_Offer], hand: list[_Offer], theirs: list[Held]) -> _Offer:
    """Among near-equals prefer the person's own subject, then one that no colleague is on, then the first."""
    near = _list_near_equals(offers)
    if len(near) < 2:
        return offers[0]
    own = hand[-1].subject if hand else _find_last_subject(member)
    shared = {lease.subject for lease in theirs}
    return min(near, key=lambda offer: (offer.subject != own, offer.subject in shared))


def _list_near_equals(offers: list[_Offer]) -> list[_Offer]:
    """Nothing overtakes a task that has no priority, and the priorities of different orders are not compared."""
    movable = takewhile(lambda offer: offer.priority is not None and offer.version == offers[0].version, offers)
    worth = {offer: offer.priority or 0.0 for offer in movable}
    best = max(worth.values(), default=0.0)
    return [offer for offer, priority in worth.items() if priority >= best - TOLERANCE * abs(best)]


def _find_last_subject(member: Membership) -> str | None:
    return next(iter(_read_last_subject(member.evaluation_id, member.user_id)), None)


@compiled
def _read_last_subject(evaluation: int, user: int) -> QuerySet[Decision, Any]:
    last = Action.objects.filter(evaluation=evaluation, user=user).order_by("-pk").values("pk")[:1]
    subjects = Decision.objects.filter(action=Subquery(last)).values_list("task__proposal__subject", flat=True)
    return subjects.order_by("pk")[:1]
