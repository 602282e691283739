import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from validation.paper.selection import INTERCEPT, fit_dense, select_model


def simulate(seed, size=1000):
    random = np.random.default_rng(seed)
    features = {name: random.normal(size=size) for name in ("up", "down", "noise")}
    return features, random.random(size) < expit(2 * features["up"] - features["down"])


@pytest.mark.parametrize("seed", range(3))
def test_the_fit_agrees_with_scikit_learn(seed):
    features, labels = simulate(seed)
    design = np.array(list(features.values())).T
    expected = LogisticRegression(C=20, fit_intercept=False, tol=1e-8).fit(design, labels).coef_[0]
    assert fit_dense(design, labels, np.full(3, 9.0)) == pytest.approx(expected, abs=0.01)


def test_selection_keeps_what_predicts_and_seldom_noise():
    chosen = [set(select_model(*simulate(seed), np.arange(1000), []).weights) for seed in range(10)]
    assert all(names >= {"up", "down"} for names in chosen)
    assert sum("noise" in names for names in chosen) <= 3


def test_a_lone_voting_feature_gives_way_to_a_larger_model():
    features, labels = simulate(0)
    del features["down"]
    assert set(select_model(features, labels, np.arange(1000), []).weights) == {INTERCEPT, "up"}
    assert set(select_model(features, labels, np.arange(1000), ["up"]).weights) == {INTERCEPT, "up", "noise"}


def test_a_feature_that_separates_one_querys_classes_gets_a_finite_weight():
    labels = np.arange(40) < 15
    selection = select_model({"tell": labels.astype(float), "flat": np.ones(40)}, labels, np.zeros(40, dtype=int), [])
    assert 3 < selection.weights["tell"] < 15
    assert ((selection.held_out > 0) == labels).all()
