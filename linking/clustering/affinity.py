"""How much two mentions of a name belong together. Above 0 they are joined, and below it kept apart.

Every lexical cosine is held against what two unrelated texts of the collection would share, which is how one setting
serves both sentences and web pages.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np
from scipy.special import expit

from linking.arrays import Floats
from linking.clustering.blocks import may_be_one
from linking.clustering.contract import Block, Weights
from linking.clustering.views import Space, Views

EVEN = 0.4
"""The chance at which joining pays. It is under a half because a cluster's pairs are never all alike."""

_PAGE_EXCESS = 0.025
"""The cosine beyond chance at which two long pages are taken to be about one thing."""

_YEAR = re.compile(r"\b(?:1[5-9]|20)\d\d\b")
_MOST_NAMES = 300

Features = Iterator[tuple[str, Floats]]


def measure_affinity(block: Block, weights: Weights) -> Floats:
    views = Views(block)
    if len(block.mentions) == 1:
        return np.ones((1, 1), dtype=np.float32)
    trust = measure_trust_in_pages(views)
    affinity = np.zeros((len(block.mentions),) * 2, dtype=np.float32)
    if trust < 1:
        first = combine(compare_contexts(views), weights["contexts"])
        affinity += (1 - trust) * (expit(combine(compare_company(first), weights["company"])) - EVEN)
    if trust > 0:
        affinity += trust * _compare_pages(views)
    affinity += _compare_names(block) + np.float32(weights["shift"])
    return affinity


def to_chance(affinity: Floats) -> Floats:
    return (affinity + EVEN).clip(0.02, 0.98)


def combine(features: Iterable[tuple[str, Floats]], weights: Mapping[str, float]) -> Floats:
    """Add one matrix at a time: a name with thousands of mentions has no room for them all."""
    total: Floats = np.array(weights[""], dtype=np.float32)
    for name, values in features:
        total = total + np.float32(weights[name]) * values
    return total


def compare_contexts(views: Views) -> Features:
    for name, space in (("window", views.window), ("close", views.close), ("names", views.names)):
        cosine, chance = _compare(space)
        yield f"{name} words", np.log((cosine + 0.01) / (chance + 0.01))
        yield f"{name} topics", space.topics @ space.topics.T
    kinds = views.kinds / (np.linalg.norm(views.kinds, axis=1, keepdims=True) + 1)
    yield "kind", kinds @ kinds.T
    yield "word before", _match([(before or [""])[0].lower() for before, _ in views.neighbours])
    years = np.array(
        [np.median([*map(float, _YEAR.findall(e.window))] or [np.nan]) for e in views.excerpts], np.float32
    )
    yield "years", np.nan_to_num(np.exp(-abs(years[:, None] - years) / 15) - 0.45)


def compare_company(odds: Floats) -> Features:
    """Two mentions with no word in common are still alike if they resemble the same others."""
    size, odds = len(odds), odds.clip(-5, 3)
    np.fill_diagonal(odds, 0)
    own = odds.sum(axis=1) / (size - 1)
    mean, crowd = own.mean(), np.float32(np.log(np.clip(size, 3, 60) / 7))

    def describe() -> Features:
        yield "odds", odds
        yield "their mean odds", (own[:, None] + own) / 2
        yield "the name's mean odds", np.asarray(mean)
        leaning = odds - mean
        np.fill_diagonal(leaning, np.maximum(odds.max(), 1) - mean)
        yield "lean alike", _compare_rows(leaning)
        friends = expit(odds) ** 2
        np.fill_diagonal(friends, 1)
        yield "share friends", _compare_rows(friends)

    yield "crowd", np.asarray(crowd)
    for name, values in describe():
        yield name, values
        yield f"{name}, in a crowd", values * crowd


def measure_trust_in_pages(views: Views) -> float:
    """Return how far to go by whole documents: not if they are short, or wander off from the text around the name."""
    length = float(np.median([len(excerpt.rest) for excerpt in views.excerpts]))
    if length < 300:
        return 0.0
    size = min(len(views.excerpts), 100)
    space = views.weigh([*(e.window for e in views.excerpts[:size]), *(e.rest for e in views.excerpts[:size])])
    shared = (space.vectors[:size] * space.vectors[size:]).sum()
    ratio = shared / (space.commonness[:size] @ space.commonness[size:] + 1e-9)
    # Real articles share about 18 times what chance gives, and contexts set among unrelated text about 3 times.
    return float(np.clip((ratio - 3.5) / 2.5, 0, 1) * np.clip((length - 300) / 600, 0, 1))


def _compare_pages(views: Views) -> Floats:
    excess = sum(share * np.subtract(*_compare(space)) for share, space in ((0.8, views.page), (0.2, views.window)))
    # A cap, or two copies of one page would outvote every other pair of their clusters.
    return np.asarray(EVEN * (np.minimum(excess / _PAGE_EXCESS, 10) - 1))


def _compare_names(block: Block) -> Floats:
    """One document seldom uses a name for two things, and "Ilo Varn" is not "Ada Varn" whatever the context."""
    names, index = np.unique(block.names, return_inverse=True)
    is_fuller = np.array([name != mention.name for name, mention in zip(block.names, block.mentions, strict=True)])
    agree = np.ones((len(names),) * 2, dtype=bool)
    if len(names) <= _MOST_NAMES:
        agree[:] = [[may_be_one(first, second) for second in names] for first in names]
    agree = (agree | agree.T)[index][:, index]
    bonus = _match([mention.docid for mention in block.mentions]) + 0.3 * _match(block.names) * (
        is_fuller[:, None] | is_fuller
    )
    return np.where(agree, bonus, np.float32(-0.3))


def _compare(space: Space) -> tuple[Floats, Floats]:
    """Return the cosines, and what they would be by chance."""
    commonness = space.commonness.astype(np.float32)
    return (space.vectors @ space.vectors.T).toarray(), np.outer(commonness, commonness)


def _compare_rows(table: Floats) -> Floats:
    table /= np.linalg.norm(table, axis=1, keepdims=True) + np.float32(1e-6)
    return table @ table.T


def _match(values: Sequence[str]) -> Floats:
    index = np.unique(values, return_inverse=True)[1]
    return np.asarray(index[:, None] == index, dtype=np.float32)
