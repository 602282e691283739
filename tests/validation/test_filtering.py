from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from validation.collection import Collection
from validation.filter_effects import measure_effects
from validation.filtering import LEAST_RIGHT, Filter, choose_threshold, expect_answers, find_leaders, temper
from validation.layouts import LAYOUTS
from validation.records import KeyRow, Response, Run, RunLine, Verdict
from validation.slots import tac_slots


def collect(slot, fillers, classes=()):
    responses = [Response("Q1", slot, filler, f"D{number}") for number, filler in enumerate(fillers)]
    key = [KeyRow(r, Verdict.CORRECT if c else Verdict.WRONG, c) for r, c in zip(responses, classes, strict=False)]
    runs = [Run("wren1", "wren", [RunLine(response) for response in responses])]
    return Collection(LAYOUTS[2013], tac_slots(2013), [("Q1", slot)], {}, {}, runs, key)


@pytest.mark.parametrize(
    ("slot", "fillers", "leaders"),
    [
        ("per:children", ["Ivo", "Pia Vesk", "IVO VESK", "Ivo Vesk"], [3, 1, 3, 3]),
        ("per:children", ["Pia Vesk", "Vesk", "Ivo Vesk"], [0, 2, 2]),
        ("per:age", ["51", "52"], [1, 1]),
        ("per:title", ["president", "vice president", "President"], [2, 1, 2]),
        ("per:alternate_names", ["Quill", "Maren Quill"], [0, 1]),
        ("per:countries_of_residence", ["U.S.", "Sudan", "South Sudan", "United States"], [3, 1, 2, 3]),
    ],
)
def test_each_fact_is_led_by_its_likeliest_response(slot, fillers, leaders):
    rising = np.linspace(0.1, 0.9, len(fillers))
    assert find_leaders(collect(slot, fillers).pool, rising).tolist() == leaders


@given(st.lists(st.lists(st.integers(0, 5), max_size=6), min_size=1, max_size=3), st.floats(0.5, 10))
def test_no_other_threshold_expects_a_better_mean_f1(runs, answers):
    confidence = np.array([0.9, 0.02, 0.4, 0.4, 0.15, 0.0])

    def expect(threshold):
        kept = [[p for p in confidence[run] if p >= threshold] for run in runs]
        return sum(2 * sum(chances) / (len(chances) + answers) for chances in kept)

    chosen = choose_threshold(confidence, [(np.array(run, dtype=int), confidence[run]) for run in runs], answers)
    assert expect(chosen) == pytest.approx(max(map(expect, confidence)))


def test_a_pool_without_any_confidence_keeps_nothing():
    assert choose_threshold(np.zeros(2), [(np.arange(2), np.zeros(2))], 0.0) > 0


def test_the_pool_may_give_a_single_valued_slot_several_answers_but_a_run_may_not():
    collection = collect("per:age", ["15", "52", "fifty-two"], classes=[0, 1, 1])
    merged = Run("merged", "merged", collection.runs[0].lines[1:2])
    effects = measure_effects(collection, Filter("", 0.5, np.array([False, True, True]), {}, merged))
    assert [(score.precision, score.recall) for score in effects.stages.values()] == [(1 / 3, 1), (1 / 2, 1)]
    assert effects.mean_f1 == (0, 1)
    assert effects.merged.f1 == 1
    assert effects.gain is None


def test_a_fact_that_one_team_alone_found_suggests_another_that_none_did():
    collection = collect("per:children", ["Ivo", "Pia"])
    [run] = collection.runs
    pool = replace(collection, runs=[run, replace(run, name="wren2"), Run("heron1", "heron", run.lines[:1])]).pool
    assert expect_answers(pool, np.array([0.5, 0.25]), np.arange(2)) == 0.5 + 2 * 0.25


def test_confidences_that_expect_almost_nothing_are_flattened_in_order_and_others_are_kept():
    timid = np.array([0.0, 0.001, 0.01, 0.02, 0.2])
    assert temper(timid).mean() == pytest.approx(LEAST_RIGHT)
    assert (np.diff(temper(timid)) > 0).all()
    assert temper(timid * 4).tolist() == (timid * 4).tolist()
