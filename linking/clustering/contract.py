"""What every clustering method is given, and what it gives back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from linking.arrays import Ints
from linking.clustering.corpus import Corpus
from linking.records import Mention

Weights = Mapping[str, Any]
"""A trained model as JSON data."""


@dataclass(frozen=True)
class Block:
    """The mentions of one name and its variants, at least one. `names` are theirs after reformulation."""

    mentions: Sequence[Mention]
    names: Sequence[str]
    corpus: Corpus


Example = tuple[Block, Ints]
"""A block with each mention's true cluster, or -1 where that is not known."""


class Method(Protocol):
    def train(self, examples: Sequence[Example], start: Weights | None) -> Weights:
        """`start` is the shipped model, or None to train from scratch. A method may ignore it, or fall back on it."""

    def cluster(self, block: Block, weights: Weights) -> Ints:
        """Return a cluster number for each mention."""
