"""The orderings of Figure 12 in the CUNY paper, and run votes.

The paper stops after ten runs and steps confidence by tenths; these order the whole pool. All but the random order
send other citations of a right answer to the back.
"""

import numpy as np

from linking.arrays import Floats, Ints
from validation.discovery import number_classes
from validation.features.votes import tabulate
from validation.paper.consistency import measure_consistency
from validation.paper.features import find_best_line
from validation.paper.rules import THRESHOLD
from validation.paper.strategy import Paper
from validation.pool import Judgments, Pool
from validation.strategies.contract import Ranking, Setup, Strategy
from validation.strategies.maxmean import list_by_confidence
from validation.strategies.skipping import FixedOrder

_CONFIDENT = 0.9


class _Shuffled:
    def __init__(self, size: int, seed: int) -> None:
        self._order = np.random.default_rng(seed).permutation(size)

    def rank(self, judgments: Judgments) -> Ranking:
        order = self._order[~judgments.judged[self._order]].tolist()
        confidence = np.full(len(self._order), 0.5)
        return Ranking(order, confidence, "Random order", lambda rows: ["Its place was drawn at random."] * len(rows))

    def patience(self, judgments: Judgments) -> int:
        return len(self._order)


def order_at_random(pool: Pool, setup: Setup) -> Strategy:
    return _Shuffled(len(pool), setup.seed)


def order_by_votes(pool: Pool, setup: Setup) -> Strategy:
    """Ties are drawn at random. Most answers tie, so the pool's order would make the result hang on the runs' names."""
    runs = len(pool.runs)
    votes = tabulate(pool.answer[pool.lines.response], pool.lines.run, (len(pool), runs)).sum(axis=1)[pool.answer]

    def explain(row: int) -> str:
        return f"{votes[row]:.0f} of {runs} runs gave this answer."

    order = np.lexsort((np.random.default_rng(setup.seed).random(len(pool)), -votes))
    return FixedOrder(pool, votes / runs, "Run votes", explain, order=order)


def order_by_confidence(pool: Pool, setup: Setup) -> Strategy:
    """Take the runs at their word, whatever their scales."""
    stated = find_best_line(pool, np.nan_to_num(pool.lines.confidence))

    def explain(row: int) -> str:
        return f"The highest confidence that a run gave it is {stated[row]:g}."

    order = np.argsort(-stated, kind="stable")
    return FixedOrder(pool, stated.clip(0, 1), "The runs' own confidence", explain, order=order)


def order_by_consistency(pool: Pool, setup: Setup) -> Strategy:
    return _order_by_run(pool, measure_consistency(pool), "type consistency")


def order_by_f1(pool: Pool, setup: Setup) -> Strategy:
    """An oracle. F1 is against the classes in the pool, and a run earns each class once."""
    if setup.key is None:
        raise ValueError("Ordering by true F1 needs the key, so it is for replay only.")
    classes = number_classes(pool, setup.key)
    cited, runs = classes[pool.lines.response], len(pool.runs)
    found = tabulate(pool.lines.run[cited >= 0], cited[cited >= 0], (runs, len(pool))).sum(axis=1)
    given = np.bincount(pool.lines.run, minlength=runs)
    return _order_by_run(pool, 2 * found / np.maximum(given + classes.max() + 1, 1), "true F1")


def order_by_validator(pool: Pool, setup: Setup) -> Strategy:
    """What the validator accepts, then confident responses run by run, and last, unlike the paper, all the rest."""
    paper, lines = Paper(pool, setup), pool.lines
    accepted = paper.second_step >= THRESHOLD
    consistency = find_best_line(pool, (lines.confidence >= _CONFIDENT) * measure_consistency(pool)[lines.run])

    def explain(row: int) -> str:
        if accepted[row]:
            return f"The validator accepts it, at {paper.second_step[row]:.0%}."
        if consistency[row]:
            return f"The validator rejects it, but a run gave it a confidence of {_CONFIDENT} or more."
        return "The validator rejects it, and no run is confident of it."

    order = np.lexsort((-paper.second_step, -np.where(accepted, np.inf, consistency)))
    return FixedOrder(pool, paper.second_step, f"{paper.method}; then the runs' confidence", explain, order=order)


def _order_by_run(pool: Pool, quality: Floats, measure: str) -> Strategy:
    queues = list_by_confidence(pool)
    order: Ints = np.concatenate([queues[run] for run in np.argsort(-quality, kind="stable")])
    best = find_best_line(pool, quality[pool.lines.run])

    def explain(row: int) -> str:
        return f"The best run that gave it has a {measure} of {best[row]:.0%}."

    return FixedOrder(pool, best, f"Run by run, by {measure}", explain, order=order)
