"""The default method as people work with it: obeying their corrections, and saying what to ask them next."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import sparse

from linking.arrays import Floats, Ints
from linking.base.schema import spell
from linking.clustering.adaptive import choose_shift
from linking.clustering.affinity import EVEN, measure_affinity, to_chance
from linking.clustering.catalogue import DEFAULT, load_shipped_weights
from linking.clustering.contract import Block, Weights
from linking.clustering.linkage import Constraint, Settled, close_constraints, join
from linking.clustering.questions import Question, choose_questions
from linking.clustering.views import Views

_TELLING_WORDS = 5


@dataclass(frozen=True)
class Advice:
    """`doubt` is each mention's chance of being misplaced. `questions` come best first, and none is already settled."""

    labels: Ints
    doubt: Floats
    questions: list[Question]


def advise(block: Block, constraints: Sequence[Constraint] = (), weights: Weights | None = None) -> Advice:
    """Cluster a block. Mentions that are said to be the same are joined even where a "different" contradicts that."""
    return advise_by(measure_affinity(block, weights or load_shipped_weights(DEFAULT)), constraints)


def advise_by(affinity: Floats, constraints: Sequence[Constraint]) -> Advice:
    settled = close_constraints(len(affinity), constraints)
    labels, doubt = _join_with_doubt(affinity, settled)
    return Advice(labels, doubt, choose_questions(affinity, settled, labels, doubt))


def cluster_with_doubt(block: Block, weights: Weights) -> tuple[Ints, Floats]:
    """Return the labels and doubt that `advise` would, for when there is nobody to ask."""
    return _join_with_doubt(measure_affinity(block, weights), close_constraints(len(block.mentions), ()))


def _join_with_doubt(affinity: Floats, settled: Settled) -> tuple[Ints, Floats]:
    labels = join(affinity, settled)
    return labels, _measure_doubt(to_chance(affinity), settled, labels)


def _measure_doubt(chance: Floats, settled: Settled, labels: Ints) -> Floats:
    """Hold the odds of a mention's own cluster against those of its best other cluster and of standing alone."""
    rows, sizes = np.arange(len(labels)), np.bincount(labels)
    np.fill_diagonal(chance, 0)
    members = sparse.csr_array((np.ones(len(labels), dtype=np.float32), (labels, rows)))
    pull = (members @ chance).T / np.maximum(sizes - (labels[:, None] == np.arange(len(sizes))), 1)
    odds = (pull / (1 - pull) * (1 - EVEN) / EVEN) ** 2 * ((members @ settled.different).T == 0)
    is_alone = sizes[labels] == 1
    own = np.where(is_alone, 1, odds[rows, labels])
    odds[rows, labels] = 0
    rest = odds.max(axis=1) + ~is_alone
    return np.where(settled.same.sum(axis=1) > 1, 0, rest / (own + rest))


def learn(lessons: Sequence[tuple[Block, Sequence[Constraint]]]) -> Weights:
    """Adjust how readily the shipped model joins, so that it would have needed fewer of these corrections."""
    taught = [(block, constraints) for block, constraints in lessons if constraints]
    return choose_shift(
        load_shipped_weights(DEFAULT), [block for block, _ in taught], [partial(_score, said) for _, said in taught]
    )


def _score(constraints: Sequence[Constraint], labels: Ints) -> float:
    return float(np.mean([(labels[first] == labels[second]) == is_same for first, second, is_same in constraints]))


def find_telling_words(block: Block, labels: Ints) -> dict[int, list[str]]:
    """Return for each cluster the words that set it apart from the others."""
    views, words = Views(block), {}
    space = views.window
    present, total = (space.vectors > 0).astype(np.float32), space.vectors.sum(axis=0)
    for label in np.unique(labels).tolist():
        members = np.flatnonzero(labels == label)
        inside = space.vectors[members].sum(axis=0)
        lead = inside / len(members) - 2 * (total - inside) / max(len(labels) - len(members), 1)
        lead *= np.sqrt(present[members].sum(axis=0))
        terms = [
            space.terms[at] for at in np.argsort(-lead, kind="stable")[: 2 * _TELLING_WORDS].tolist() if lead[at] > 0
        ]
        text = " ".join(views.excerpts[at].window for at in members[:50].tolist())
        words[label] = [word for term in terms if len(word := spell(term, text)) > 2][:_TELLING_WORDS]
    return words
