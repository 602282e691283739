"""Trains the live model's starting weights on earlier pools."""

from collections.abc import Mapping, Sequence
from copy import copy
from typing import NamedTuple

import numpy as np
from scipy import sparse

from validation.discovery import mark_discoveries
from validation.features.columns import Columns, measure
from validation.features.memory import find_moments, select_signs_of_repeats
from validation.features.votes import tabulate, weigh_votes
from validation.live.description import Description
from validation.live.families import FAMILIES, MEMORY
from validation.live.learner import Table, look_up
from validation.live.regression import fit_logistic
from validation.pool import Bools, Ints, Judgments, Pool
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


def train(examples: Sequence[Example]) -> Weights:
    lessons = [_prepare_lessons(pool, judgments) for pool, judgments in examples if judgments.sequence]
    tables = {
        part: _fit([each[part] for each in lessons if len(each[part].labels)], start)
        for part, start in UNTRAINED.items()
    }
    if not any(len(each["text"].labels) for each in lessons):
        tables["text"] = {**_COMMON_SENSE, **tables["plain"]}
    return tables


def _prepare_lessons(pool: Pool, key: Judgments) -> dict[str, _Lesson]:
    """Imagine the pool being judged by votes, and describe each response at some moment before its turn."""
    random, description = np.random.default_rng(0), Description(pool)
    citations = np.bincount(pool.answer)[pool.answer]
    order = np.argsort(-(np.log(weigh_votes(pool) / citations) + random.gumbel(size=len(pool))))
    judgments = copy(key)
    judgments.sequence = order[key.judged[order]].tolist()
    moments = find_moments(judgments)
    horizon = (random.uniform(-0.1, 1, len(pool)).clip(0) * _DISCOVERY_SHARE * len(pool)).astype(np.int64)
    early = {MEMORY: measure(description.memory.recall(judgments, np.minimum(moments, horizon)))}
    repeats = {MEMORY: measure(select_signs_of_repeats(description.memory.recall(judgments, moments)))}
    is_new = np.zeros(len(pool), dtype=bool)
    is_new[judgments.sequence] = mark_discoveries(pool, judgments)

    sources = np.column_stack([pool.query, pool.document])

    def cut(families: Mapping[str, Columns], labels: Bools, chosen: Bools) -> _Lesson:
        rows = np.flatnonzero(chosen)
        return _Lesson({name: part.select(rows) for name, part in families.items()}, labels[rows], sources[rows])

    return {
        "plain": cut(description.plain | early, key.right, key.judged),
        "text": cut(description.plain | description.text | early, key.right, key.judged & description.has_document),
        "novelty": cut(description.novelty | repeats, is_new, key.right),
    }


def _fit(lessons: Sequence[_Lesson], start: Table) -> Table:
    if not lessons:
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
    for names, matrix in parts:
        columns = np.array([numbers[name] for name in names], dtype=np.int32)[matrix.indices]
        matrices.append(sparse.csr_array((matrix.data, columns, matrix.indptr), shape=(matrix.shape[0], len(numbers))))
    return Columns(list(numbers), sparse.vstack(matrices, format="csr"))
