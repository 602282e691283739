from dataclasses import replace

import numpy as np
import pytest

from tests.audits.population import Guesser, invent_collection
from validation.audit.advice import Advice, Standing, advise
from validation.audit.estimates import Estimates, Interval
from validation.audit.mixing import Auditor, mix_sample
from validation.audit.sampling import draw_frame
from validation.pool import Judgments
from validation.records import Verdict
from validation.replay import serve


def judge(size, indices):
    judgments = Judgments(size)
    for index in indices:
        judgments.record(index, Verdict.WRONG)
    return judgments


@pytest.mark.parametrize("size", [20, 80])
def test_any_prefix_includes_responses_as_often_as_it_claims(size):
    collection = invent_collection(10)
    pool, confidence = collection.pool, Guesser(collection).confidence
    drawn, claimed = np.zeros((2, len(pool)))
    for seed in range(1000):
        frame = draw_frame(pool, judge(len(pool), [0]), confidence, seed=seed)
        drawn[frame.responses[:size]] += 0.001
        claimed[frame.responses] += frame.compute_inclusion(size) / 1000
    assert drawn == pytest.approx(claimed, abs=0.06)
    assert drawn[0] == 0 < drawn[1:].min()
    assert drawn[confidence > 0.3].mean() > drawn[confidence < 0.03].mean()


def test_a_skip_does_not_end_the_sample_and_stray_verdicts_do_not_lengthen_it():
    pool = invent_collection(10).pool
    frame = draw_frame(pool, Judgments(len(pool)), np.full(len(pool), 0.2), seed=0)
    judgments = judge(len(pool), frame.responses[[*range(10), *range(11, 30), 35, 41, 42]])
    assert frame.count_reached(60, judgments) == 30


def test_mixing_serves_everything_once_and_the_sample_early_in_its_own_order():
    sample = list(range(999, 899, -1))
    queue = list(mix_sample(range(900 + 99), sample, judge(1000, [999]), seed=0))
    assert sorted(queue) == list(range(999))
    assert [index for index in queue[:250] if index >= 900] == sample[1:]
    assert len(set(np.diff([queue.index(index) for index in sample[1:]]))) > 2


def test_a_replay_audits_only_after_its_start_and_judges_everything_once():
    collection = invent_collection(40)
    size, auditor = len(collection.pool), Auditor(collection.pool, seed=0, start=0.3)
    served = list(serve(Guesser(collection), collection.rows, Judgments(size), auditor))
    assert sorted(served) == list(range(size))
    assert len(auditor.sample) == 200
    assert auditor.sample.isdisjoint(served[: int(0.3 * size)])


@pytest.mark.parametrize(
    ("changes", "unfound", "is_stopped", "expected"),
    [
        ({}, None, False, Advice.KEEP_GOING),
        ({"has_slowed": True}, None, False, Advice.START_AUDIT),
        ({"waiting": 5}, (1, 2, 3), False, Advice.FINISH_AUDIT),
        ({"waiting": 5}, (1, 2, 3), True, Advice.STOP),
        ({}, (2, 6, 11), False, Advice.EXTEND_AUDIT),
        ({}, (8, 11, 20), False, Advice.KEEP_GOING),
        ({"waiting": 5, "uncovered": 1}, None, False, Advice.REPLACE_AUDIT),
        ({"judged": 1000}, (0, 0, 0), False, Advice.DONE),
    ],
)
def test_advice_follows_the_audit_and_the_top_of_its_interval(changes, unfound, is_stopped, expected):
    standing = replace(Standing(total=1000, judged=300, found=90, has_slowed=False), **changes)
    assert advise(standing, unfound and Estimates(Interval(*unfound), []), is_stopped=is_stopped) is expected
