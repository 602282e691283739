"""Trains the live model's starting weights on earlier pools."""

from collections.abc import Mapping, Sequence
from copy import copy
from typing import NamedTuple

import numpy as np
from scipy import sparse

from linking.arrays import Bools, Ints
from linking.trees import Node, grow_trees
from validation.discovery import mark_discoveries
from validation.features.columns import Columns, measure
from validation.features.memory import find_moments, select_signs_of_repeats
from validation.features.votes import tabulate, weigh_votes
from validation.live.description import Description
from validation.live.families import FAMILIES, MEMORY
from validation.live.learner import Table, look_up
from validation.live.regression import fit_logistic
from validation.pool import Judgments, Pool
from validation.strategies.contract import Example, Weights

_COMMON_SENSE: Table = {
    "base": {"base rate": 0.5},
    "votes": {"weighted votes": 1.0},
    "type": {"the filler's type does not fit": -1.5},
    "position": {"the entity is not in the document": -2.0},
    "missing": {"the filler is not in the document": -2.0},
    "keywords": {"no keyword is in the sentence": -0.5},
    MEMORY: {
        "this answer was right in this document": 3.0,
        "this answer was right in other documents": 2.0,
        "this answer was wrong in this document": -3.0,
        "this answer was wrong in other documents": -1.0,
    },
}

UNTRAINED: Weights = {
    "text": _COMMON_SENSE,
    "plain": _COMMON_SENSE,
    "trees": {"text": [], "plain": []},
    "novelty": {
        "base": {"base rate": 3.0},
        MEMORY: {
            "this answer was right": -9.0,
            "an equivalent filler was right": -5.0,
            "a longer form was right": -3.0,
            "a shorter form was right": -3.0,
        },
    },
}
"""What is believed with no training data, and where training starts. `text` is for responses with a document."""

_DISCOVERY_SHARE = 0.25
"""The order matters most while this share of a pool is judged, so the model is trained on what is known by then."""

_FEWEST_SOURCES = 5
"""A column that fewer queries or documents have is somebody's name, or noise."""

_SMALLEST_WEIGHT = 0.04


class _Lesson(NamedTuple):
    families: Mapping[str, Columns]
    labels: Bools
    sources: Ints


class _Teacher:
    """Imagines a pool being judged by votes, and describes each response at some moment before its turn."""

    def __init__(self, pool: Pool, key: Judgments) -> None:
        self.pool, self.key, self.description = pool, key, Description(pool)
        self.is_odd = pool.query % 2 == 1
        random, memory = np.random.default_rng(0), self.description.memory
        citations = np.bincount(pool.answer)[pool.answer]
        order = np.argsort(-(np.log(weigh_votes(pool) / citations) + random.gumbel(size=len(pool))))
        self._judgments = copy(key)
        self._judgments.sequence = order[key.judged[order]].tolist()
        horizon = (random.uniform(-0.1, 1, len(pool)).clip(0) * _DISCOVERY_SHARE * len(pool)).astype(np.int64)
        self._early = measure(memory.recall(self._judgments, np.minimum(find_moments(self._judgments), horizon)))

    def find_rows(self, part: str) -> Bools:
        return self.key.judged & self.description.has_document if part == "text" else self.key.judged

    def teach_rightness(self, part: str, among: Bools | bool = True) -> _Lesson:
        families = self.description.select(part) | {MEMORY: self._early}
        return self._cut(families, self.key.right, self.find_rows(part) & among)

    def teach_novelty(self) -> _Lesson:
        judgments, is_new = self._judgments, np.zeros(len(self.pool), dtype=bool)
        is_new[judgments.sequence] = mark_discoveries(self.pool, judgments)
        signs = select_signs_of_repeats(self.description.memory.recall(judgments, find_moments(judgments)))
        return self._cut(self.description.novelty | {MEMORY: measure(signs)}, is_new, self.key.right)

    def _cut(self, families: Mapping[str, Columns], labels: Bools, chosen: Bools) -> _Lesson:
        rows, sources = np.flatnonzero(chosen), np.column_stack([self.pool.query, self.pool.document])
        return _Lesson({name: part.select(rows) for name, part in families.items()}, labels[rows], sources[rows])


def train(examples: Sequence[Example]) -> Weights:
    teachers = [_Teacher(pool, judgments) for pool, judgments in examples if judgments.sequence]
    readers = [teacher for teacher in teachers if teacher.find_rows("text").any()]
    plain, plain_trees = _train_rightness("plain", teachers)
    text, text_trees = _train_rightness("text", readers) if readers else ({**_COMMON_SENSE, **plain}, [])
    novelty = _fit([teacher.teach_novelty() for teacher in teachers], UNTRAINED["novelty"])
    return {"plain": plain, "text": text, "novelty": novelty, "trees": {"plain": plain_trees, "text": text_trees}}


def _train_rightness(part: str, teachers: Sequence[_Teacher]) -> tuple[Table, list[Node]]:
    """The trees learn from the mistakes that weights make on queries that they were not trained on."""
    table = _fit([teacher.teach_rightness(part) for teacher in teachers], _COMMON_SENSE)
    on_odd = _fit([teacher.teach_rightness(part, teacher.is_odd) for teacher in teachers], _COMMON_SENSE)
    on_even = _fit([teacher.teach_rightness(part, ~teacher.is_odd) for teacher in teachers], _COMMON_SENSE)
    looks, labels = [], []
    for teacher in teachers:
        rows = teacher.find_rows(part)
        look = teacher.description.look_again(part, [(teacher.is_odd, on_even), (~teacher.is_odd, on_odd)])
        looks.append({name: values[rows] for name, values in look.items()})
        labels.append(teacher.key.right[rows])
    if not looks:
        return table, []
    features = {name: np.concatenate([look[name] for look in looks]) for name in looks[0]}
    return table, grow_trees(features, features["odds"], np.concatenate(labels))


def _fit(lessons: Sequence[_Lesson], start: Table) -> Table:
    if not (lessons := [lesson for lesson in lessons if len(lesson.labels)]):
        return start
    families = {
        name: _join([lesson.families[name] for lesson in lessons], apart=FAMILIES[name].local)
        for name in lessons[0].families
    }
    priors = {name: look_up(start, name, columns.names) for name, columns in families.items()}
    offset = np.sum([columns.matrix @ priors[name] for name, columns in families.items()], axis=0)
    design = sparse.hstack(
        [columns.matrix * FAMILIES[name].trained for name, columns in families.items()], format="csr"
    )
    weights = fit_logistic(design, offset, np.concatenate([lesson.labels for lesson in lessons]))

    sources = np.concatenate([lesson.sources * len(lessons) + number for number, lesson in enumerate(lessons)]).T
    rows_by_source = [tabulate(source, np.arange(len(source)), (source.max() + 1, len(source))) for source in sources]
    parts = np.split(weights, np.cumsum([len(columns.names) for columns in families.values()])[:-1])
    table = {}
    for (name, columns), part in zip(families.items(), parts, strict=True):
        if not FAMILIES[name].local:
            learned = priors[name] + FAMILIES[name].trained * part
            spread = np.min([(rows @ abs(columns.matrix) > 0).sum(axis=0) for rows in rows_by_source], axis=0)
            kept = np.flatnonzero((spread >= _FEWEST_SOURCES) & (abs(learned) >= _SMALLEST_WEIGHT))
            table[name] = {**start.get(name, {}), **{columns.names[i]: round(float(learned[i]), 3) for i in kept}}
    return table


def _join(parts: Sequence[Columns], *, apart: bool) -> Columns:
    """Put the rows of several pools under one set of columns. `apart` keeps equal names of different pools apart."""
    if apart:
        matrix = sparse.block_diag([part.matrix for part in parts], format="csr")
        return Columns([name for part in parts for name in part.names], matrix)
    numbers = {name: n for n, name in enumerate(dict.fromkeys(name for part in parts for name in part.names))}
    matrices = []
    for names, matrix in ((part.names, part.matrix) for part in parts):
        columns = np.array([numbers[name] for name in names], dtype=np.int32)[matrix.indices]
        matrices.append(sparse.csr_array((matrix.data, columns, matrix.indptr), shape=(matrix.shape[0], len(numbers))))
    return Columns(list(numbers), sparse.vstack(matrices, format="csr"))
