"""Cold Start's second hop. A hop-1 response hangs under a hop-0 one, and waits until that is correct or inexact."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import cast

from django.db.models import Exists, OuterRef, Q, QuerySet

from kbpassess.evaluations.material import load_names
from kbpassess.evaluations.models import Evaluation
from kbpassess.pool.models import Response, Run, RunLine
from kbpassess.work.bulk import batch, update_rows
from kbpassess.work.models import Task
from kbpassess.work.outcomes import DISPUTED
from validation.hops import derive_query
from validation.records import Query, Verdict

_GIVEN = Q(Exists(RunLine.objects.filter(response=OuterRef("pk"), run__state=Run.State.CURRENT)))
_ASKED = Q(Exists(Task.objects.filter(pk=OuterRef("group"), active=True)))
_STRENGTHS = (Verdict.CORRECT, Verdict.INEXACT, "", Verdict.WRONG)


def activate(evaluation: Evaluation, tasks: QuerySet[Task]) -> None:
    """Of these responses, queue those that a current run gives, that are asked for and that need not wait."""
    wanted = _GIVEN & _ASKED
    if evaluation.layout.is_cold_start:
        wanted &= ~Q(Exists(Response.objects.filter(Response.HELD_BACK, pk=OuterRef("pk"))))
    tasks.filter(~wanted, active=True).update(active=False)
    tasks.filter(wanted, active=False).update(active=True)


def follow_parents(evaluation: Evaluation, changed: Collection[int]) -> None:
    """Open or hold back the hop-1 responses among and under these tasks. Their own verdicts are never touched."""
    for some in batch(changed, 400):
        named = Response.objects.filter(pk__in=some).values_list("hop_query", "leads_to")
        if queries := {asked or opened for asked, opened in named} - {""}:
            children = Response.objects.filter(hop_query__in=queries)
            for ids in batch(link_parents(evaluation, children)):
                activate(evaluation, Task.objects.filter(pk__in=ids))


def link_parents(evaluation: Evaluation, children: QuerySet[Response]) -> list[int]:
    """Hang each of these under the best judged citation of the filler that it is about; return their ids."""
    # The evaluation is tested here, so that the database starts from the index of the hop-1 ids.
    columns = ("evaluation", "pk", "hop_query", "parent")
    rows = [row for owner, *row in children.values_list(*columns) if owner == evaluation.pk]
    parents: dict[str, int] = {}
    for queries in batch({query for _, query, _ in rows}):
        found = (r for r in Response.objects.filter(leads_to__in=queries) if r.evaluation_id == evaluation.pk)
        parents |= {parent.leads_to: parent.pk for parent in sorted(found, key=_rank_parent, reverse=True)}
    update_rows(
        Response, ["parent"], [(parents.get(query), pk) for pk, query, old in rows if parents.get(query) != old]
    )
    return [pk for pk, _, _ in rows]


def select_held_back(evaluation: Evaluation) -> QuerySet[Response]:
    """Return the responses that would be in the queue but for their parents."""
    return Response.objects.filter(Response.HELD_BACK, _GIVEN, _ASKED, evaluation=evaluation)


def find_entity(root: Query, response: Response) -> Query:
    """Return the query that a response answers: that of its kit, or at hop 1 the one about its parent's filler."""
    if not response.hop_query:
        return root
    if response.parent is None:
        return Query(response.hop_query, response.hop_query, "")
    # Runs may come before their queries, so the slots are taken from the kits.
    asking = replace(root, slots=(response.parent.kit.slot, response.kit.slot))
    return cast(Query, derive_query(asking, response.parent.to_record()))


def name_responses(evaluation: Evaluation, responses: Iterable[Response]) -> dict[int, tuple[str, str]]:
    """Return the entity's name and the slot's label for each response on a page. At hop 1 the name has both steps."""
    listed = list(responses)
    names = load_names(evaluation, (response.kit.pair for response in listed))
    parents = Response.objects.in_bulk({response.parent_id for response in listed} - {None})
    return {
        response.pk: (f"{entity} → {parents[response.parent_id].filler}" if response.parent_id else entity, slot)
        for response in listed
        for entity, slot in [names[response.kit.pair]]
    }


def _rank_parent(parent: Response) -> tuple[bool, bool, int, int]:
    """One that is in dispute is left out of the key, and would take its children with it."""
    return not parent.eclass, DISPUTED in parent.outcome, _STRENGTHS.index(parent.verdict), parent.pk
