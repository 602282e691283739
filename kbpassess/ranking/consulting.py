"""Asks a strategy about an evaluation. Building one reads every cited document, so each process keeps its own."""

from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple

from kbpassess.evaluations.models import Evaluation
from kbpassess.ranking.loading import load_judgments, load_pool
from kbpassess.ranking.models import Policy
from kbpassess.ranking.policy import find_policy
from kbpassess.ranking.training import load_weights
from linking.arrays import Ints
from validation.pool import Judgments, Pool
from validation.strategies.building import build_strategy, has_seen
from validation.strategies.catalogue import Aim
from validation.strategies.contract import Ranking, Setup, Strategy

KEPT_EVALUATIONS = 4


@dataclass(frozen=True)
class Consultation:
    """`ids` holds each response's primary key, ascending. `has_seen_pool` says that the weights were trained on it."""

    pool: Pool
    ids: Ints
    judgments: Judgments
    ranking: Ranking
    has_seen_pool: bool = False


class _Built(NamedTuple):
    policy: tuple[str, str, int | None]
    strategy: Strategy
    has_seen_pool: bool


@dataclass
class _Shelf:
    """What is kept for one evaluation: its latest pool, and the strategies that were built on it."""

    pool_version: int | None = None
    loaded: tuple[Pool, Ints] | None = None
    built: dict[str, _Built] = field(default_factory=dict)


def consult(evaluation: Evaluation, strategy_name: str = "live") -> Consultation | None:
    """Return a strategy's opinion given the verdicts so far, or None for an empty pool. It is too slow for a view."""
    shelf = _find_shelf(evaluation.pk, evaluation.created_at)
    if shelf.loaded is None or shelf.pool_version != evaluation.pool_version:
        shelf.loaded, shelf.built = None, {}  # Freed first, so that two pools are never held at once.
        shelf.loaded, shelf.pool_version = load_pool(evaluation), evaluation.pool_version
    pool, ids = shelf.loaded
    if not len(pool):
        return None
    built = _build(shelf, pool, find_policy(evaluation), strategy_name)
    judgments, disputed = load_judgments(evaluation, ids)
    ranking = built.strategy.rank(judgments.without(disputed))
    # Nothing is learnt from a dispute, but it waits for an admin and has no place in the queue.
    order = (index for index in ranking.order if not disputed[index])
    return Consultation(pool, ids, judgments, replace(ranking, order=order), built.has_seen_pool)


@lru_cache(maxsize=KEPT_EVALUATIONS)
def _find_shelf(*identity: object) -> _Shelf:
    return _Shelf()


def _build(shelf: _Shelf, pool: Pool, policy: Policy, name: str) -> _Built:
    wanted = (name, policy.aim, policy.training_id)
    if name not in shelf.built or shelf.built[name].policy != wanted:
        shelf.built = {kept: built for kept, built in shelf.built.items() if kept in ("live", policy.strategy)}
        weights = load_weights(policy.evaluation, name)
        strategy = build_strategy(name, pool, Setup(weights, Aim(policy.aim)))
        shelf.built[name] = _Built(wanted, strategy, has_seen(weights, pool))
    return shelf.built[name]
