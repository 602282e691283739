"""The jobs that run the validator and store its order. Leasing reads that order and knows nothing of the model."""

from functools import lru_cache

import numpy as np

from kbpassess.evaluations.models import Evaluation
from kbpassess.jobs.queue import request_job
from kbpassess.jobs.runner import Progress
from kbpassess.ranking.loading import load_judgments, load_pool
from kbpassess.ranking.models import Proposal, Ranking
from kbpassess.work.bulk import insert_rows, take_turns, update_rows
from kbpassess.work.models import Task
from validation.order import order_queue
from validation.pool import Ints
from validation.validator import Validator

HEAD = 500
"""How much of the queue a refit stores: more than any team judges before the next refit."""


def rank_pool(evaluation: Evaluation, progress: Progress) -> None:
    """Store a confidence and a place in the queue for every response."""
    _rank(evaluation, progress, whole=True)


def refit_head(evaluation: Evaluation, progress: Progress) -> None:
    """Learn from the latest verdicts, and rank the whole pool again each time their number has grown by half."""
    ranking = _rank(evaluation, progress, whole=False)
    last = evaluation.rankings.filter(is_whole=True).order_by("pk").last()
    if ranking and (last is None or ranking.method != last.method or ranking.judged >= 1.5 * last.judged + 25):
        request_job(evaluation, "rank")


def _rank(evaluation: Evaluation, progress: Progress, *, whole: bool) -> Ranking | None:
    progress(0.0, "Reading the pool")
    validator, ids = _prepare(evaluation, (evaluation.created_at, evaluation.pool_version))
    if validator is None:
        return None
    progress(0.4, "Fitting the validator")
    judgments = load_judgments(evaluation, ids)
    estimate = validator.estimate(judgments)
    order = order_queue(validator.pool, judgments, estimate.confidence)
    stored = np.concatenate([order, np.flatnonzero(judgments.judged)]) if whole else order[:HEAD]

    ranking = evaluation.rankings.create(method=estimate.method, judged=int(judgments.judged.sum()), is_whole=whole)
    # Each order goes in front of all earlier ones, which remain behind it to serve if the worker stops.
    positions = np.arange(len(stored)) - (ranking.pk << 32)
    rows = zip(ids[stored].tolist(), positions.tolist(), estimate.confidence[stored].tolist(), strict=True)
    done = 0
    for chunk in take_turns(rows):
        progress(0.5 + 0.5 * done / len(stored), "Storing the order")
        with evaluation.lock():
            update_rows(Task, ["position"], ((position, pk) for pk, position, _ in chunk))
            proposals = ((pk, ranking.pk, confidence) for pk, _, confidence in chunk)
            insert_rows(Proposal, ["task", "ranking", "confidence"], proposals, replace=True)
        done += len(chunk)
    return ranking


@lru_cache(maxsize=2)
def _prepare(evaluation: Evaluation, version: object) -> tuple[Validator | None, Ints]:
    """Keep the features of the pools being judged, until `version` says that their files changed."""
    pool, ids = load_pool(evaluation)
    return Validator(pool) if len(pool) else None, ids
