"""An evaluation's documents, as the background against which a name's contexts are compared."""

import math
from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from zlib import crc32

from linking.base.schema import ANALYSER
from linking.spotting import blank_tags

SAMPLE = 2000
"""Documents that stand for the whole collection."""

LONGEST = 20_000
"""Characters read of a document."""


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

    def rarity(self, term: str) -> float:
        """Inverse document frequency, from 0 to 1."""
        return math.log((len(self.sample) + 2) / (self._frequency[term] + 1)) / math.log(len(self.sample) + 2)
