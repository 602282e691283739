"""A simulated assessor, who answers from an existing key."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress, islice
from math import ceil

import numpy as np
from threadpoolctl import threadpool_limits

from linking.arrays import Bools, Ints
from validation.audit.mixing import START, Auditor
from validation.cold_scoring import locate_class
from validation.collection import Collection
from validation.discovery import mark_first_members, measure_effort, number_classes
from validation.hops import name_child
from validation.pool import Judgments, Pool, number_groups
from validation.records import KeyRow
from validation.strategies.building import build_strategy
from validation.strategies.catalogue import STRATEGIES
from validation.strategies.contract import Ranking, Setup, Strategy

Mix = Callable[[Ranking, Judgments], Iterable[int]]
"""Turns a ranking into the queue, as an audit does by adding its sample."""


def _keep_order(ranking: Ranking, _: Judgments) -> Iterable[int]:
    return ranking.order


def serve(strategy: Strategy, rows: Sequence[KeyRow], judgments: Judgments, mix: Mix = _keep_order) -> Iterator[int]:
    """Judge the pool in the strategy's order, yielding each response once its verdict is in `judgments`.

    `rows` is the key's row for each response. The strategy sees a verdict only after serving its response.
    """
    while not judgments.judged.all():
        for index in list(islice(mix(strategy.rank(judgments), judgments), strategy.patience(judgments))):
            judgments.record(index, rows[index].verdict, rows[index].eclass)
            yield index


@dataclass(frozen=True)
class Replay:
    """The first four fields hold one entry for each judgment, in order. `classes` counts those that any run reached."""

    served: Ints
    rows: list[KeyRow]
    discoveries: Bools
    audited: Bools
    classes: int

    def effort(self, share: float) -> int | None:
        """Return the judgments made, the audit's among them, until that share of the classes was found."""
        return measure_effort(self.discoveries, self.classes, share)

    def audit_cost(self, share: float) -> int | None:
        """Return how many of those judgments the audit asked for."""
        effort = self.effort(share)
        return None if effort is None else int(self.audited[:effort].sum())


def keep_judged(collection: Collection) -> Collection:
    """Leave out the responses that the key lacks, since the simulated assessor would have no answer for them."""
    if all(collection.rows):
        return collection
    identify = collection.layout.identify
    judged = {identify(row.response) for row in collection.rows if row}
    runs = [replace(run, lines=[x for x in run.lines if identify(x.response) in judged]) for run in collection.runs]
    return replace(collection, runs=runs)


def replay(
    collection: Collection,
    name: str,
    setup: Setup,
    *,
    audit: bool = False,
    until: float | None = None,
    watch: Callable[[float], None] = lambda share: None,
) -> Replay:
    """Serve the pool of `keep_judged(collection)`, which must not be empty, in the order of the named strategy.

    It stops early once the share `until` of the classes is found. `watch` is told the share of the pool served.
    """
    collection = keep_judged(collection)
    pool, key, rows = collection.pool, collection.judgments, [row for row in collection.rows if row]
    strategy = build_strategy(name, pool, replace(setup, key=key if STRATEGIES[name].is_oracle else None))
    auditor = Auditor(pool, seed=setup.seed) if audit else None
    judgments = Judgments(len(pool))
    mix: Mix = auditor or _keep_order
    if pool.layout.is_cold_start:
        mix = _wait_for_parents(pool, mix)
    queue = serve(strategy, rows, judgments, _start_on_time(mix) if auditor else mix)
    class_of = number_classes(pool, key)
    if pool.layout.is_cold_start:  # A hop-1 class reaches across the kits of parents that mean the same.
        class_of[key.right] = number_groups(map(locate_class, compress(rows, key.right)))
    classes, found = int(class_of.max()) + 1, {-1}
    # The fits are many and small, so threads would spend longer meeting than working.
    with threadpool_limits(1):
        for index in queue:
            found.add(class_of[index])
            watch(len(judgments.sequence) / len(pool))
            if until is not None and len(found) - 1 >= until * classes:
                break
    served = np.array(judgments.sequence)
    audited = np.isin(served, list(auditor.sample) if auditor else [])
    return Replay(served, [rows[index] for index in served], mark_first_members(class_of[served]), audited, classes)


def _wait_for_parents(pool: Pool, mix: Mix) -> Mix:
    """An assessor sees a hop-1 response only once a response that gave rise to it is judged."""
    parents = defaultdict(list)
    for index, response in enumerate(pool.responses):
        parents[name_child(response)].append(index)

    def hold_back(ranking: Ranking, judgments: Judgments) -> Iterator[int]:
        for index in mix(ranking, judgments):
            own = parents.get(pool.responses[index].query)
            if not own or judgments.judged[own].any():
                yield index

    return hold_back


def _start_on_time(auditor: Mix) -> Mix:
    """An audit starts at a ranking, so ask for one when it is due. A fixed order would never ask for a second."""

    def mix(ranking: Ranking, judgments: Judgments) -> Iterable[int]:
        early = ceil(START * len(judgments.judged)) - len(judgments.sequence)
        return islice(auditor(ranking, judgments), early if early > 0 else None)

    return mix
