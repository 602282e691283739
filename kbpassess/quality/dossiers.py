"""All that an admin is shown about one item: why it is a case, every verdict, and its whole history."""

from collections.abc import Callable, Iterator
from datetime import datetime
from functools import partial
from typing import NamedTuple

from django.shortcuts import get_object_or_404

from kbpassess.assessment import descriptions as responses
from kbpassess.bases.opening import open_base
from kbpassess.desk.history import list_events
from kbpassess.evaluations.models import Evaluation, Membership
from kbpassess.links.models import LinkProposal
from kbpassess.pool.models import Response
from kbpassess.quality.cases import RULINGS, Case, Reason, find_case, gives_chances, select_items
from kbpassess.quality.listing import name_verdict
from kbpassess.quality.rulings import sign_case
from kbpassess.ranking.models import Proposal
from kbpassess.review import descriptions as mentions
from kbpassess.review.cards import MOST_OPTIONS, Card
from kbpassess.review.entries import Option, make_option
from kbpassess.work.blinds import lift_veil
from kbpassess.work.decisions import select_standing
from kbpassess.work.models import Action, Authority, Decision, Task
from kbpassess.work.outcomes import FLAG, VERDICT, Vote, resolve
from linking.records import NIL


class Said(NamedTuple):
    """One person's verdict. `label` is a code or a link, `name` is that in words, and `detail` its marks or type."""

    by: str
    at: datetime
    label: str
    name: str
    detail: str
    is_ruling: bool
    stands: bool


class Entry(NamedTuple):
    by: str
    at: datetime
    text: str
    is_ruling: bool
    undone_at: datetime | None


class Peer(NamedTuple):
    item: int
    filler: str
    verdict: str
    eclass: int


class Forecast(NamedTuple):
    """What the model expected before anyone judged: for a response, the chance that it is correct."""

    text: str
    chance: float


class Dossier(NamedTuple):
    item: int
    reasons: list[Reason]
    signature: str
    flag: str
    verdicts: list[Said]
    forecast: Forecast | None
    peers: list[Peer]
    history: list[Entry]


def open_item(member: Membership, pk: int) -> tuple[Task, Case]:
    task = get_object_or_404(select_items(member.evaluation), pk=pk)
    lift_veil(member, pk)
    return task, find_case(member.evaluation, task)


def compile_dossier(evaluation: Evaluation, task: Task, case: Case) -> Dossier:
    describe: Callable[[Decision], str] = responses.describe_decision
    if evaluation.is_linking:
        describe = partial(mentions.describe_decision, open_base(evaluation))
    history = [
        Entry(_name_author(a), a.created_at, text, a.kind in RULINGS, a.undone_by.created_at if is_undone else None)
        for a, text, is_undone in list_events(task, describe)
    ]
    return Dossier(
        item=task.pk,
        reasons=case.reasons,
        signature=sign_case(task, case),
        flag=task.outcome.get(FLAG, ""),
        verdicts=_list_said(evaluation, task),
        forecast=_find_forecast(evaluation, task),
        peers=_list_peers(case),
        history=history,
    )


def list_options(card: Card, verdicts: list[Said], sought: str) -> list[Option]:
    """Return the entries that match a search; or else those that people chose, then the linker's."""
    if card.base is None:
        return []
    if sought:
        return [make_option(card.base, entry, card.mention) for entry in card.base.search(sought, MOST_OPTIONS)]
    entries = (card.base.get(said.label) for said in verdicts if said.label != NIL)
    chosen = [make_option(card.base, entry, card.mention) for entry in entries if entry]
    return list({option.id: option for option in [*chosen, *card.options]}.values())


def _list_said(evaluation: Evaluation, task: Task) -> list[Said]:
    """Return each person's latest verdict that still counts, with their ruling apart from it."""
    standing = task.outcome.get(VERDICT, {})
    decisions = list(select_standing().filter(task=task).select_related("action__user").order_by("pk"))
    latest = {(d.action.user_id, d.action.authority, d.action.kind in RULINGS): d for d in _keep_counted(decisions)}
    said = sorted(latest.values(), key=lambda decision: decision.pk)
    source = (standing.get("by"), standing.get("authority"))
    holder = max((d.pk for d in said if (d.action.user_id, d.action.authority) == source), default=None)
    return [_describe_verdict(evaluation, decision, stands=decision.pk == holder) for decision in said]


def _describe_verdict(evaluation: Evaluation, decision: Decision, *, stands: bool) -> Said:
    action, value = decision.action, decision.value or {}
    marks = ", ".join(f"{name} {code}" for name, code in value.get("marks", {}).items())
    words = name_verdict(evaluation, value["label"]), value.get("type", marks)
    return Said(_name_author(action), action.created_at, value["label"], *words, action.kind in RULINGS, stands)


def _keep_counted(decisions: list[Decision]) -> Iterator[Decision]:
    """Yield the verdicts that were not later withdrawn or sent back: those that would stand if they had no rival."""
    votes = [Vote(d.aspect, d.value, d.action.user_id, d.action.authority) for d in decisions]
    is_verdict = [vote.aspect == VERDICT and vote.value is not None for vote in votes]
    for at, decision in enumerate(decisions):
        later = (vote for vote, is_rival in zip(votes[at:], is_verdict[at:], strict=True) if not is_rival)
        if is_verdict[at] and VERDICT in resolve([votes[at], *later]):
            yield decision


def _name_author(action: Action) -> str:
    return action.user.username if action.user and action.authority != Authority.IMPORT else "imported key"


def _find_forecast(evaluation: Evaluation, task: Task) -> Forecast | None:
    if evaluation.is_linking:
        gist = LinkProposal.objects.filter(pk=task.pk).values_list("forecast", flat=True).first()
        return Forecast(name_verdict(evaluation, gist[0]), gist[2]) if gist else None
    chance = Proposal.objects.filter(task=task).values_list("forecast", flat=True).first()
    return Forecast("Correct", chance) if chance is not None and gives_chances(evaluation) else None


def _list_peers(case: Case) -> list[Peer]:
    """Return one response for each way in which those of an inconsistency are spelt, judged and placed."""
    ids = {peer for finding in case.findings if len(finding.peers) > 1 for peer in finding.peers}
    peers = Response.objects.filter(pk__in=ids).order_by("-pk")
    distinct = {(r.eclass, r.folded, r.verdict): Peer(r.pk, r.filler, r.verdict, r.eclass) for r in peers}
    return [distinct[way] for way in sorted(distinct)]
