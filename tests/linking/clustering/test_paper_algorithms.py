from itertools import combinations, permutations

import numpy as np
import pytest
from sklearn import metrics
from sklearn.cluster import AgglomerativeClustering

from linking.clustering import catalogue
from linking.clustering.paper.algorithms import ALGORITHMS, renumber
from linking.clustering.paper.consensus import agree
from linking.clustering.paper.macro import list_groups, run_ensemble
from linking.clustering.paper.measures import MEASURES, embed, score_v_measure
from linking.clustering.paper.micro import collaborate
from linking.clustering.paper.selection import run_algorithm

seeds = pytest.mark.parametrize("seed", range(4))
criteria = pytest.mark.parametrize("criterion", catalogue.CRITERIA)
PLANTED = np.repeat([0, 1, 2], 4)


def scatter(seed, size=12, around=None):
    points = np.random.default_rng(seed).random((size, 6)) ** 3
    if around is not None:
        points = 0.1 * points + np.eye(6)[around]
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    similarity = points @ points.T
    np.fill_diagonal(similarity, 1)
    return points, similarity


def shuffle(seed):
    return np.random.default_rng(seed).permutation(np.repeat([0, 1, 2, 3], [5, 4, 2, 1]))


def rate(criterion, similarity, labels):
    parts = [similarity[labels == label] for label in set(labels)]
    within = [part[:, labels == label].sum() for part, label in zip(parts, set(labels), strict=True)]
    clusters = [(len(part), w, part.sum()) for part, w in zip(parts, within, strict=True)]
    i1, i2 = sum(w / n for n, w, _ in clusters), sum(w**0.5 for _, w, _ in clusters)
    e1, g1 = sum(n * t / w**0.5 for n, w, t in clusters), sum((t - w) / w for _, w, t in clusters)
    return {"i1": i1, "i2": i2, "e1": -e1, "g1": -g1, "h1": i1 / e1, "h2": i2 / e1}[criterion]


def assert_no_move_helps(criterion, similarity, labels):
    value = rate(criterion, similarity, labels)
    for at in np.flatnonzero(np.bincount(labels)[labels] > 1):
        for target in set(labels):
            assert rate(criterion, similarity, np.where(np.arange(len(labels)) == at, target, labels)) < value + 1e-8


@seeds
@criteria
def test_criteria_follow_their_definitions(seed, criterion):
    (_, similarity), rows = scatter(seed), np.stack([shuffle(seed), PLANTED])
    assert MEASURES[criterion](similarity, rows) == pytest.approx([rate(criterion, similarity, row) for row in rows])


@seeds
def test_measures_agree_with_scikit_learn(seed):
    (points, similarity), labels = scatter(seed), shuffle(seed)
    expected = {
        "silhouette": metrics.silhouette_score(1 - similarity, labels, metric="precomputed"),
        "calinski-harabasz": metrics.calinski_harabasz_score(points, labels),
        "davies-bouldin": -metrics.davies_bouldin_score(points, labels),
    }
    assert {name: MEASURES[name](similarity, labels[None])[0] for name in expected} == pytest.approx(expected)
    rows = np.stack([labels, PLANTED, 0 * PLANTED, np.arange(12)])
    for gold in rows:
        assert score_v_measure(rows, gold) == pytest.approx([metrics.v_measure_score(gold, row) for row in rows])


@seeds
def test_dunn_sd_and_s_dbw_follow_their_definitions(seed):
    (_, similarity), labels, norm = scatter(seed), shuffle(seed), np.linalg.norm
    points, pairs = embed(similarity), list(combinations(range(12), 2))
    apart, inside = ([1 - similarity[a, b] for a, b in pairs if (labels[a] == labels[b]) == same] for same in (0, 1))
    parts = [points[labels == label] for label in range(4)]
    centres, variances = [part.mean(0) for part in parts], [norm(part.var(0)) for part in parts]
    spread = np.mean(variances) / norm(points.var(0))
    gaps = [norm(a - b) for a, b in combinations(centres, 2)]
    separation = max(gaps) / min(gaps) * sum(1 / sum(norm(a - b) for b in centres) for a in centres)

    def compare_density(a, b):
        spots = centres[a], centres[b], (centres[a] + centres[b]) / 2
        near = [sum(norm(x - spot) <= sum(variances) ** 0.5 / 4 for x in [*parts[a], *parts[b]]) for spot in spots]
        return near[2] / max(*near[:2], 1)

    expected = {
        "dunn": min(apart) / max(inside),
        "sd": -(separation * spread + separation),
        "s-dbw": -(spread + np.mean([compare_density(a, b) for a, b in permutations(range(4), 2)])),
    }
    assert {name: MEASURES[name](similarity, labels[None])[0] for name in expected} == pytest.approx(expected)


@seeds
@pytest.mark.parametrize("name", catalogue.LINKAGES)
def test_linkages_agree_with_scikit_learn(seed, name):
    _, similarity = scatter(seed)
    model = AgglomerativeClustering(4, metric="precomputed", linkage=catalogue.LINKAGES[name])
    assert (run_algorithm(name, similarity[None], 4)[0] == renumber(model.fit_predict(1 - similarity))).all()


@seeds
@criteria
def test_agglomeration_always_makes_the_best_merge(seed, criterion):
    matrices = np.stack([scatter(seed, 9)[1], scatter(seed + 9, 9)[1]])
    for similarity, levels in zip(matrices, ALGORITHMS[criterion](matrices, range(8, 0, -1)), strict=True):
        labels = np.arange(9)
        for found in levels:
            merges = [np.where(labels == a, b, labels) for a, b in combinations(set(labels), 2)]
            labels = max(merges, key=lambda merge: rate(criterion, similarity, merge))
            assert (found == renumber(labels)).all()


@seeds
@criteria
def test_direct_search_ends_at_a_local_optimum(seed, criterion):
    matrices, counts = np.stack([scatter(seed, 24)[1], scatter(seed + 9, 24)[1]]), [2, 4, 23]
    for similarity, rows in zip(matrices, ALGORITHMS[f"d{criterion}"](matrices, counts), strict=True):
        assert [len(set(labels)) for labels in rows] == counts
        for labels in rows:
            assert_no_move_helps(criterion, similarity, labels)


@seeds
@criteria
def test_bisection_splits_a_largest_cluster_at_a_local_optimum(seed, criterion):
    _, similarity = scatter(seed)
    two, three = ALGORITHMS[f"r{criterion}"](similarity[None], [2, 3])[0]
    (split,) = [two == label for label in (0, 1) if len(set(three[two == label])) == 2]
    assert split.sum() >= 6
    assert_no_move_helps(criterion, similarity[np.ix_(split, split)], three[split])


@pytest.mark.parametrize("algorithm", catalogue.ALGORITHMS)
def test_every_algorithm_finds_plain_clusters_and_their_number(algorithm):
    assert (run_algorithm(algorithm, scatter(0, around=PLANTED)[1][None])[0] == PLANTED).all()


@pytest.mark.parametrize("known", [3, None])
@pytest.mark.parametrize("consensus", catalogue.CONSENSUS)
def test_consensus_is_right_though_every_clusterer_errs(consensus, known):
    assert (agree(consensus, (PLANTED + np.eye(12, dtype=int)) % 3, known) == PLANTED).all()


def test_schemes_share_out_all_84_clusterers():
    matrices, names = np.stack([scatter(seed)[1] for seed in range(4)]), np.array(list(catalogue.CLUSTERERS))
    ensemble = run_ensemble(matrices)
    groups = {scheme: list_groups(scheme, matrices, ensemble, range(84)) for scheme in catalogue.SCHEMES}
    assert all(sorted(np.concatenate(each)) == list(range(84)) for each in groups.values())
    assert all(name.endswith("-cos") for name in names[groups["similarity"][0]])
    assert [len(group) for group in groups["algorithm"]] == [24, 24, 36]
    assert groups["trained"][0][0] == 83
    ranked = [MEASURES["silhouette"](matrices[at % 4], ensemble[at]) for at in np.concatenate(groups["silhouette"])]
    assert (np.diff(ranked) < 1e-8).all()


def test_collaborators_are_taken_only_when_they_raise_the_silhouette():
    taken = 0
    for seed in range(8):
        _, similarity = scatter(seed, 60)
        own = similarity[:10, :10]
        labels, chosen = collaborate("slink", similarity, 10)
        before, after = MEASURES["silhouette"](own, np.stack([run_algorithm("slink", own[None])[0], labels]))
        assert after > before if len(chosen) > 10 else after == before
        assert len(set(chosen)) == len(chosen) <= 40
        taken += len(chosen) > 10
    assert taken
