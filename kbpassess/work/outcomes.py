"""The rule by which a task's decisions become the one outcome that enters the key."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from kbpassess.work.models import Authority

VERDICT = "verdict"
"""The aspect that finishes a task. Its value holds a `label`, and whatever else the kind of task records."""

FLAG = "flag"
SKIP = "skip:"
DISPUTED = "disputed"

SENT_BACK = "sent_back"
"""Sets earlier verdicts aside. Its value holds a `note`, and as `of` the user whose they are, or null for all."""

BLIND, CHECK, PRACTICE = "blind:", "check:", "practice:"
"""Begin the personal aspects that hold a second opinion's copy, an answer to a hidden check, and one in practice."""


class Vote(NamedTuple):
    """A decision that has not been undone, with who made it."""

    aspect: str
    value: Any
    user: int | None
    authority: int


def name_skip(user_id: int | None) -> str:
    """Skipping is personal, so each person has an aspect of their own."""
    return f"{SKIP}{user_id}"


def name_own(prefix: str, user_id: int | None) -> str:
    return f"{prefix}{user_id}"


def resolve(votes: Sequence[Vote]) -> dict[str, Any]:
    """Return each aspect's value, given a task's standing decisions from oldest to newest.

    The latest decision on an aspect holds, with one exception. A verdict is not another assessor's to change:
    the latest by an admin holds; else that of the assessor who judged first; else the latest imported one.
    Where assessors differ, in the label or in a link's type, and no admin has spoken, the outcome is marked disputed.
    A null verdict withdraws those that the same person gave before it, and sending back sets earlier ones aside.
    """
    outcome = {vote.aspect: vote.value for vote in votes}
    outcome.pop(VERDICT, None)
    verdicts = _list_verdicts(votes)
    copies = {name_own(BLIND, vote.user) for vote in verdicts}
    outcome = {aspect: value for aspect, value in outcome.items() if aspect in copies or not aspect.startswith(BLIND)}
    if verdicts:
        authority = max(vote.authority for vote in verdicts)
        peers = [vote for vote in verdicts if vote.authority == authority]
        standing = peers[-1]
        if authority == Authority.ASSESSOR:
            latest_of_each = list({vote.user: vote for vote in peers}.values())
            standing = latest_of_each[0]
            outcome[DISPUTED] = (
                len({(vote.value["label"], vote.value.get("type")) for vote in latest_of_each}) > 1 or None
            )
        outcome[VERDICT] = standing.value | {"by": standing.user, "authority": authority}
    return {aspect: value for aspect, value in outcome.items() if value is not None}


def find_sole_judge(votes: Sequence[Vote]) -> int | None:
    """Return the person whose opinion is a task's only one, unless an admin has ruled."""
    sources = {(vote.user, vote.authority) for vote in _list_verdicts(votes) if vote.authority > Authority.IMPORT}
    user, authority = sources.pop() if len(sources) == 1 else (None, None)
    return user if authority == Authority.ASSESSOR else None


def _list_verdicts(votes: Sequence[Vote]) -> list[Vote]:
    verdicts: list[Vote] = []
    for vote in votes:
        if vote.aspect == VERDICT and vote.value is None:
            verdicts = [earlier for earlier in verdicts if earlier.user != vote.user]
        elif vote.aspect == SENT_BACK:
            verdicts = [earlier for earlier in verdicts if vote.value["of"] not in (None, earlier.user)]
        elif vote.aspect == VERDICT:
            verdicts.append(vote)
    return verdicts


def may_overrule(outcome: dict[str, Any], *, user_id: int | None, authority: int) -> bool:
    """Tell whether a new verdict from this source would become the standing one."""
    standing = outcome.get(VERDICT)
    if standing is None:
        return True
    if authority == standing["authority"] == Authority.ASSESSOR:
        return bool(standing["by"] == user_id)
    return bool(authority >= standing["authority"])
