"""The jobs that run the chosen strategy and store its order. Leasing reads that, and knows nothing of the model."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice, tee

import numpy as np
from django.utils import timezone

from kbpassess.audits.queue import mix_audit, note_refit
from kbpassess.evaluations.models import Evaluation
from kbpassess.jobs.queue import request_job
from kbpassess.jobs.runner import Progress, scale_progress
from kbpassess.pool.hops import select_held_back
from kbpassess.ranking.consulting import Consultation, consult
from kbpassess.ranking.models import Ranking
from kbpassess.ranking.policy import find_policy
from kbpassess.ranking.storing import Entry, add_version, store_order
from linking.arrays import Bools, Ints

HEAD = 500
"""How much of the queue a refit stores: more than any team judges before the next refit."""

LONGEST_REST_SECONDS = 1.0


class _Pacer:
    """Rests as long as the last refit took, so that verdicts which never pause cost a worker half a core at most."""

    def __init__(self) -> None:
        self._rested_at = 0.0

    @contextmanager
    def take_turn(self) -> Iterator[None]:
        time.sleep(max(0.0, self._rested_at - time.monotonic()))
        started = time.monotonic()
        yield
        self._rested_at = time.monotonic() + min(time.monotonic() - started, LONGEST_REST_SECONDS)


_pacer = _Pacer()


def rank_pool(evaluation: Evaluation, progress: Progress) -> None:
    """Store a confidence, a reason and a place in the queue for every response."""
    started = timezone.now()
    rank(evaluation, progress, whole=True)
    if evaluation.rankings.filter(is_whole=False, created_at__gt=started).exists():
        request_job(evaluation, "refit")  # This order may have displaced one that knew of later verdicts.


def refit_head(evaluation: Evaluation, progress: Progress) -> None:
    """Learn from the latest verdicts, and rank the whole pool again each time their number has grown by half."""
    with _pacer.take_turn():
        ranking = rank(evaluation, progress, whole=False)
    last = evaluation.rankings.filter(is_whole=True).order_by("version").last()
    if ranking and (last is None or ranking.strategy != last.strategy or ranking.judged >= 1.5 * last.judged + 25):
        request_job(evaluation, "rank")


def rank(evaluation: Evaluation, progress: Progress, *, whole: bool) -> Ranking | None:
    """Store a new version, for the whole pool or for the head of the queue. An empty pool has none."""
    progress(0.0, "Reading the pool")
    strategy = find_policy(evaluation).strategy
    consultation = consult(evaluation, strategy)
    if consultation is None:
        return None
    progress(0.5, "Ordering the queue")
    ranking = add_version(evaluation, consultation, strategy=strategy, whole=whole)
    entries = _list_entries(evaluation, consultation, whole=whole)
    store_order(ranking, entries, scale_progress(progress, 0.7, 1.0))
    note_refit(evaluation, ranking.judged)
    return ranking


def _list_entries(evaluation: Evaluation, consultation: Consultation, *, whole: bool) -> list[Entry]:
    opinion, judged = consultation.ranking, consultation.judgments.judged
    order = opinion.order if whole else _pass_over_held(evaluation, consultation)
    queue, in_turn = _draw_queue(evaluation, consultation, order, len(judged) if whole else HEAD)
    stored = np.concatenate([queue, np.flatnonzero(judged)]) if whole else queue
    priorities = np.full(len(stored), None)
    if opinion.priority is not None:
        priorities[np.flatnonzero(in_turn)] = opinion.priority[queue[in_turn]]
    columns = (
        consultation.ids[stored].tolist(),
        opinion.confidence[stored].astype(float).tolist(),
        opinion.explain(stored) if len(stored) else [],
        [consultation.pool.responses[index].query for index in stored.tolist()],
        priorities.tolist(),
        judged[stored].tolist(),
    )
    return list(map(Entry._make, zip(*columns, strict=True)))


def _pass_over_held(evaluation: Evaluation, consultation: Consultation) -> Iterable[int]:
    """Responses that wait for their parents must not use up the head of the queue."""
    if not evaluation.layout.is_cold_start:
        return consultation.ranking.order
    is_held = np.isin(consultation.ids, list(select_held_back(evaluation).values_list("pk", flat=True)))
    return (index for index in consultation.ranking.order if not is_held[index])


def _draw_queue(
    evaluation: Evaluation, consultation: Consultation, order: Iterable[int], length: int
) -> tuple[Ints, Bools]:
    """Return the head of the queue, and which of it the strategy put there rather than the audit."""
    plain, to_mix = tee(order)
    mixed = mix_audit(evaluation, consultation.ids, consultation.judgments, to_mix)
    queue = np.fromiter(islice(mixed, length), dtype=np.int64)
    own = np.fromiter(islice(plain, length), dtype=np.int64)
    places = np.full(len(consultation.ids), length)
    places[own] = np.arange(len(own))
    place = places[queue]
    overtakes = place > np.minimum.accumulate(place[::-1])[::-1]
    return queue, ~overtakes & (place < length)
