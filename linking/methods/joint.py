"""The default linker: boosted trees under a softmax in which NIL is one of the choices.

The first trees judge each mention alone, the second in the light of the document's other mentions, and the third ask
whether a mention that no candidate fits is truly NIL or has an entry that was not found.
"""

from collections.abc import Mapping, Sequence
from zlib import crc32

import numpy as np
from scipy.special import expit

from linking import agreement
from linking.arrays import Bools, Floats, Ints
from linking.cases import Case
from linking.features import lead_over_rivals
from linking.methods.contract import Weights
from linking.records import NIL
from linking.trees import Node, apply_trees, grow_trees

_FIRST_ODDS, _MISSED_ODDS = -3.0, -3.0
_FOLDS = 4
_SIZES = {"alone": 300, "together": 100, "missed": 60, "own": 80}

_SOLITARY = 6
"""One training mention in this many is shown as alone in its document, as TAC's queries mostly are."""


class _Table:
    """The candidates of some cases, one to a row."""

    def __init__(self, cases: Sequence[Case]) -> None:
        self.cases, self.sizes = cases, [len(case.candidates) for case in cases]
        self.case = np.repeat(np.arange(len(cases)), self.sizes)
        parts = [case.features for case in cases if case.candidates]
        self.features: dict[str, Floats] = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}

    def soften(self, odds: Floats) -> Floats:
        return _soften(self.case, odds)

    def split(self, values: Floats) -> list[Floats]:
        return np.split(values, np.cumsum(self.sizes)[:-1])

    def add(self, trees: Sequence[Node], features: Mapping[str, Floats], odds: Floats | float) -> Floats:
        return odds + apply_trees(trees, features, len(self.case))

    def look_around(self, odds: Floats, *, is_training: bool = False) -> dict[str, Floats]:
        chances = self.split(self.soften(odds))
        tables = agreement.describe_agreement(self.cases, chances)
        for at in range(0, len(tables), _SOLITARY) if is_training else ():
            tables[at] = agreement.describe_solitude(self.cases[at], chances[at])
        added = {"first odds": odds} | dict(zip(agreement.FEATURES, np.concatenate(tables).T, strict=True))
        for name in ("first odds", "agrees with others' entries"):
            lifted = self.split(added[name] - (_FIRST_ODDS * 3 if name == "first odds" else 0))
            added[f"{name}, over the best rival's"] = np.concatenate(list(map(lead_over_rivals, lifted)))
        return self.features | added

    def describe_cases(self, odds: Floats) -> dict[str, Floats]:
        """Describe each case that has candidates by its likeliest one."""
        order = np.lexsort((-odds, self.case))
        best = order[np.unique(self.case[order], return_index=True)[1]]
        return {name: values[best] for name, values in (self.features | {"odds": odds}).items()}


class Joint:
    def train(self, cases: Sequence[Case], answers: Mapping[str, str], start: Weights | None) -> Weights:
        cases = [case for case in cases if case.candidates]
        if not any(case.mention.id in answers for case in cases):
            return start or dict.fromkeys(_SIZES, ())
        table = _Table(cases)
        truth = [answers.get(case.mention.id) for case in cases]
        labels = np.array(
            [c.profile.id == true for case, true in zip(cases, truth, strict=True) for c in case.candidates]
        )
        is_known = np.array([true is not None for true in truth])

        def grow(part: str, features: Mapping[str, Floats], odds: Floats, among: Bools) -> list[Node]:
            rows = np.flatnonzero(among[table.case])
            chosen, case = {name: values[rows] for name, values in features.items()}, table.case[rows]
            # Few corrections earn few trees, so that they adjust the shipped model and cannot wreck it.
            count = min(_SIZES[part], int(among.sum()) // 10)
            return grow_trees(chosen, odds[rows], labels[rows], count=count, to_chance=lambda x: _soften(case, x))

        if start:
            return {**start, "own": grow("own", *_weigh(table, start), is_known)}
        first = np.full(len(labels), _FIRST_ODDS)
        fold = np.array([crc32(case.mention.docid.encode()) % _FOLDS for case in cases])
        unseen = first.copy()
        for number in range(_FOLDS):  # The later trees must learn from odds as wrong as they are on new documents.
            trees = grow("alone", table.features, first, is_known & (fold != number))
            unseen = np.where(fold[table.case] == number, table.add(trees, table.features, first), unseen)
        none_fits = is_known & (np.bincount(table.case, labels) == 0)
        described = {name: values[none_fits] for name, values in table.describe_cases(unseen).items()}
        is_missed = np.array([true != NIL for true in truth])[none_fits]
        return {
            "alone": grow("alone", table.features, first, is_known),
            "together": grow("together", table.look_around(unseen, is_training=True), unseen, is_known),
            "missed": grow_trees(described, np.full(len(is_missed), _MISSED_ODDS), is_missed, count=_SIZES["missed"]),
            "own": [],
        }

    def score(self, cases: Sequence[Case], weights: Weights, others: Sequence[Case]) -> list[Floats]:
        scores: list[Floats] = [1 - expit([_MISSED_ODDS]) for _ in cases]
        if offered := [at for at, case in enumerate(cases) if case.candidates]:
            table = _Table([cases[at] for at in offered])
            features, odds = _weigh(table, weights)
            odds = table.add(weights["own"], features, odds)
            missed = expit(_MISSED_ODDS + apply_trees(weights["missed"], table.describe_cases(odds), len(offered)))
            for at, chances, doubt in zip(offered, table.split(table.soften(odds)), missed, strict=True):
                scores[at] = np.append(chances, (1 - chances.sum()) * (1 - doubt))
        return scores


def _weigh(table: _Table, weights: Weights) -> tuple[dict[str, Floats], Floats]:
    first = table.add(weights["alone"], table.features, _FIRST_ODDS)
    features = table.look_around(first)
    return features, table.add(weights["together"], features, first)


def _soften(case: Ints, odds: Floats) -> Floats:
    """Turn odds against NIL into chances."""
    weight = np.exp(odds.clip(max=30))
    return np.asarray(weight / (1 + np.bincount(case, weight)[case]))


JOINT = Joint()
