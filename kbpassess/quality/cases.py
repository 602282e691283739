"""The cases that await an admin. None is stored: each is read off the decisions, so it closes when its cause goes."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet
from django.db.models.fields.json import KT, KeyTextTransform

from kbpassess.evaluations.models import Evaluation
from kbpassess.links.mentions import select_tasks
from kbpassess.links.models import LinkProposal
from kbpassess.pool.models import CLASS, Response
from kbpassess.ranking.models import Proposal
from kbpassess.work.bulk import batch
from kbpassess.work.decisions import select_standing
from kbpassess.work.models import Authority, Task, fingerprint
from kbpassess.work.outcomes import DISPUTED, FLAG, VERDICT
from validation.records import RIGHT, Verdict

RULINGS = ("rule", "uphold")
"""The kinds of action that settle a case with a verdict."""

UPHELD = "upheld"
"""The field of a ruling's verdict that holds the signatures of the inconsistencies which it lets stand."""

SURE = 0.95
"""How sure of something else the model must have been for a verdict to be doubted."""


class Reason(StrEnum):
    """Why an item is a case, the most pressing first."""

    DISAGREEMENT = "disagreement"
    FLAG = "flag"
    NO_CLASS = "no-class"
    MIXED_CLASS = "mixed-class"
    TWO_CLASSES = "two-classes"
    DOUBT = "doubt"

    @property
    def label(self) -> str:
        return _LABELS[self]


_LABELS = {
    Reason.DISAGREEMENT: "Assessors differ",
    Reason.FLAG: "Flagged",
    Reason.NO_CLASS: "Correct, but in no class",
    Reason.MIXED_CLASS: "Class mixes correct and already known",
    Reason.TWO_CLASSES: "One filler in two classes",
    Reason.DOUBT: "The model doubts it",
}
_RANKS = {reason: rank for rank, reason in enumerate(Reason)}


class Finding(NamedTuple):
    """An inconsistency is filed under one of its `peers`, and its `signature` changes whenever it does."""

    item: int
    reason: Reason
    peers: tuple[int, ...] = ()
    signature: str = ""


@dataclass(frozen=True)
class Case:
    item: int
    findings: list[Finding]

    @property
    def reasons(self) -> list[Reason]:
        return [finding.reason for finding in self.findings]

    @property
    def place(self) -> tuple[int, int]:
        return min((_RANKS[reason] for reason in self.reasons), default=0), self.item

    def list_peers(self, reason: Reason) -> list[int]:
        return [peer for finding in self.findings if finding.reason == reason for peer in finding.peers]


class Ruled(NamedTuple):
    by: int
    verdict: dict[str, Any]


class _Placed(NamedTuple):
    pk: int
    kit: int
    folded: str
    verdict: str
    eclass: str | int | None
    parent_class: str | int | None


def count_open(evaluation: Evaluation) -> int:
    return len(list_cases(evaluation))


def count_disputed(evaluation: Evaluation) -> int:
    return select_items(evaluation).filter(verdict__gt="", outcome__has_key=DISPUTED).count()


def list_cases(evaluation: Evaluation, *, near: Task | None = None) -> list[Case]:
    """Return the open cases in the order of the queue; with `near`, only those of that item and its group."""
    tasks = select_items(evaluation)
    if near:
        tasks = tasks.filter(group=near.group_id) if near.group_id else tasks.filter(pk=near.pk)
    rulings = load_rulings(evaluation)
    findings = [*_find_raised(tasks), *_find_doubted(evaluation, near, rulings)]
    if not evaluation.is_linking:
        upheld = {signature for ruling in rulings.values() for signature in ruling.verdict.get(UPHELD, ())}
        findings += (finding for finding in _find_inconsistent(tasks) if finding.signature not in upheld)
    by_item = defaultdict(list)
    for finding in sorted(findings, key=lambda finding: _RANKS[finding.reason]):
        by_item[finding.item].append(finding)
    return sorted((Case(*pair) for pair in by_item.items()), key=lambda case: case.place)


def find_case(evaluation: Evaluation, task: Task) -> Case:
    """An item with nothing open gives a case with no findings."""
    return next((case for case in list_cases(evaluation, near=task) if case.item == task.pk), Case(task.pk, []))


def select_items(evaluation: Evaluation) -> QuerySet[Task]:
    """Return the responses or mentions that enter the key once they are judged."""
    if evaluation.is_linking:
        return select_tasks(evaluation)
    return evaluation.tasks.filter(Response.IN_POOL, kind=Response.KIND)


def load_rulings(evaluation: Evaluation) -> dict[int, Ruled]:
    """Return the latest ruling on each item, if it is still what stands."""
    decisions = select_standing().filter(action__evaluation=evaluation, action__kind__in=RULINGS, aspect=VERDICT)
    # Asked to sort by id, SQLite would read every decision in that order.
    rows = sorted(decisions.values_list("pk", "task", "action__user", "value", "task__verdict"))
    return {task: Ruled(by, value) for _, task, by, value, standing in rows if value and value["label"] == standing}


def gives_chances(evaluation: Evaluation) -> bool:
    ranking = evaluation.rankings.only("evaluation", "strategy").order_by("version").last()
    return ranking is not None and ranking.gives_chances


def _find_raised(tasks: QuerySet[Task]) -> Iterator[Finding]:
    for pk, outcome in tasks.filter(outcome__has_any_keys=[DISPUTED, FLAG]).values_list("pk", "outcome"):
        if DISPUTED in outcome:
            yield Finding(pk, Reason.DISAGREEMENT)
        if FLAG in outcome:
            yield Finding(pk, Reason.FLAG)


def _find_doubted(evaluation: Evaluation, near: Task | None, ruled: Collection[int]) -> Iterator[Finding]:
    """Only people's verdicts are doubted: an imported key has been through checks of its own."""
    for pk, outcome in (_list_doubted_links if evaluation.is_linking else _list_doubted_responses)(evaluation, near):
        if pk not in ruled and outcome[VERDICT]["authority"] != Authority.IMPORT:
            yield Finding(pk, Reason.DOUBT)


def _list_doubted_responses(evaluation: Evaluation, near: Task | None) -> list[tuple[int, dict[str, Any]]]:
    if not gives_chances(evaluation):
        return []
    accepted = Q(task__verdict__in=RIGHT, forecast__lte=1 - SURE)
    rejected = Q(task__verdict=Verdict.WRONG, forecast__gte=SURE)
    proposals = Proposal.objects.filter(accepted | rejected, task__evaluation=evaluation, task__kind=Response.KIND)
    return list((proposals.filter(task=near) if near else proposals).values_list("task", "task__outcome"))


def _list_doubted_links(evaluation: Evaluation, near: Task | None) -> list[tuple[int, dict[str, Any]]]:
    decided = LinkProposal.objects.filter(mention__evaluation=evaluation, mention__active=True, mention__verdict__gt="")
    sure = (decided.filter(pk=near.pk) if near else decided).filter(forecast__2__gte=SURE)
    rows = sure.values_list("pk", KT("forecast__0"), "mention__verdict")
    # SQLite reads an id that is all digits out of JSON as a number, so the two are compared here.
    others = {pk for pk, link, verdict in rows if str(link) != verdict}
    return [pair for some in batch(others) for pair in Task.objects.filter(pk__in=some).values_list("pk", "outcome")]


def _find_inconsistent(tasks: QuerySet[Task]) -> Iterator[Finding]:
    is_placed = Q(response__hop_query="") | Q(response__parent__outcome__has_key=CLASS)
    right = tasks.filter(is_placed, verdict__in=RIGHT).order_by()
    classes = KT(f"outcome__{CLASS}"), KeyTextTransform(CLASS, "response__parent__outcome")
    rows = right.values_list("pk", "group", "response__folded", "verdict", *classes)
    by_class, by_filler = defaultdict(list), defaultdict(list)
    for row in map(_Placed._make, sorted(rows)):
        if row.eclass and int(row.eclass):
            by_class[row.kit, row.eclass].append(row)
            by_filler[row.kit, row.parent_class, row.folded].append(row)
        else:
            yield _sign(row, Reason.NO_CLASS, [row])
    for members in by_class.values():
        if any(row.verdict != members[0].verdict for row in members):
            yield _sign(next(row for row in members if row.verdict == Verdict.REDUNDANT), Reason.MIXED_CLASS, members)
    for citations in by_filler.values():
        if stray := next((row for row in citations if row.eclass != citations[0].eclass), None):
            yield _sign(stray, Reason.TWO_CLASSES, citations)


def _sign(anchor: _Placed, reason: Reason, peers: list[_Placed]) -> Finding:
    """Another citation of a filler, judged and placed like the rest, changes nothing."""
    state = sorted({f"{row.eclass} {row.verdict} {row.folded}" for row in peers})
    return Finding(anchor.pk, reason, tuple(row.pk for row in peers), fingerprint(reason, str(anchor.kit), *state))
