"""An evaluation's documents, as the background against which a name's contexts are compared."""

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from zlib import crc32

import numpy as np

from linking.arrays import Floats
from linking.base.schema import ANALYSER
from linking.clustering.lexicon import TERMS_A_TEXT, load_lexicon
from linking.spotting import blank_tags

SAMPLE = 2000
"""Documents that stand for the whole collection."""

_PRIOR_DOCUMENTS = 200
"""The lexicon counts for this many documents, so it decides what is common only where the collection is small."""

LONGEST = 20_000
"""Characters read of a document."""


def weigh_shares(shares: Floats) -> Floats:
    """Turn the shares of documents that hold terms into inverse document frequencies."""
    return np.asarray(-np.log(0.9 * shares + 1 / SAMPLE))


class Corpus:
    """`documents` may be lazy. Only a sample of them is read, apart from those that a block's mentions are in."""

    def __init__(self, documents: Mapping[str, str]) -> None:
        self.documents = documents

    def read(self, docid: str) -> str:
        """Return a document with its tags blanked, or "" if it is missing."""
        return blank_tags(self.documents.get(docid, ""))

    @cached_property
    def sample(self) -> dict[str, list[str]]:
        """The stems of each sampled document."""
        docids = sorted(self.documents, key=lambda docid: (crc32(docid.encode()), docid))[:SAMPLE]
        return {docid: ANALYSER.analyze(self.read(docid)[:LONGEST]) for docid in docids}

    @cached_property
    def _frequency(self) -> Counter[str]:
        return Counter(term for terms in self.sample.values() for term in set(terms))

    def measure_shares(self, terms: Sequence[str], *, without: Collection[str]) -> tuple[Floats, float]:
        """Return the share of unrelated documents that hold each term, and the length of their mean TF-IDF vector.

        A name's own documents must be left out: if most are about one person, that person's words would look common.
        """
        left_out = [set(self.sample[docid]) for docid in without if docid in self.sample]
        inside = Counter(term for own in left_out for term in own)
        counts = np.array([self._frequency[term] - inside[term] for term in terms], dtype=float)
        places = load_lexicon().places
        general = self._general[np.array([places.get(term, -1) for term in terms], dtype=np.int64)]
        others = len(self.sample) - len(left_out)
        own = others / (others + _PRIOR_DOCUMENTS)
        return own * counts / max(others, 1) + (1 - own) * general, float(np.dot([own, 1 - own], self._lengths))

    @cached_property
    def _general(self) -> Floats:
        """The lexicon's shares, scaled to documents as long as these."""
        stretch = self._frequency.total() / (len(self.sample) or 1) / TERMS_A_TEXT
        return np.asarray(1 - (1 - load_lexicon().shares) ** max(stretch, 0.1))

    @cached_property
    def _lengths(self) -> list[float]:
        """The length of the mean vector by the sample, and by the lexicon."""
        sampled = np.array([count for count in self._frequency.values() if count > 1]) / (len(self.sample) or 1)
        general, counted = (float(np.linalg.norm(each * weigh_shares(each))) for each in (self._general, sampled))
        return [counted or general, general]

    def rarity(self, term: str) -> float:
        """Inverse document frequency, from 0 to 1."""
        return math.log((len(self.sample) + 2) / (self._frequency[term] + 1)) / math.log(len(self.sample) + 2)
