"""Writes a version of the validator, and its order."""

from collections.abc import Sequence
from itertools import chain, islice
from typing import NamedTuple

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
        chunk = [(place, entries[place]) for place in some]
        judged = [(*entry[:-1], ranking.version) for _, entry in chunk if entry.is_judged]
        waiting = [(*entry[:-1], ranking.version, entry.confidence) for _, entry in chunk if not entry.is_judged]
        with ranking.evaluation.lock():
            update_rows(Task, ["position"], ((front + place, entry.task) for place, entry in chunk))
            insert_rows(Proposal, [*_FIELDS, "forecast"], waiting, replace=True)
            insert_rows(Proposal, _FIELDS, judged, replace=True)  # Hindsight must not touch their forecasts.
    if len(entries) > TURN_ROWS:
        analyse_tables(Task, Proposal, Decision)
