import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn.metrics import cohen_kappa_score

from validation.agreement import Share, measure_alpha, measure_kappa, single_out

LABELS = st.sampled_from("abc")
PAIRS = st.lists(st.tuples(LABELS, LABELS), min_size=1, max_size=40)
UNITS = st.lists(st.lists(LABELS, max_size=4), max_size=20)
CAREFUL = [0.97, 0.96, 0.95, 0.94, 0.93, 0.91, 0.90]


def test_alpha_matches_krippendorffs_example_of_four_observers_with_missing_data():
    observers = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]
    units = [[label for label in unit if label != "."] for unit in zip(*observers, strict=True)]
    assert measure_alpha(units) == pytest.approx(0.743, abs=5e-4)


def test_kappa_matches_the_example_of_fifty_proposals():
    pairs = [("yes", "yes")] * 20 + [("yes", "no")] * 5 + [("no", "yes")] * 10 + [("no", "no")] * 15
    assert measure_kappa(pairs) == pytest.approx(0.4)


@given(PAIRS)
def test_kappa_matches_scikit_learn_where_it_is_defined(pairs):
    if len({label for pair in pairs for label in pair}) == 1:
        assert measure_kappa(pairs) is None
    else:
        assert measure_kappa(pairs) == pytest.approx(cohen_kappa_score(*zip(*pairs, strict=True)))


@given(UNITS)
def test_alpha_ignores_order_names_and_lone_labels(units):
    changed = [[label.upper() for label in reversed(unit)] for unit in reversed(units)] + [["z"]]
    assert measure_alpha(changed) == pytest.approx(measure_alpha(units))


@given(UNITS)
def test_alpha_is_one_only_when_all_agree(units):
    if (alpha := measure_alpha(units)) is not None:
        assert -1 <= alpha <= 1
        assert (alpha == 1) == all(len(set(unit)) < 2 for unit in units)


def test_no_data_gives_no_figure():
    assert (measure_kappa([]), measure_alpha([]), single_out({}, [])) == (None, None, [])


@pytest.mark.parametrize("share", [(0, 1), (10, 10), (81, 263)])
def test_the_interval_is_wilsons(share):
    assert Share(*share).interval == pytest.approx(binomtest(*share).proportion_ci(method="wilson"), abs=1e-6)


def simulate(accuracies, seed, checks, doubles):
    """Most items are wrong, as in a real pool, and a slip gives either of the other verdicts."""
    rng = random.Random(seed)

    def judge(person, truth):
        return truth if rng.random() < accuracies[person] else rng.choice([v for v in "CXW" if v != truth])

    people = range(len(accuracies))
    shares = {person: Share.tally(judge(person, "C") == "C" for _ in range(checks)) for person in people}
    truths = rng.choices("CXW", [3, 1, 6], k=doubles)
    return single_out(shares, [{person: judge(person, truth) for person in rng.sample(people, 2)} for truth in truths])


@pytest.mark.parametrize(("checks", "doubles"), [(50, 0), (0, 400), (25, 200)])
def test_the_careless_one_of_eight_is_found_and_a_careful_one_seldom_accused(checks, doubles):
    found = [simulate([*CAREFUL, 0.65], seed, checks, doubles) for seed in range(100)]
    assert sum(7 in people for people in found) >= 90
    assert sum(bool(set(people) - {7}) for people in found) <= 5


@pytest.mark.parametrize(("checks", "doubles"), [(3, 10), (50, 0), (0, 400), (1000, 0)])
def test_nobody_is_singled_out_of_a_careful_team_as_a_rule(checks, doubles):
    assert sum(bool(simulate([*CAREFUL, 0.92], seed, checks, doubles)) for seed in range(100)) <= 5


def test_two_who_only_ever_met_each_other_cannot_be_told_apart():
    assert single_out({}, [{"a": "C", "b": "W"}] * 50 + [{"c": "C", "d": "C"}] * 50) == []
