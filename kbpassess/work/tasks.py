"""Adds tasks of any kind, each once. Callers hold the evaluation's lock."""

from collections.abc import Mapping, Sequence

from django.db.models import Max

from kbpassess.evaluations.models import Evaluation
from kbpassess.work.bulk import Row, batch, bind_list, insert_rows
from kbpassess.work.models import Task


def add_tasks(
    evaluation: Evaluation, model: type[Task], columns: Sequence[str], rows: Mapping[str, Row]
) -> dict[str, int]:
    """Add the tasks, given by key, that are not there yet; return the ids of all. `columns` are the model's own."""
    ids, new = add_bare_tasks(evaluation, model.KIND, [], dict.fromkeys(rows, ()))
    insert_rows(model, ["task_ptr", *columns], ((ids[key], *rows[key]) for key in new))
    return ids


def add_bare_tasks(
    evaluation: Evaluation, kind: str, columns: Sequence[str], rows: Mapping[str, Row]
) -> tuple[dict[str, int], list[str]]:
    """Write only `Task`'s columns. Return each key's id, and the new keys, whose kind's rows the caller must add."""
    tasks = evaluation.tasks.filter(kind=kind).values_list("key", "pk")
    ids = {key: pk for some in batch(rows) for key, pk in tasks.filter(key__in=bind_list(some))}
    if new := [key for key in rows if key not in ids]:
        last = Task.objects.aggregate(last=Max("pk", default=0))["last"]
        insert_rows(Task, ["evaluation", "kind", "key", *columns], ((evaluation.pk, kind, k, *rows[k]) for k in new))
        # Ids only grow, so these are the new rows. Other evaluations' are set aside here, to keep the query on the ids.
        added = Task.objects.filter(pk__gt=last).values_list("evaluation", "key", "pk")
        ids |= {key: pk for owner, key, pk in added if owner == evaluation.pk}
    return ids, new
