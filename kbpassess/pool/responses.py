"""Storing and selecting responses. They are keyed by content, so a judgment outlives the run that brought it."""

from collections.abc import Callable, Sequence

from django.db.models import Q, QuerySet

from kbpassess.evaluations.material import load_asked_pairs, load_queries, load_slots
from kbpassess.evaluations.models import Evaluation
from kbpassess.pool.hops import activate, link_parents
from kbpassess.pool.models import Kit, Response, Run, RunLine
from kbpassess.work.bulk import analyse_tables, insert_rows, take_turns, update_rows
from kbpassess.work.models import Task, fingerprint
from kbpassess.work.tasks import add_bare_tasks, add_tasks
from linking.names import fold
from validation import records
from validation.hops import count_hops, find_root, map_to_roots, name_child
from validation.layouts import Layout

KitName = tuple[str, str, int]
"""A kit's query, slot and hop."""

_ANALYSED_TURNS = (3, 12, 48, 192)
"""While PostgreSQL takes an evaluation for small, it reads all its tasks to find a few keys, in every turn."""


def select_pool(evaluation: Evaluation) -> QuerySet[Response]:
    return Response.objects.filter(Response.IN_POOL, evaluation=evaluation)


def match_search(evaluation: Evaluation, text: str) -> Q:
    """Return a filter for responses whose filler, entity, query id or document matches what was typed."""
    wanted = fold(text)
    queries = [key for key, name in evaluation.queries.values_list("key", "name") if wanted in fold(f"{key} {name}")]
    return Q(folded__contains=wanted) | Q(kit__query__in=queries) | Q(docid=text.strip())


def store_responses(
    evaluation: Evaluation,
    layout: Layout,
    responses: Sequence[records.Response],
    progress: Callable[[float], None] = lambda share: None,
) -> list[int]:
    """Return each response's id, adding those that are new. They stay out of the pool until `refresh_pool`."""
    kits: dict[records.Pair, int] = {}
    ids: list[int] = []
    for turn, some in enumerate(take_turns(responses)):
        progress(len(ids) / len(responses))
        if turn in _ANALYSED_TURNS:
            analyse_tables(Task)
        keys = [fingerprint(*layout.identify(response)) for response in some]
        by_key = dict(zip(keys, some, strict=True))
        names = {pair: name_kit(layout, pair) for pair in (response.pair for response in some) if pair not in kits}
        with evaluation.lock():
            stored = _store_kits(evaluation, list(names.values()))
            kits |= {pair: stored[name] for pair, name in names.items()}
            groups = {key: (kits[response.pair],) for key, response in by_key.items()}
            found, new = add_bare_tasks(evaluation, Response.KIND, ["group"], groups)
            rows = ((found[k], *groups[k], fold(r.filler), *_link(layout, r), *r[2:]) for k in new for r in [by_key[k]])
            insert_rows(Response, ["task_ptr", "kit", "folded", "hop_query", "leads_to", *Response.CITATION], rows)
        ids += [found[key] for key in keys]
    return ids


def name_kit(layout: Layout, pair: records.Pair) -> KitName:
    query, slot = pair
    return (find_root(query), slot, count_hops(query)) if layout.is_cold_start else (query, slot, 0)


def refresh_pool(evaluation: Evaluation, *, only: QuerySet[Run] | None) -> None:
    """Put in the queue exactly the responses that a current run gives to a pair that is asked."""
    asked, slots = set(load_asked_pairs(evaluation)), load_slots(evaluation)
    is_open = not asked and not evaluation.queries.exists()  # Runs may come before anything says what is asked.
    wanted = {(*pair, 0) for pair in asked}
    # Chosen by id, so that SQLite visits the rows in the order of its pages, not in that of their fingerprints.
    kits = Kit.objects.filter(pk__in=evaluation.tasks.filter(kind=Kit.KIND).values("pk"))
    responses = Task.objects.filter(pk__in=evaluation.tasks.filter(kind=Response.KIND).values("pk"))
    if evaluation.layout.is_cold_start:  # One run's response can be the parent of another's, so all are looked at.
        children = Response.objects.filter(evaluation=evaluation).exclude(hop_query="")
        link_parents(evaluation, children)
        followed = map_to_roots(asked, load_queries(evaluation), children.values_list("hop_query", "kit__slot"))
        wanted = {name_kit(evaluation.layout, pair) for pair in followed}
    elif only is not None:
        responses = Task.objects.filter(pk__in=RunLine.objects.filter(run__in=only).values("response"))
        kits = Kit.objects.filter(pk__in=responses.values("group"))
    changed = [
        (not active, pk)
        for pk, query, slot, hop, active in kits.values_list("pk", "query", "slot", "hop", "active")
        if active != (slot in slots and (is_open or (query, slot, hop) in wanted))
    ]
    update_rows(Task, ["active"], changed)
    activate(evaluation, responses.filter(kind=Response.KIND))  # Or PostgreSQL first seeks the runs of every kit.


def _link(layout: Layout, response: records.Response) -> tuple[str, str]:
    """Return its `hop_query` and `leads_to`."""
    if not layout.is_cold_start:
        return "", ""
    return (response.query, "") if count_hops(response.query) else ("", name_child(response))


def _store_kits(evaluation: Evaluation, names: Sequence[KitName]) -> dict[KitName, int]:
    by_key = {fingerprint(query, slot, *["hop"] * hop): (query, slot, hop) for query, slot, hop in names}
    ids = add_tasks(evaluation, Kit, ["query", "slot", "hop"], by_key)
    return {name: ids[key] for key, name in by_key.items()}
