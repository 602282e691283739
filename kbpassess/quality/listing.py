"""The queue of cases as an admin filters and reads it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, QuerySet

from kbpassess.bases.opening import name_link, open_base
from kbpassess.evaluations.models import Evaluation
from kbpassess.links.mentions import select_mentions
from kbpassess.pool.hops import name_responses
from kbpassess.pool.models import VERDICT_LABELS, Response
from kbpassess.pool.responses import match_search, select_pool
from kbpassess.quality.cases import Case, Reason, list_cases
from kbpassess.work.bulk import batch
from kbpassess.work.decisions import select_standing
from kbpassess.work.outcomes import FLAG, VERDICT
from linking.names import fold
from validation.records import Verdict


class CaseRow(NamedTuple):
    """`name` is the filler or the mention. `about` is its entity and slot, or its document."""

    item: int
    name: str
    about: str
    reasons: list[Reason]
    verdict: str
    flag: str


@dataclass(frozen=True)
class CaseRows:
    """Cases for a paginator, which describes only those of its page."""

    evaluation: Evaluation
    cases: list[Case]

    def __len__(self) -> int:
        return len(self.cases)

    def __getitem__(self, page: slice) -> list[CaseRow]:
        return _describe_cases(self.evaluation, self.cases[page])


def filter_cases(evaluation: Evaluation, filters: Mapping[str, Any]) -> list[Case]:
    """Filter by `reason`, by `q` (words), by `slot`, and by a `person` who gave a verdict."""
    cases = [case for case in list_cases(evaluation) if filters.get("reason") in (None, *case.reasons)]
    if not filters.keys() & {"q", "slot", "person"}:
        return cases
    items = _select_matches(evaluation, filters).values_list("pk", flat=True)
    if "person" in filters:
        theirs = select_standing().filter(aspect=VERDICT, action__user__username=filters["person"])
        items = items.filter(Exists(theirs.filter(task=OuterRef("pk"))))
    kept = {pk for some in batch(case.item for case in cases) for pk in items.filter(pk__in=some)}
    return [case for case in cases if case.item in kept]


def find_next_case(evaluation: Evaluation, filters: Mapping[str, Any], after: Case) -> Case | None:
    """Return the case that follows in the filtered queue, going round to those that were passed over."""
    others = [case for case in filter_cases(evaluation, filters) if case.item != after.item]
    return min(others, key=lambda case: (case.place < after.place, case.place), default=None)


def _describe_cases(evaluation: Evaluation, cases: Sequence[Case]) -> list[CaseRow]:
    ids = [case.item for case in cases]
    if evaluation.is_linking:
        found: dict[int, Any] = select_mentions(evaluation).in_bulk(ids)
        words = {pk: (mention.name, mention.docid) for pk, mention in found.items()}
    else:
        found = Response.objects.select_related("kit").in_bulk(ids)
        names = name_responses(evaluation, found.values())
        words = {pk: (response.filler, " · ".join(names[pk])) for pk, response in found.items()}
    return [
        CaseRow(case.item, *words[case.item], case.reasons, task.verdict, task.outcome.get(FLAG, ""))
        for case in cases
        if (task := found.get(case.item))
    ]


def name_verdict(evaluation: Evaluation, label: str) -> str:
    if not label:
        return "Undecided" if evaluation.is_linking else "Unjudged"
    return name_link(open_base(evaluation), label) if evaluation.is_linking else VERDICT_LABELS[Verdict(label)]


def _select_matches(evaluation: Evaluation, filters: Mapping[str, Any]) -> QuerySet[Any]:
    if evaluation.is_linking:
        return select_mentions(evaluation).filter(folded__contains=fold(filters.get("q", "")))
    responses = select_pool(evaluation)
    if "q" in filters:
        responses = responses.filter(match_search(evaluation, filters["q"]))
    return responses.filter(kit__slot=filters["slot"]) if "slot" in filters else responses
