"""The paper's clusterers, MiCC, MaCC and MiMaCC as clustering methods, with the number of clusters unknown."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from linking.arrays import Floats, Ints
from linking.clustering.catalogue import CLUSTERERS, SIMILARITIES
from linking.clustering.contract import Block, Example, Weights
from linking.clustering.paper.algorithms import renumber
from linking.clustering.paper.collaborators import add_collaborators
from linking.clustering.paper.consensus import agree
from linking.clustering.paper.examples import FEWEST_NAMES, keep_labelled
from linking.clustering.paper.limits import check_size
from linking.clustering.paper.macro import list_groups, run_ensemble
from linking.clustering.paper.measures import score_v_measure
from linking.clustering.paper.micro import collaborate
from linking.clustering.paper.selection import run_algorithm
from linking.clustering.paper.similarities import compare, train_similarities

MOST_MENTIONS = 300
"""Of one name. Agglomeration by a criterion takes cubic time."""

_GROUPS = {"similarity": 1, "algorithm": 3, "silhouette": 1, "trained": 1}
"""How many of a scheme's groups are combined: the paper's best for the first two, and the top quarter of a ranking."""


@dataclass(frozen=True)
class Single:
    algorithm: str
    similarity: str

    def train(self, examples: Sequence[Example], start: Weights | None) -> Weights:
        return train_similarities(keep_labelled(examples), start)

    def cluster(self, block: Block, weights: Weights) -> Ints:
        check_size(block, MOST_MENTIONS)
        return np.asarray(run_algorithm(self.algorithm, compare(block, [self.similarity], weights))[0])


class Micro(Single):
    def cluster(self, block: Block, weights: Weights) -> Ints:
        check_size(block, MOST_MENTIONS)
        (similarity,) = compare(add_collaborators(block), [self.similarity], weights)
        return collaborate(self.algorithm, similarity, len(block.mentions))[0]


@dataclass(frozen=True)
class Macro:
    consensus: str
    scheme: str

    def train(self, examples: Sequence[Example], start: Weights | None) -> Weights:
        """Learn the similarities and, for the fourth scheme, each clusterer's mean V-measure."""
        examples = keep_labelled(examples)
        weights = train_similarities(examples, start)
        if start and (self.scheme != "trained" or len(examples) < FEWEST_NAMES):
            return {**start, **weights}
        scores = [
            score_v_measure(run_ensemble(compare(block, SIMILARITIES, weights)), labels) for block, labels in examples
        ]
        return {**weights, "merits": dict(zip(CLUSTERERS, np.mean(scores, axis=0).round(5).tolist(), strict=True))}

    def cluster(self, block: Block, weights: Weights) -> Ints:
        check_size(block, MOST_MENTIONS)
        matrices = compare(block, SIMILARITIES, weights)
        return self.combine(matrices, run_ensemble(matrices), weights)

    def combine(self, matrices: Floats, ensemble: Ints, weights: Weights) -> Ints:
        groups = list_groups(self.scheme, matrices, ensemble, [weights["merits"][name] for name in CLUSTERERS])
        return agree(self.consensus, ensemble[np.concatenate(groups[: _GROUPS[self.scheme]])])


class MicroMacro(Macro):
    """Section 2.3.4. The paper does not say which clusterer picks the collaborators: ours is average link on cosine."""

    def cluster(self, block: Block, weights: Weights) -> Ints:
        check_size(block, MOST_MENTIONS)
        matrices, size = compare(add_collaborators(block), SIMILARITIES, weights), len(block.mentions)
        _, chosen = collaborate("alink", matrices[SIMILARITIES.index("cos")], size)
        matrices = matrices[:, chosen[:, None], chosen]
        return renumber(self.combine(matrices, run_ensemble(matrices), weights)[:size])
