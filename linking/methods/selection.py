"""Turns a ranker's scores into a choice among the candidates and NIL."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
from scipy.special import softmax

from linking.arrays import Floats, Ints
from linking.base.lead import find_type, read_kinds
from linking.cases import Case
from linking.methods.contract import Weights
from linking.records import NIL

REJECTED = "rejected kinds"
"""Where a method's weights list the kinds of entry that its type filter removes."""

_BEST = 5
_HAIR = 1e-4
_SCALES = np.geomspace(0.25, 64, 33).round(3).tolist()


def weigh_scores(scores: Floats, weights: Weights) -> Floats:
    """NIL's score is the threshold. The scale turns scores into log-odds, and the trust caps every chance."""
    odds = weights["scale"] * np.append(scores, weights["threshold"]).astype(float)
    return np.asarray(weights["trust"] * softmax(odds))


def filter_kinds(case: Case, scores: Floats, threshold: float, rejected: Collection[str]) -> Floats:
    """Put under the threshold all but those of the five best whose kind is wanted (CEA paper, section 2.5.3).

    The five stay ahead of the rest, so that a reviewer sees them and the diagnostics can tell the two steps apart.
    """
    best, rest = np.split(np.argsort(-scores, kind="stable"), [_BEST])
    kept = scores.astype(float)
    for at in best:
        if case.candidates[at].profile.kind in rejected:
            kept[at] = min(kept[at], threshold - _HAIR)
    kept[rest] = np.minimum(kept[rest], kept[best].min(initial=threshold) - _HAIR)
    return kept


def learn_rejected_kinds(cases: Sequence[Case], scores: Sequence[Floats], truth: Ints, threshold: float) -> list[str]:
    """Return the kinds that stand for no entity type, and whose rejection puts more cases right than wrong.

    The paper rejects every entry without a wanted type. That suits TAC, but other keys link to films and wars too.
    """

    def count_right(rejected: list[str]) -> int:
        kept = [filter_kinds(case, each, threshold, rejected) for case, each in zip(cases, scores, strict=True)]
        return int((_tabulate(kept, threshold).argmax(axis=1) == truth).sum())

    unfiltered = count_right([])
    return [kind for kind in read_kinds() if not find_type(kind) and count_right([kind]) > unfiltered]


def locate_answers(cases: Sequence[Case], answers: Mapping[str, str]) -> Ints:
    """Return 0 for NIL, an entry's place among the candidates from 1, or -1 where no choice can be right."""
    places = []
    for case in cases:
        answer = answers[case.mention.id]
        at = case.find(answer)
        places.append(0 if answer == NIL else at + 1 if at < len(case.candidates) else -1)
    return np.array(places)


def learn_threshold(scores: Sequence[Floats], truth: Ints) -> float:
    """Return the score that the best candidate must reach for the most cases to come out right."""
    table = _tabulate(scores, -np.inf)
    tops, level = np.unique(table.max(axis=1), return_inverse=True)
    gains = (table.argmax(axis=1) == truth).astype(int) - (truth == 0)
    best = int(np.append(0, np.bincount(level, gains).cumsum()).argmin())
    edges = np.concatenate([[tops[0] - 2 * _HAIR], tops, [tops[-1] + 2 * _HAIR]])
    return float(edges[best : best + 2].mean())


def calibrate(scores: Sequence[Floats], truth: Ints, threshold: float) -> dict[str, float]:
    """Return the `scale` and `trust` at which the winner's chance best foretells whether it is right."""
    table = _tabulate(scores, threshold)
    is_right = table.argmax(axis=1) == truth

    def try_scale(scale: float) -> tuple[float, float, float]:
        chances = softmax(scale * table, axis=1).max(axis=1)
        trust = float(np.clip(chances @ is_right / (chances @ chances), 0.1, 0.99))
        return float(((trust * chances - is_right) ** 2).sum()), scale, trust

    _, scale, trust = min(map(try_scale, _SCALES))
    return {"scale": scale, "trust": round(trust, 4)}


def _tabulate(scores: Sequence[Floats], threshold: float) -> Floats:
    """Lay the cases out as rows, with NIL first, as `locate_answers` counts."""
    table = np.full((len(scores), 1 + max(map(len, scores))), -np.inf)
    table[:, 0] = threshold
    for row, each in zip(table, scores, strict=True):
        row[1 : 1 + len(each)] = each
    return table
