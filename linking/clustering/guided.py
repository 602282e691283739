"""The default method as people work with it: obeying their corrections, and saying what to ask them next."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from scipy import sparse

from linking.arrays import Bools, Floats, Ints
from linking.base.schema import spell
from linking.clustering.adaptive import choose_shift
from linking.clustering.affinity import measure_affinity, to_chance
from linking.clustering.contract import Block, Weights
from linking.clustering.linkage import Constraint, close_constraints, join
from linking.clustering.views import Views

__all__ = ["Advice", "Constraint", "Question", "advise", "find_telling_words", "learn"]

_MOST_QUESTIONS = 20
_MOST_ASKED_ABOUT = 300


class Question(NamedTuple):
    """`worth` grows with the chance that the answer is a surprise, and with the mentions that it would move."""

    first: int
    second: int
    worth: float


@dataclass(frozen=True)
class Advice:
    """`doubt` is each mention's chance of being misplaced. `questions` come best first, and none is already settled."""

    labels: Ints
    doubt: Floats
    questions: list[Question]


def advise(block: Block, constraints: Sequence[Constraint] = (), weights: Weights | None = None) -> Advice:
    """Cluster a block. Mentions that are said to be the same are joined even where a "different" contradicts that."""
    return advise_by(measure_affinity(block, weights or _load_shipped()), constraints)


def advise_by(affinity: Floats, constraints: Sequence[Constraint]) -> Advice:
    labels, (same, different) = join(affinity, constraints), close_constraints(len(affinity), constraints)
    chance = to_chance(affinity)
    chance[same], chance[different] = 1, 0
    np.fill_diagonal(chance, 0)

    rows, sizes = np.arange(len(labels)), np.bincount(labels)
    members = sparse.csr_array((np.ones(len(labels), dtype=np.float32), (labels, rows)))
    company = sizes - (labels[:, None] == np.arange(len(sizes)))
    pull = (members @ chance).T / np.maximum(company, 1)
    pull[(members @ different).T > 0] = 0
    own = np.where(sizes[labels] > 1, pull[rows, labels], 1)
    rivals = pull.copy()
    rivals[rows, labels] = 0
    rival = rivals.max(axis=1)
    own[same.sum(axis=1) > 1] = 1
    stays, leaves = own * (1 - rival), (1 - own) * 0.5 + rival * np.where(sizes[labels] > 1, 1 - own, 1) * 0.5
    doubt = leaves / (stays + leaves + 1e-9)
    return Advice(labels, doubt, _choose_questions(labels, chance, pull, doubt, same, different))


def _choose_questions(
    labels: Ints, chance: Floats, pull: Floats, doubt: Floats, same: Bools, different: Bools
) -> list[Question]:
    """Ask about the pairs likeliest to be wrong as they stand, one question for each two chains of settled mentions."""
    asked = np.argsort(-doubt, kind="stable")[:_MOST_ASKED_ABOUT]
    own = labels[asked]
    chain = same[asked].argmax(axis=1)
    weight = same[asked].sum(axis=1)
    together = (chance[np.ix_(asked, asked)] + pull[asked][:, own] + pull[asked][:, own].T) / 3
    surprise = np.where(own[:, None] == own, 1 - chance[np.ix_(asked, asked)], together)
    worth = surprise * np.sqrt(np.outer(weight, weight)) ** _SIZE / len(labels) ** _N
    worth[(same | different)[np.ix_(asked, asked)] | np.tri(len(asked), dtype=bool)] = 0
    questions, taken = [], set()
    for place in np.argsort(-worth, axis=None, kind="stable")[: 50 * _MOST_QUESTIONS].tolist():
        first, second = divmod(place, len(asked))
        chains = frozenset(chain[[first, second]].tolist())
        if worth[first, second] > 0 and chains not in taken and len(questions) < _MOST_QUESTIONS:
            taken.add(chains)
            questions.append(Question(int(asked[first]), int(asked[second]), float(worth[first, second])))
    return questions


_SIZE, _N = 0.5, 0


def learn(lessons: Sequence[tuple[Block, Sequence[Constraint]]]) -> Weights:
    """Adjust how readily the shipped model joins, so that it would have needed fewer of these corrections."""
    taught = [(block, constraints) for block, constraints in lessons if constraints]
    return choose_shift(_load_shipped(), [block for block, _ in taught], [partial(_score, said) for _, said in taught])


def _score(constraints: Sequence[Constraint], labels: Ints) -> float:
    return float(np.mean([(labels[first] == labels[second]) == is_same for first, second, is_same in constraints]))


def find_telling_words(block: Block, labels: Ints, count: int = 5) -> dict[int, list[str]]:
    """Return for each cluster the words that set it apart from the others."""
    views, words = Views(block), {}
    space = views.window
    present, total = (space.vectors > 0).astype(np.float32), space.vectors.sum(axis=0)
    for label in np.unique(labels).tolist():
        members = np.flatnonzero(labels == label)
        inside = space.vectors[members].sum(axis=0)
        lead = inside / len(members) - 2 * (total - inside) / max(len(labels) - len(members), 1)
        lead *= np.sqrt(present[members].sum(axis=0))
        terms = [space.terms[at] for at in np.argsort(-lead, kind="stable")[: 2 * count].tolist() if lead[at] > 0]
        text = " ".join(views.excerpts[at].window for at in members[:50].tolist())
        words[label] = [word for term in terms if len(word := spell(term, text)) > 2][:count]
    return words


@cache
def _load_shipped() -> Weights:
    weights: Weights = json.loads(files("linking").joinpath("data/clusterers/adaptive.json").read_bytes())
    return weights
