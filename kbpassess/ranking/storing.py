"""Writes a version of the validator, and its order."""

from collections.abc import Sequence
from itertools import chain, islice
from typing import NamedTuple

from django.db import connection, transaction
from django.db.models import QuerySet

from kbpassess.compiled import compiled
from kbpassess.evaluations.models import Evaluation
from kbpassess.jobs.runner import Progress
from kbpassess.ranking.consulting import Consultation
from kbpassess.ranking.diagnostics import estimate_quality, measure_calibration
from kbpassess.ranking.models import Proposal, Ranking
from kbpassess.work.bulk import TURN_ROWS, analyse_tables, insert_rows, take_turns, update_rows
from kbpassess.work.models import Decision, Task

KEPT_VERSIONS = 10
"""Of each sort: those for the whole pool, and those for the head of the queue."""

KEPT_FEATURES = 16

_FIELDS = ["task", "confidence", "reason", "subject", "priority", "version"]


class Entry(NamedTuple):
    """A task in an order. `is_judged` says that the model knew its verdict."""

    task: int
    confidence: float
    reason: str
    subject: str
    priority: float | None
    is_judged: bool


def add_version(evaluation: Evaluation, consultation: Consultation, *, strategy: str, whole: bool) -> Ranking:
    opinion, judgments = consultation.ranking, consultation.judgments
    ranking = Ranking(
        evaluation=evaluation,
        strategy=strategy,
        method=opinion.method,
        judged=len(judgments.sequence),
        is_whole=whole,
        has_seen_pool=consultation.has_seen_pool,
        features=[(name, float(weight)) for name, weight in islice(opinion.weigh_features().items(), KEPT_FEATURES)],
        calibration=measure_calibration(evaluation),
        quality=estimate_quality(consultation.pool, judgments, opinion.confidence),
    )
    with evaluation.lock():
        versions = evaluation.rankings.order_by("-version").values_list("version", flat=True)
        ranking.version = (versions.first() or 0) + 1
        ranking.save()
        evaluation.rankings.filter(version__in=list(versions.filter(is_whole=whole)[KEPT_VERSIONS:])).delete()
    return ranking


def store_order(ranking: Ranking, entries: Sequence[Entry], progress: Progress) -> None:
    """Put an order in front of all earlier ones, which remain behind it to serve if the worker stops."""
    front = -(ranking.version << 32)
    # The head goes first. The rest goes by id, or every turn would rewrite pages from all over the tables.
    places = range(len(entries))
    rest = sorted(places[TURN_ROWS:], key=lambda place: entries[place].task)
    for turn, some in enumerate(take_turns(chain(places[:TURN_ROWS], rest))):
        progress(turn * TURN_ROWS / len(entries), "Storing the order")
        chunk = {front + place: entries[place] for place in some}
        # A turn is long on PostgreSQL, so it leaves the evaluation's lock to verdicts. It never waits for a row, and
        # therefore cannot deadlock with them.
        with transaction.atomic():
            busy = _find_busy({entry.task for entry in chunk.values()})
            _write(ranking, {position: entry for position, entry in chunk.items() if entry.task not in busy})
        if busy:
            with ranking.evaluation.lock():
                _write(ranking, {position: entry for position, entry in chunk.items() if entry.task in busy})
    if len(entries) > TURN_ROWS:
        analyse_tables(Task, Proposal, Decision)


def _find_busy(tasks: set[int]) -> set[int]:
    """Lock the tasks' rows until the transaction ends, and return those that someone else is writing."""
    if not connection.features.has_select_for_update:
        return set()
    return tasks.difference(_lock_free(list(tasks)))


@compiled
def _lock_free(tasks: list[int]) -> QuerySet[Task, int]:
    return (
        Task.objects.select_for_update(no_key=True, skip_locked=True).filter(pk__in=tasks).values_list("pk", flat=True)
    )


def _write(ranking: Ranking, placed: dict[int, Entry]) -> None:
    judged = [(*entry[:-1], ranking.version) for entry in placed.values() if entry.is_judged]
    waiting = [(*entry[:-1], ranking.version, entry.confidence) for entry in placed.values() if not entry.is_judged]
    update_rows(Task, ["position"], ((position, entry.task) for position, entry in placed.items()))
    insert_rows(Proposal, [*_FIELDS, "forecast"], waiting, replace=True)
    insert_rows(Proposal, _FIELDS, judged, replace=True)  # Hindsight must not touch their forecasts.
