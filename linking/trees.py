"""Boosted trees that correct given log-odds, kept as plain data so that shipping them needs no pickle."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from scipy.special import expit

from linking.arrays import Bools, Floats

Node = float | tuple[str, float, "Node", "Node"]
"""A leaf's value; or a feature, a threshold, and the branches for values up to it and above it."""

_RATE, _DEPTH = 0.06, 4
_LEAF_INFORMATION = 6
"""The curvature that a leaf must rest on: about 25 doubtful rows, or many more sure ones."""


def grow_trees(
    features: Mapping[str, Floats],
    odds: Floats,
    labels: Bools,
    *,
    count: int = 120,
    to_chance: Callable[[Floats], Floats] = expit,
) -> list[Node]:
    """Newton boosting. Each tree sees a sample of the rows, drawn by how much each still has to teach.

    Give a softmax as `to_chance` where the rows are choices that exclude one another.
    """
    from sklearn.tree import DecisionTreeRegressor  # Slow to import, and only training needs it.

    names, table = list(features), np.array(list(features.values()), dtype=np.float32).T
    random, trees = np.random.default_rng(0), []
    for seed in range(count):
        chance = to_chance(odds).clip(1e-3, 1 - 1e-3)
        error, curvature = labels - chance, chance * (1 - chance)
        inclusion = np.minimum(0.7, 3 * abs(error) + 0.02)
        rows = np.flatnonzero(random.random(len(odds)) < inclusion)
        weight = curvature[rows] / inclusion[rows]
        if weight.sum() < 2 * _LEAF_INFORMATION:
            break
        least = _LEAF_INFORMATION / weight.sum()
        tree = DecisionTreeRegressor(
            max_depth=_DEPTH, max_features=0.3, min_weight_fraction_leaf=least, random_state=seed
        )
        tree.fit(table[rows], _RATE * error[rows] / curvature[rows], sample_weight=weight)
        odds = odds + tree.predict(table)
        trees.append(export_tree(tree, names))
    return trees


def apply_trees(trees: Sequence[Node], features: Mapping[str, Floats], size: int) -> Floats:
    return np.asarray(sum((_descend(tree, features) for tree in trees), np.zeros(size)))


def _descend(node: Node, features: Mapping[str, Floats]) -> Floats | float:
    if isinstance(node, float):
        return node
    name, threshold, low, high = node
    return np.where(features[name] <= threshold, _descend(low, features), _descend(high, features))


def export_tree(model: Any, names: list[str], at: int = 0) -> Node:
    tree = model.tree_
    if tree.children_left[at] < 0:
        return round(float(tree.value[at].item()), 4)
    branches = (export_tree(model, names, children[at]) for children in (tree.children_left, tree.children_right))
    return names[tree.feature[at]], round(float(tree.threshold[at]), 4), next(branches), next(branches)
