import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.years import ONE_HOP_YEARS
from validation.collection import Collection
from validation.comparison.bootstrap import bound_scores, compare_runs, measure
from validation.comparison.counting import MISSED, Ledger
from validation.layouts import LAYOUTS
from validation.records import KeyRow, Response, Run, RunLine, Verdict
from validation.scoring import Leniency
from validation.slots import Slot

TRIALS = 300


def draw_runs(random, queries, skills):
    """Queries differ widely in size and difficulty, which all runs share, and each run has its own luck."""
    answers, ease = random.negative_binomial(1.5, 0.12, queries), random.beta(4, 4, queries)
    runs = []
    for skill in skills:
        right = random.binomial(answers, skill * ease * random.uniform(0.5, 1, queries))
        runs.append(np.column_stack([right, right + random.negative_binomial(2, 0.3, queries), answers]))
    return runs


@pytest.mark.parametrize("queries", [15, 80])
def test_nine_intervals_in_ten_hold_the_true_score(queries):
    random = np.random.default_rng(1)
    truth = measure(draw_runs(random, 400_000, [0.8])[0].sum(axis=0))
    bounds = np.array([bound_scores(*draw_runs(random, queries, [0.8]), seed=seed) for seed in range(TRIALS)])
    covered = ((bounds[..., 0] <= truth) & (truth <= bounds[..., 2])).mean(axis=0)
    assert covered == pytest.approx([0.9] * 3, abs=0.05)


@pytest.mark.parametrize(
    ("queries", "skills", "fewest", "most"),
    [(8, [0.8, 0.8], 0, 0.08), (80, [0.8, 0.8], 0.02, 0.08), (80, [0.8, 0.55], 0.85, 1)],
)
def test_equal_runs_are_told_apart_one_time_in_twenty_and_unequal_ones_mostly(queries, skills, fewest, most):
    random = np.random.default_rng(2)
    p_values = [compare_runs(*draw_runs(random, queries, skills), seed=seed).p_value for seed in range(TRIALS)]
    assert fewest <= np.mean(np.array(p_values) <= 0.05) <= most


def test_swapping_two_runs_mirrors_the_comparison():
    first, second = draw_runs(np.random.default_rng(3), 30, [0.8, 0.7])
    there, back = compare_runs(first, second, seed=0), compare_runs(second, first, seed=0)
    assert there.p_value == back.p_value
    assert there.difference == tuple(-end for end in reversed(back.difference))


def test_too_little_data_proves_nothing():
    assert bound_scores(np.zeros((0, 3), dtype=int), seed=0) == [(0, 0, 1)] * 3
    assert bound_scores(np.array([[1, 2, 4]]), seed=0)[0] == (0, 0.5, 1)
    perfect = np.ones((500, 3), dtype=int)
    flawed = perfect.copy()
    flawed[:3, 0] = 0
    assert compare_runs(perfect, perfect, seed=0) == ((0, 0, 0), 1, 0)
    assert compare_runs(perfect, flawed, seed=0).p_value > 0.1


SLOTS = {name: Slot(name, name, "", "", name == "one", "name", ()) for name in ["one", "many"]}
RESPONSES = st.builds(Response, *map(st.sampled_from, [["Q1", "Q2"], list(SLOTS), "aAbc", ["D1", "D2"]]))


@settings(deadline=None, derandomize=True)
@given(
    key=st.lists(st.builds(KeyRow, RESPONSES, st.sampled_from(Verdict), st.integers(0, 2)), max_size=25),
    responses=st.lists(RESPONSES, max_size=15),
    year=st.sampled_from(ONE_HOP_YEARS),
    leniency=st.builds(Leniency, st.booleans(), st.booleans(), st.booleans()),
)
def test_counts_and_errors_add_up_to_the_official_score(key, responses, year, leniency):
    run = Run("r", "t", [RunLine(response) for response in responses])
    pairs = [(query, slot) for query in ["Q1", "Q2"] for slot in SLOTS]
    collection = Collection(LAYOUTS[year], SLOTS, pairs, {}, {}, [run], key)
    ledger, official = Ledger(collection, leniency), collection.build_scorer(leniency).score(responses)
    totals = ledger.count(run).sum(axis=0).tolist()
    assert totals == [official.right, official.responses, official.answers, official.unjudged]
    assert sum(kind != MISSED for kind, _ in ledger.list_errors(run)) == official.responses - official.right
