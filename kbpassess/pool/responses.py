"""Storing and selecting responses. They are keyed by content, so a judgment outlives the run that brought it."""

from collections.abc import Mapping, Sequence

from django.db.models import Exists, OuterRef, Q, QuerySet

from kbpassess.evaluations.material import load_asked_pairs, load_slots
from kbpassess.evaluations.models import Evaluation
from kbpassess.pool.models import Kit, Response, Run, RunLine
from kbpassess.work.bulk import batch, insert_rows, update_rows
from kbpassess.work.models import Task, fingerprint
from linking.names import fold
from validation import records
from validation.layouts import Layout


def select_pool(evaluation: Evaluation) -> QuerySet[Response]:
    return Response.objects.filter(Response.IN_POOL, evaluation=evaluation)


def match_search(evaluation: Evaluation, text: str) -> Q:
    """Return a filter for responses whose filler, entity, query id or document matches what was typed."""
    wanted = fold(text)
    queries = [key for key, name in evaluation.queries.values_list("key", "name") if wanted in fold(f"{key} {name}")]
    return Q(folded__contains=wanted) | Q(kit__query__in=queries) | Q(docid=text.strip())


def store_responses(evaluation: Evaluation, layout: Layout, responses: Sequence[records.Response]) -> list[int]:
    """Return each response's id, adding those that are new. They stay out of the pool until `refresh_pool`."""
    keys = [fingerprint(*layout.identify(response)) for response in responses]
    by_key = dict(zip(keys, responses, strict=True))
    with evaluation.lock():
        kits = _store_kits(evaluation, list(dict.fromkeys(response.pair for response in responses)))
        ids, new = _store_tasks(evaluation, Response.KIND, {key: kits[r.pair] for key, r in by_key.items()})
        rows = ((ids[key], kits[r.pair], fold(r.filler), *r[2:]) for key in new for r in [by_key[key]])
        insert_rows(Response, ["task_ptr", "kit", "folded", *Response.CITATION], rows)
    return [ids[key] for key in keys]


def refresh_pool(evaluation: Evaluation) -> None:
    """Put in the queue exactly the responses that a current run gives to a pair that is asked."""
    asked, slots = set(load_asked_pairs(evaluation)), load_slots(evaluation)
    is_open = not asked and not evaluation.queries.exists()  # Runs may come before anything says what is asked.
    kits = Kit.objects.filter(evaluation=evaluation).values_list("pk", "query", "slot", "active")
    changed = [
        (not active, pk)
        for pk, query, slot, active in kits
        if active != (slot in slots and (is_open or (query, slot) in asked))
    ]
    update_rows(Task, ["active"], changed)

    given = Exists(RunLine.objects.filter(response=OuterRef("pk"), run__state=Run.State.CURRENT))
    wanted = Q(given) & Q(Exists(Task.objects.filter(pk=OuterRef("group"), active=True)))
    tasks = evaluation.tasks.filter(kind=Response.KIND)
    tasks.filter(~wanted, active=True).update(active=False)
    tasks.filter(wanted, active=False).update(active=True)


def _store_kits(evaluation: Evaluation, pairs: Sequence[records.Pair]) -> dict[records.Pair, int]:
    by_key = {fingerprint(*pair): pair for pair in pairs}
    ids, new = _store_tasks(evaluation, Kit.KIND, dict.fromkeys(by_key))
    insert_rows(Kit, ["task_ptr", "query", "slot"], ((ids[key], *by_key[key]) for key in new))
    return {pair: ids[key] for key, pair in by_key.items()}


def _store_tasks(
    evaluation: Evaluation, kind: str, groups: Mapping[str, int | None]
) -> tuple[dict[str, int], list[str]]:
    """Return the id of each key's task, and the keys that had none before."""

    def find(keys: Sequence[str]) -> dict[str, int]:
        tasks = evaluation.tasks.filter(kind=kind)
        return {key: pk for some in batch(keys) for key, pk in tasks.filter(key__in=some).values_list("key", "pk")}

    ids = find(list(groups))
    new = [key for key in groups if key not in ids]
    insert_rows(Task, ["evaluation", "kind", "key", "group"], ((evaluation.pk, kind, key, groups[key]) for key in new))
    return ids | find(new), new
