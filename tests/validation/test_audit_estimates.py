from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit

from tests.audits.population import Guesser, invent_collection
from validation.audit.estimates import estimate, score_exactly
from validation.audit.mixing import Auditor
from validation.audit.posterior import draw_coefficients
from validation.audit.sampling import draw_frame
from validation.discovery import mark_discoveries
from validation.pool import Judgments
from validation.records import Verdict
from validation.replay import serve

MEASURES = ("precision", "recall", "f1")


def score_officially(collection):
    scorer = collection.build_scorer()
    return [scorer.score(line.response for line in run.lines) for run in collection.runs]


def audit_until(collection, share, *, seed=0, **flaws):
    pool, strategy = collection.pool, Guesser(collection, seed=seed, **flaws)
    auditor, judgments = Auditor(pool, seed=seed, start=0.1), Judgments(len(pool))
    list(islice(serve(strategy, collection.rows, judgments, auditor), round(share * len(pool))))
    return auditor.estimate(judgments), judgments


@settings(max_examples=40, deadline=None, derandomize=True)
@given(year=st.sampled_from([2010, 2012, 2013, 2014]), seed=st.integers(0, 999))
def test_a_pool_judged_in_full_scores_as_the_official_scorer_does(year, seed):
    collection, random = invent_collection(6, year=year, seed=seed), np.random.default_rng(seed)
    # Mixed and missing classes, repeated lines and an empty run are where the two could part.
    key = [
        replace(row, verdict=random.choice(np.array(Verdict, dtype=object)), eclass=int(random.integers(3)))
        for row in collection.key
    ]
    first = collection.runs[0]
    runs = [*collection.runs, replace(first, name="twice", lines=first.lines * 2), replace(first, name="-", lines=[])]
    collection = replace(collection, key=key, runs=runs)
    estimates = score_exactly(collection.pool, collection.judgments)
    assert estimates.unfound == (0, 0, 0)
    for run, score in zip(estimates.runs, score_officially(collection), strict=True):
        for measure in MEASURES:
            assert getattr(run, measure) == pytest.approx([getattr(score, measure)] * 3, abs=1e-12)


@pytest.mark.parametrize(
    ("share", "flaws"),
    [(0.25, {}), (0.25, {"slope": 2, "shift": -2}), (0.25, {"slope": 0.3, "shift": 2}), (0.5, {})],
    ids=["calibrated", "sure that little is left", "sure that much is left", "the queue went on long after"],
)
def test_intervals_hold_the_truth_without_being_vacuous(share, flaws):
    held, widths = {name: [] for name in ("unfound", *MEASURES)}, []
    for seed in range(20):
        collection = invent_collection(80, seed=seed)
        estimates, judgments = audit_until(collection, share, seed=seed, **flaws)
        classes, found = (mark_discoveries(collection.pool, j).sum() for j in (collection.judgments, judgments))
        held["unfound"].append(estimates.unfound.low <= classes - found <= estimates.unfound.high)
        widths.append((estimates.unfound.high - estimates.unfound.low) / classes)
        for run, score in zip(estimates.runs, score_officially(collection), strict=True):
            for name in MEASURES:
                held[name].append(
                    getattr(run, name).low - 1e-9 <= getattr(score, name) <= getattr(run, name).high + 1e-9
                )
    coverage = {name: np.mean(hits) for name, hits in held.items()}
    assert min(coverage.values()) >= 0.8, coverage
    assert np.mean(widths) < 0.5


def test_estimates_wait_for_the_sample_repeat_and_end_exact():
    collection = invent_collection(40)
    assert audit_until(collection, 0.05)[0] is None
    assert audit_until(collection, 0.12)[0] is None
    assert audit_until(collection, 0.3)[0] == audit_until(collection, 0.3)[0] is not None
    assert audit_until(collection, 1)[0] == score_exactly(collection.pool, collection.judgments)


@pytest.mark.parametrize("verdict", [Verdict.WRONG, Verdict.CORRECT])
def test_a_sample_of_one_verdict_throughout_still_leaves_doubt(verdict):
    pool = invent_collection(40).pool
    judgments = Judgments(len(pool))
    frame = draw_frame(pool, judgments, np.zeros(len(pool)), seed=0)
    for index in frame.responses[:60]:
        judgments.record(index, verdict)
    unfound = estimate(pool, judgments, frame, 60, seed=0).unfound
    assert 0 <= unfound.low < unfound.high <= len(pool) - 60


def test_the_posterior_of_a_rare_event_matches_numerical_integration():
    outcome, grid = np.arange(300) < 6, np.linspace(-10, 2, 2000)
    density = np.exp(-((grid / 3) ** 2) / 2) * expit(grid) ** 6 * expit(-grid) ** 294
    random, ones = np.random.default_rng(0), np.ones(300)
    draws = 3 * draw_coefficients(3 * ones[:, None], outcome, offset=0 * ones, weight=ones, draws=20_000, random=random)
    assert expit(draws).mean() == pytest.approx(np.average(expit(grid), weights=density), rel=0.02)
    assert draws.std() == pytest.approx(np.sqrt(np.cov(grid, aweights=density, bias=True)), rel=0.1)
