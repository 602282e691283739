"""An invented evaluation whose truth is known, and a model of it that is as badly calibrated as one likes."""

import numpy as np
from scipy.special import expit

from validation.collection import Collection
from validation.layouts import LAYOUTS
from validation.records import KeyRow, Response, Run, RunLine, Verdict
from validation.slots import scorer_slots
from validation.strategies.contract import Ranking

SLOTS = ("per:children", "per:title", "per:age")
RATES = [(0.5, 0.03), (0.4, 0.2), (0.2, 0.5), (0.1, 0.1)]
"""How often each run gives a right response, and a wrong one."""


def invent_key(queries, random):
    """Facts go by several names, and each name has several citations, not all of them right."""
    for query in range(queries):
        for slot in SLOTS:
            for fact in range(1, 5):
                verdict = Verdict.REDUNDANT if random.random() < 0.1 else Verdict.CORRECT
                is_true = random.random() < 0.2
                for filler in [f"name{fact}", f"name{fact} junior"][: random.integers(1, 3)]:
                    for document in range(random.integers(1, 5)):
                        response = Response(f"Q{query}", slot, filler, f"D{document}", *[f"D{document}:1-2"] * 3)
                        is_right = is_true and random.random() < 0.8
                        yield KeyRow(response, verdict, fact) if is_right else KeyRow(response, Verdict.WRONG)


def invent_collection(queries, *, year=2013, seed=0):
    random = np.random.default_rng(seed)
    key = list(invent_key(queries, random))
    runs = [
        Run(f"run{n}", f"team{n}", [RunLine(row.response) for row in key if random.random() < rates[not row.eclass]])
        for n, rates in enumerate(RATES)
    ]
    given = {line.response for run in runs for line in run.lines}
    pairs = sorted({row.response.pair for row in key})
    return Collection(LAYOUTS[year], scorer_slots(year), pairs, {}, {}, runs, [r for r in key if r.response in given])


class Guesser:
    """A strategy that sees the truth through noise. It is about calibrated with a `slope` of 1 and no `shift`."""

    def __init__(self, collection, *, slope=1.0, shift=0.0, seed=0):
        signal = 1.5 * collection.judgments.right + np.random.default_rng([seed, 7]).normal(size=len(collection.pool))
        self.confidence = expit(slope * (1.5 * signal - 2.5) + shift)

    def rank(self, judgments):
        order = np.argsort(-self.confidence, kind="stable")
        return Ranking(order[~judgments.judged[order]].tolist(), self.confidence, "guesses", list)

    def patience(self, judgments):
        return 50
