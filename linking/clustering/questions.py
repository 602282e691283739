"""Which pairs to ask people about: those whose answer is expected to change the clustering most."""

from typing import NamedTuple

import numpy as np

from linking.arrays import Floats, Ints
from linking.clustering.affinity import to_chance
from linking.clustering.linkage import Settled, join

_MOST_QUESTIONS = 20
_MOST_DOUBTFUL, _MOST_TYPICAL = 60, 40
_DRAWS, _NOISE, _COMMON_NOISE = 60, 0.15, 0.08


class Question(NamedTuple):
    """`worth` is the expected change in the name's B-cubed F if the answer is a surprise, times the chance of that."""

    first: int
    second: int
    worth: float


def choose_questions(affinity: Floats, settled: Settled, labels: Ints, doubt: Floats) -> list[Question]:
    """Return the best first, and only one for each two chains of mentions that are known to be the same."""
    asked = _shortlist(labels, doubt)
    part = np.ix_(asked, asked)
    settled = Settled(settled.same[part], settled.different[part])
    worth = _weigh_pairs(affinity[part], settled, labels[asked])
    worth[settled.same | settled.different | np.tri(len(asked), dtype=bool)] = 0
    chain = settled.same.argmax(axis=1).tolist()
    questions: dict[frozenset[int], Question] = {}
    for place in np.argsort(-worth, axis=None, kind="stable")[: np.count_nonzero(worth)].tolist():
        first, second = divmod(place, len(asked))
        question = Question(int(asked[first]), int(asked[second]), float(worth[first, second]))
        questions.setdefault(frozenset((chain[first], chain[second])), question)
        if len(questions) == _MOST_QUESTIONS:
            break
    return list(questions.values())


def _shortlist(labels: Ints, doubt: Floats) -> Ints:
    """Of a large name keep the most doubtful mentions, and the surest of each large cluster to hold them against."""
    order = np.argsort(doubt, kind="stable")
    typical = order[np.unique(labels[order], return_index=True)[1]]
    typical = typical[np.argsort(-np.bincount(labels)[labels[typical]], kind="stable")]
    return np.union1d(order[-_MOST_DOUBTFUL:], typical[:_MOST_TYPICAL])


def _weigh_pairs(affinity: Floats, settled: Settled, labels: Ints) -> Floats:
    """Cluster again under noise. A pair is worth as much as the draws that disagree on it differ from what stands."""
    random, size, standing = np.random.default_rng(0), len(labels), labels[:, None] == labels
    chance = to_chance(affinity)
    worth = 1e-3 * np.where(standing, 1 - chance, chance)  # Breaks ties among pairs that no draw overturns.
    for _ in range(_DRAWS):
        traits, own = random.normal(size=(size, 3)), random.normal(size=(size, size))
        noise = _NOISE * (0.5 * (own + own.T) + 0.4 * traits @ traits.T) + _COMMON_NOISE * random.normal()
        drawn = join(affinity + noise, settled)
        together = drawn[:, None] == drawn
        shared = (together & standing).sum(axis=1)
        precision, recall = (shared / standing.sum(axis=1)).mean(), (shared / together.sum(axis=1)).mean()
        worth += (together != standing) * (1 - 2 * precision * recall / (precision + recall)) / _DRAWS
    return worth
