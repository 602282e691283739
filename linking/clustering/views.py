"""The ways of looking at a block's mentions, each a matrix with a row for a mention."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from linking.arrays import Floats
from linking.base.schema import ANALYSER
from linking.clustering.contract import Block
from linking.clustering.corpus import LONGEST, weigh_shares
from linking.clustering.lexicon import load_lexicon
from linking.cues import list_cues, weigh_cues
from linking.records import Mention
from linking.reformulation import locate
from linking.spotting import TOKEN, spot_names

_WINDOW, _CLOSE = 160, 45
_MOST_WINDOWS = 5


class Excerpt(NamedTuple):
    """A mention's document in parts. `window` is the text around the name, and `rest` is all the other text."""

    before: str
    after: str
    window: str
    rest: str


class Space(NamedTuple):
    """Unit TF-IDF rows. Two unrelated texts have about the product of their `commonness` for a cosine."""

    vectors: sparse.csr_array
    commonness: Floats
    topics: Floats
    terms: list[str]


class Views:
    def __init__(self, block: Block) -> None:
        self._corpus, self._docids = block.corpus, {mention.docid for mention in block.mentions}
        self._own = {term for mention in block.mentions for term in ANALYSER.analyze(mention.name)}
        self.excerpts = [_cut(mention, block.corpus.read(mention.docid)) for mention in block.mentions]

    @cached_property
    def window(self) -> Space:
        return self.weigh(excerpt.window for excerpt in self.excerpts)

    @cached_property
    def close(self) -> Space:
        return self.weigh(f"{excerpt.before[-_CLOSE:]} {excerpt.after[:_CLOSE]}" for excerpt in self.excerpts)

    @cached_property
    def names(self) -> Space:
        return self.weigh(" ".join(name for name, _ in spot_names(excerpt.window)) for excerpt in self.excerpts)

    @cached_property
    def page(self) -> Space:
        return self.weigh(f"{excerpt.window} {excerpt.rest}" for excerpt in self.excerpts)

    @cached_property
    def neighbours(self) -> list[tuple[list[str], list[str]]]:
        """The tokens before each mention, backwards, and those after it."""
        return [(TOKEN.findall(e.before[-_CLOSE:])[::-1], TOKEN.findall(e.after[:_CLOSE])) for e in self.excerpts]

    @cached_property
    def kinds(self) -> Floats:
        """How far the words on either side suggest a person, a place, a work and so on."""
        return np.array([list(weigh_cues(list_cues(*sides)).values()) for sides in self.neighbours], dtype=np.float32)

    def weigh(self, texts: Iterable[str]) -> Space:
        """The name's own terms are left out, and what is common is judged from other names' documents."""
        places: dict[str, int] = {}
        rows = [
            Counter(places.setdefault(t, len(places)) for t in ANALYSER.analyze(text) if t not in self._own)
            for text in texts
        ]
        columns = np.array([place for row in rows for place in row], dtype=np.int64)
        counts = np.array([count for row in rows for count in row.values()], dtype=float)
        lexicon = load_lexicon()
        known = np.array([lexicon.places.get(term, -1) for term in places], dtype=np.int64)
        shares, length = self._corpus.measure_shares(list(places), without=self._docids)
        rarity = weigh_shares(shares)
        edges = np.cumsum([0, *map(len, rows)])
        matrix = sparse.csr_array(
            ((1 + np.log(counts)) * rarity[columns], columns, edges), shape=(len(rows), len(places))
        )
        vectors = sparse.diags_array(1 / np.sqrt(matrix.power(2).sum(axis=1)).clip(1e-9)) @ matrix
        topics = vectors @ lexicon.topics[known]
        topics /= np.linalg.norm(topics, axis=1, keepdims=True).clip(1e-9)
        return Space(
            vectors.astype(np.float32), vectors @ (shares * rarity) / length, topics.astype(np.float32), list(places)
        )


def _cut(mention: Mention, text: str) -> Excerpt:
    span = locate(mention, text)
    if span is None:
        return Excerpt("", "", text[: 2 * _WINDOW], text[2 * _WINDOW : LONGEST])
    start, stop = span
    first = max(0, min(start - LONGEST // 2, len(text) - LONGEST))
    text, start, stop = text[first : first + LONGEST], start - first, stop - first
    spans, at = [(start, stop)], -1
    while len(spans) < _MOST_WINDOWS and (at := text.find(mention.name, at + 1)) >= 0:
        if all(abs(at - other) > _WINDOW for other, _ in spans):
            spans.append((at, at + len(mention.name)))
    edges = [0]
    for a, b in sorted(spans):
        edges += [max(a - _WINDOW, edges[-1]), b + _WINDOW]
    pieces = [text[a:b] for a, b in zip(edges, [*edges[1:], len(text)], strict=True)]
    return Excerpt(
        text[max(start - _WINDOW, 0) : start],
        text[stop : stop + _WINDOW],
        " ".join(pieces[1::2]),
        " ".join(pieces[::2]),
    )
