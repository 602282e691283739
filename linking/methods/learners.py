"""The papers' learning algorithms. Each fits a scorer of candidates, which is kept as JSON data."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from sklearn.ensemble import GradientBoostingClassifier, RandomForestRegressor
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from linking.arrays import Bools, Floats, Ints
from linking.methods.contract import Weights
from linking.trees import apply_trees, export_tree

Columns = Mapping[str, Floats]

_LANDMARKS = 200


class Examples(NamedTuple):
    """A row for each candidate. `lists` numbers each row's mention, from 0 and in order."""

    names: list[str]
    table: Floats
    labels: Bools
    lists: Ints


Learner = Callable[[Examples], Weights]


def apply_model(model: Weights, columns: Columns) -> Floats:
    size = len(next(iter(columns.values())))
    if "trees" in model:
        return np.asarray(model["rate"] * apply_trees(model["trees"], columns, size))
    if "landmarks" in model:
        table = np.column_stack([columns[name] / spread for name, spread in model["spreads"].items()])
        return np.asarray(rbf_kernel(table, np.array(model["landmarks"]), gamma=model["gamma"]) @ model["slopes"])
    return np.asarray(sum((slope * columns[name] for name, slope in model["slopes"].items()), np.zeros(size)))


def fit_maxent(examples: Examples) -> Weights:
    scaler = StandardScaler().fit(examples.table)
    model = LogisticRegression(max_iter=1000).fit(scaler.transform(examples.table), examples.labels)
    return _name_slopes(examples, model.coef_[0] / scaler.scale_)


def fit_linear_svm(examples: Examples) -> Weights:
    scaler = StandardScaler().fit(examples.table)
    model = LinearSVC(dual=False).fit(scaler.transform(examples.table), examples.labels)
    return _name_slopes(examples, model.coef_[0] / scaler.scale_)


def fit_kernel_svm(examples: Examples) -> Weights:
    """A Gaussian kernel on a few landmarks (Nyström), since the support vectors would be too many to keep."""
    spreads = StandardScaler().fit(examples.table).scale_.round(4).clip(0.1)
    table, gamma = examples.table / spreads, round(0.3 / len(spreads), 4)
    # Right candidates are few, and the boundary runs near them, so they get half the landmarks.
    random = np.random.default_rng(0)
    halves = [random.permutation(table[examples.labels == label])[: _LANDMARKS // 2] for label in (True, False)]
    landmarks = np.unique(np.vstack(halves).round(1), axis=0)
    kernel = Nystroem(gamma=gamma, n_components=len(landmarks), random_state=0).fit(landmarks)
    model = LinearSVC(dual=False).fit(kernel.transform(table), examples.labels)
    return {
        "spreads": dict(zip(examples.names, spreads.tolist(), strict=True)),
        "gamma": gamma,
        "landmarks": kernel.components_.tolist(),
        "slopes": (model.coef_[0] @ kernel.normalization_).round(5).tolist(),
    }


def fit_listnet(examples: Examples) -> Weights:
    """ListNet's top-one loss. Every list also holds NIL, with a score of 0, so that scores compare across lists."""
    scaler, lists = StandardScaler().fit(examples.table), examples.lists
    table = np.column_stack([scaler.transform(examples.table), np.ones(len(lists))])

    def measure_loss(slopes: Floats) -> tuple[float, Floats]:
        scores = table @ slopes
        peaks = np.zeros(lists[-1] + 1)
        np.maximum.at(peaks, lists, scores)
        totals = peaks + np.log(np.exp(-peaks) + np.bincount(lists, np.exp(scores - peaks[lists])))
        loss = totals.sum() - scores[examples.labels].sum() + slopes @ slopes / 2
        return loss, (np.exp(scores - totals[lists]) - examples.labels) @ table + slopes

    slopes = minimize(measure_loss, np.zeros(table.shape[1]), jac=True, method="L-BFGS-B").x
    return _name_slopes(examples, slopes[:-1] / scaler.scale_)


def fit_forest(examples: Examples) -> Weights:
    """Regression on 0 and 1 splits as Gini impurity does. The trees are pruned, to be small enough to ship."""
    model = RandomForestRegressor(40, max_leaf_nodes=48, min_samples_leaf=5, max_features=0.5, random_state=0)
    model.fit(examples.table, examples.labels)
    return {"rate": 1 / model.n_estimators, "trees": [export_tree(tree, examples.names) for tree in model.estimators_]}


def fit_adaboost(examples: Examples) -> Weights:
    """AdaBoost in its real-valued form, which is boosting on the exponential loss."""
    model = GradientBoostingClassifier(loss="exponential", n_estimators=120, max_depth=2, random_state=0)
    model.fit(examples.table, examples.labels)
    trees = [export_tree(tree, examples.names) for tree in model.estimators_[:, 0]]
    return {"rate": model.learning_rate, "trees": trees}


def _name_slopes(examples: Examples, slopes: Floats) -> Weights:
    """The intercept is dropped, as the NIL threshold takes its place."""
    return {"slopes": dict(zip(examples.names, slopes.round(4).tolist(), strict=True))}
