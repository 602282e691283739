"""Simple methods that the others have to beat."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist
from scipy.cluster.hierarchy import fcluster
from scipy.sparse.csgraph import connected_components

from linking.arrays import Floats, Ints
from linking.clustering.contract import Block, Example, Weights
from linking.clustering.paper.algorithms import grow_tree
from linking.clustering.paper.examples import FEWEST_NAMES, keep_labelled
from linking.clustering.paper.limits import check_size
from linking.clustering.paper.similarities import compare_words
from linking.measures import score_b_cubed
from linking.names import fold

_SAME_SPELLING = 0.8
_THRESHOLDS = np.geomspace(0.001, 0.5, 28).round(4).tolist()
_MOST_MENTIONS = 5000


@dataclass(frozen=True)
class _Rule:
    label: Callable[[Block], Ints]

    def train(self, examples: Sequence[Example], start: Weights | None) -> Weights:
        return {}

    def cluster(self, block: Block, weights: Weights) -> Ints:
        return self.label(block)


def _join_spellings(block: Block) -> Ints:
    """The CEA paper clusters by the mentions' string similarity and gives no more detail. Ours is edit distance."""
    spellings, places = np.unique([fold(mention.name) for mention in block.mentions], return_inverse=True)
    likeness = cdist(spellings.tolist(), spellings.tolist(), scorer=Levenshtein.normalized_similarity)
    return np.asarray(connected_components(likeness >= _SAME_SPELLING, directed=False)[1][places])


class _Threshold:
    """Average link on TF-IDF cosines, cut at the similarity with the best mean B-cubed F in training."""

    def train(self, examples: Sequence[Example], start: Weights | None) -> Weights:
        trees = [(grow_tree(compare_words(block), "average"), gold) for block, gold in keep_labelled(examples)]
        if start and len(trees) < FEWEST_NAMES:
            return start

        def score(threshold: float) -> float:
            return sum(score_b_cubed(_cut(tree, threshold).tolist(), gold.tolist()).f1 for tree, gold in trees)

        return {"threshold": max(_THRESHOLDS, key=score)}

    def cluster(self, block: Block, weights: Weights) -> Ints:
        check_size(block, _MOST_MENTIONS)
        if len(block.mentions) == 1:
            return np.zeros(1, dtype=np.int64)
        return _cut(grow_tree(compare_words(block), "average"), weights["threshold"])


def _cut(tree: Floats, threshold: float) -> Ints:
    return np.asarray(fcluster(tree, 1 - threshold, "distance") - 1)


ALL_IN_ONE = _Rule(lambda block: np.zeros(len(block.mentions), dtype=np.int64))
ONE_EACH = _Rule(lambda block: np.arange(len(block.mentions)))
BY_SPELLING = _Rule(_join_spellings)
TFIDF = _Threshold()
