"""The default linker. NIL is one of a mention's choices throughout, so its chance is learned like an entry's.

Boosted trees judge each mention alone. Small networks judge it again in the light of the document's other mentions, and
the two are averaged. Further trees ask whether a mention that nothing fits is NIL or has an entry that was not found.
Retraining leaves all that as it is, and adds a memory of decided names and a few trees that correct it.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from zlib import crc32

import numpy as np
from scipy.special import expit

from linking import agreement
from linking.arrays import Bools, Floats
from linking.cases import Case
from linking.methods.contract import Weights
from linking.network import apply_networks, soften, train_networks
from linking.records import NIL
from linking.trees import Node, apply_trees, grow_trees

_FIRST_ODDS, _MISSED_ODDS = -3.0, -3.0
_FOLDS = 4
_FIRST_TREES, _MISSED_TREES, _OWN_TREES = 300, 60, 60

_SOLITARY = 6
"""One training mention in this many is shown as alone in its document, as TAC's queries mostly are."""


class _Table:
    """The candidates of some cases, one to a row. Every case has at least one."""

    def __init__(self, cases: Sequence[Case]) -> None:
        self.cases, self._sizes = cases, [len(case.candidates) for case in cases]
        self.case = np.repeat(np.arange(len(cases)), self._sizes)
        self.features = {name: np.concatenate([case.features[name] for case in cases]) for name in cases[0].features}

    def find_chances(self, odds: Floats) -> list[Floats]:
        return np.split(soften(self.case, odds), np.cumsum(self._sizes)[:-1])

    def label(self, answers: Mapping[str, str]) -> Bools:
        return np.array([c.profile.id == answers.get(case.mention.id) for case in self.cases for c in case.candidates])

    def grow(self, features: Mapping[str, Floats], odds: Floats, labels: Bools, among: Bools, count: int) -> list[Node]:
        rows = among[self.case]
        chosen = {name: values[rows] for name, values in features.items()}
        return grow_trees(chosen, odds[rows], labels[rows], count=count, to_chance=partial(soften, self.case[rows]))

    def look_around(self, odds: Floats, *, is_training: bool = False) -> dict[str, Floats]:
        chances = self.find_chances(odds)
        tables = agreement.describe_agreement(self.cases, chances)
        for at in range(0, len(tables), _SOLITARY) if is_training else ():
            tables[at] = agreement.describe_solitude(self.cases[at], chances[at])
        return self.features | dict(zip(agreement.FEATURES, np.concatenate(tables).T, strict=True))

    def weigh(self, weights: Weights) -> tuple[dict[str, Floats], Floats]:
        first = _FIRST_ODDS + apply_trees(weights["alone"], self.features, len(self.case))
        features = self.look_around(first)
        odds = (first + apply_networks(weights["together"], features)) / 2
        return features | {"odds": odds}, odds

    def describe_cases(self, odds: Floats) -> dict[str, Floats]:
        """Describe each case by its likeliest candidate."""
        order = np.lexsort((-odds, self.case))
        best = order[np.unique(self.case[order], return_index=True)[1]]
        return {name: values[best] for name, values in (self.features | {"odds": odds}).items()}

    def remember(self, memory: Mapping[str, Mapping[str, int]]) -> Floats:
        """Return how far earlier decisions on each mention's name move each candidate's odds against NIL."""
        return np.array(
            [_recall(memory.get(case.context.key, {}), c.profile.id) for case in self.cases for c in case.candidates]
        )


class Joint:
    def train(self, cases: Sequence[Case], answers: Mapping[str, str], start: Weights | None) -> Weights:
        cases = [case for case in cases if case.candidates]
        is_known = np.array([case.mention.id in answers for case in cases], dtype=bool)
        if start is None:
            return _train_anew(_Table(cases), answers, is_known)
        if not is_known.any():
            return start
        table = _Table(cases)
        # Few decisions earn few trees, so that they adjust the shipped model and cannot wreck it.
        count = min(_OWN_TREES, int(is_known.sum()) // 20)
        own = table.grow(*table.weigh(start), table.label(answers), is_known, count)
        return {**start, "own": own, "memory": _count_decisions(cases, answers)}

    def score(self, cases: Sequence[Case], weights: Weights, others: Sequence[Case]) -> list[Floats]:
        scores: list[Floats] = [1 - expit([_MISSED_ODDS]) for _ in cases]
        if offered := [at for at, case in enumerate(cases) if case.candidates]:
            table = _Table([cases[at] for at in offered])
            features, odds = table.weigh(weights)
            odds = odds + apply_trees(weights["own"], features, len(odds)) + table.remember(weights["memory"])
            missed = expit(_MISSED_ODDS + apply_trees(weights["missed"], table.describe_cases(odds), len(offered)))
            for at, chances, doubt in zip(offered, table.find_chances(odds), missed, strict=True):
                scores[at] = np.append(chances, (1 - chances.sum()) * (1 - doubt))
        return scores


def _train_anew(table: _Table, answers: Mapping[str, str], is_known: Bools) -> Weights:
    labels, first = table.label(answers), np.full(len(table.case), _FIRST_ODDS)
    fold = np.array([crc32(case.mention.docid.encode()) % _FOLDS for case in table.cases])
    unseen = first.copy()
    for number in range(_FOLDS):  # The later models must learn from odds as wrong as they are on new documents.
        trees = table.grow(table.features, first, labels, is_known & (fold != number), _FIRST_TREES)
        unseen += (fold[table.case] == number) * apply_trees(trees, table.features, len(first))
    rows = is_known[table.case]
    around = {name: values[rows] for name, values in table.look_around(unseen, is_training=True).items()}
    none_fits = is_known & (np.bincount(table.case, labels) == 0)
    described = {name: values[none_fits] for name, values in table.describe_cases(unseen).items()}
    is_missed = np.array([answers.get(case.mention.id) != NIL for case in table.cases])[none_fits]
    return {
        "alone": table.grow(table.features, first, labels, is_known, _FIRST_TREES),
        "together": train_networks(around, table.case[rows], labels[rows]),
        "missed": grow_trees(described, np.full(len(is_missed), _MISSED_ODDS), is_missed, count=_MISSED_TREES),
        "own": [],
        "memory": {},
    }


def _count_decisions(cases: Sequence[Case], answers: Mapping[str, str]) -> dict[str, dict[str, int]]:
    """Count for each name the documents in which it was given each link."""
    decided = {(c.context.key, answers[c.mention.id], c.mention.docid) for c in cases if c.mention.id in answers}
    memory: dict[str, Counter[str]] = defaultdict(Counter)
    for key, link, _ in sorted(decided):
        memory[key][link] += 1
    return {key: dict(links) for key, links in memory.items()}


def _recall(links: Mapping[str, int], entry: str) -> float:
    """A name that has always had one link counts double. Where links vary, the context must keep its say."""
    lean = math.log1p(links.get(entry, 0)) - 0.5 * math.log1p(links.get(NIL, 0))
    return 2 * lean if len(links) == 1 else lean


JOINT = Joint()
