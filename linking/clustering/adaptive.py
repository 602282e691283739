"""The default clusterer: average link on learned affinities, which find their own scale."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from linking.arrays import Bools, Floats, Ints
from linking.clustering.affinity import Features, combine, compare_company, compare_contexts, measure_affinity
from linking.clustering.contract import Block, Example, Weights
from linking.clustering.linkage import join
from linking.clustering.views import Views
from linking.measures import score_b_cubed

_SHIFTS = (0.0, -0.04, 0.04, -0.08, 0.08, -0.15, 0.15, -0.25, 0.25, 0.35)
_CAUTION = 2.0
"""What a shift of 1 must gain, in names' whole scores, to be believed."""

_ONE_REFERENT, _CROWD = 4, 10
"""One example in this many also teaches its largest cluster alone, and this many are also taught as one name."""


class Adaptive:
    def train(self, examples: Sequence[Example], start: Weights | None) -> Weights:
        """From the shipped model, learn only how readily to join, which is what differs between collections."""
        known = [_select(block, labels, labels >= 0) for block, labels in examples if (labels >= 0).sum() > 1]
        if start is None:
            return _train_anew(
                [*known, *derive_single_referents(known[::_ONE_REFERENT]), *derive_crowds(known, _CROWD)]
            )
        scorers = [lambda found, true=labels: score_b_cubed(found.tolist(), true.tolist()).f1 for _, labels in known]
        return choose_shift(start, [block for block, _ in known], scorers)

    def cluster(self, block: Block, weights: Weights) -> Ints:
        return join(measure_affinity(block, weights))


def choose_shift(start: Weights, blocks: Sequence[Block], scorers: Sequence[Callable[[Ints], float]]) -> Weights:
    """Return the weights under which the blocks' clusterings score best. Each scorer gives from 0 to 1."""
    totals = -_CAUTION * np.abs(_SHIFTS)
    for block, score in zip(blocks, scorers, strict=True):
        affinity = measure_affinity(block, {**start, "shift": 0})
        totals += [score(join(affinity + shift)) for shift in _SHIFTS]
    return {**start, "shift": _SHIFTS[totals.argmax()]}


def derive_single_referents(examples: Sequence[Example]) -> list[Example]:
    """Keep each name's largest cluster. A model that has seen only ambiguous names splits every name."""
    largest = (_select(block, labels, labels == np.bincount(labels).argmax()) for block, labels in examples)
    return [(block, labels) for block, labels in largest if len(labels) > 1]


def derive_crowds(examples: Sequence[Example], size: int) -> list[Example]:
    """Treat several names as one, which makes a name with many mentions and many referents."""
    crowds = []
    for at in range(0, len(examples) - size + 1, size):
        parts = examples[at : at + 2 + at // size % (size - 1)]
        mentions = [mention for block, _ in parts for mention in block.mentions]
        labels = np.concatenate([own * size + number for number, (_, own) in enumerate(parts)])
        crowds.append((Block(mentions, [mention.name for mention in mentions], parts[0][0].corpus), labels))
    return crowds


def _select(block: Block, labels: Ints, chosen: Bools) -> Example:
    places = np.flatnonzero(chosen).tolist()
    kept = replace(block, mentions=[block.mentions[at] for at in places], names=[block.names[at] for at in places])
    return kept, labels[places]


def _train_anew(examples: Sequence[Example]) -> Weights:
    views, truths = [Views(block) for block, _ in examples], [labels for _, labels in examples]
    contexts = _fit([compare_contexts(view) for view in views], truths)
    company = _fit([compare_company(combine(compare_contexts(view), contexts)) for view in views], truths)
    return {"contexts": contexts, "company": company, "shift": 0.0}


def _fit(features: Sequence[Features], truths: Sequence[Ints]) -> dict[str, float]:
    """Logistic regression on pairs. Each mention counts alike, so large names do not drown small ones."""
    from sklearn.linear_model import LogisticRegression  # Slow to import, and only training needs it.

    rows: list[Floats] = []
    same, weights, names = [], [], []
    for matrices, labels in zip(map(dict, features), truths, strict=True):
        pairs, names = np.triu_indices(len(labels), 1), list(matrices)
        rows.append(np.column_stack([np.broadcast_to(m, (len(labels),) * 2)[pairs] for m in matrices.values()]))
        same.append(labels[pairs[0]] == labels[pairs[1]])
        weights.append(np.full(len(pairs[0]), 6 / max(len(labels) - 1, 6)))
    model = LogisticRegression(max_iter=1000).fit(np.vstack(rows), np.concatenate(same), np.concatenate(weights))
    return dict(
        zip(["", *names], np.append(model.intercept_, model.coef_).astype(float).round(3).tolist(), strict=True)
    )


ADAPTIVE = Adaptive()
