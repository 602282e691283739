from dataclasses import replace

import numpy as np
import pytest

from kbpassess.formats.collection import read_collection
from tests.installation import SAMPLE
from tests.validation.tiny import make_pool, say
from validation.pool import Judgments
from validation.records import Verdict
from validation.replay import serve
from validation.strategies.building import build_strategy, choose_weights
from validation.strategies.catalogue import STRATEGIES
from validation.strategies.contract import Setup

FIXED = [name for name in STRATEGIES if name != "live"]


@pytest.fixture(scope="module")
def sample():
    return read_collection(SAMPLE)


def build(name, pool, key=None):
    return build_strategy(name, pool, Setup(choose_weights(name), key=key or Judgments(len(pool))))


def list_fillers(name, pool, key=None):
    return [pool.responses[index].filler for index in build(name, pool, key).rank(Judgments(len(pool))).order]


@pytest.mark.parametrize("name", FIXED)
def test_a_replay_serves_every_response_once(sample, name):
    served = serve(build(name, sample.pool, sample.judgments), sample.rows, Judgments(len(sample.pool)))
    assert sorted(served) == list(range(len(sample.pool)))


@pytest.mark.parametrize("name", FIXED)
def test_undone_and_changed_verdicts_leave_no_trace(sample, name):
    pool, random = sample.pool, np.random.default_rng(0)
    used = build(name, pool, sample.judgments)
    for share in (0.9, 0.3, 0.6):
        judgments = Judgments(len(pool))
        for index in np.flatnonzero(random.random(len(pool)) < share):
            judgments.record(index, Verdict.CORRECT if random.random() < 0.3 else Verdict.WRONG)
        order = list(used.rank(judgments).order)
        assert sorted(order) == np.flatnonzero(~judgments.judged).tolist()
    assert order == list(build(name, pool, sample.judgments).rank(judgments).order)


@pytest.mark.parametrize("name", FIXED)
@pytest.mark.parametrize("line", [say("Ivo"), say("?", 250.0), say("Ivo", -3.0)])
def test_one_response_is_enough_even_beside_an_empty_run(name, line):
    ranking = build(name, replace(make_pool([line], []), queries={})).rank(Judgments(1))
    assert list(ranking.order) == [0]
    assert 0 <= ranking.confidence[0] <= 1
    assert ranking.explain(np.array([0]))[0].endswith(".")


@pytest.mark.parametrize("name", [name for name in FIXED if name != "random"])
def test_another_citation_of_a_right_answer_goes_to_the_back(name):
    pool = make_pool([say("Ivo", 1), say("ivo", 1, docid="D2"), say("7", 0.1)])
    judgments = Judgments(3)
    judgments.record(0, Verdict.CORRECT)
    assert list(build(name, pool).rank(judgments).order) == [2, 1]


def test_maxmean_follows_its_definition_step_by_step(sample):
    pool, lines, judgments = sample.pool, sample.pool.lines, Judgments(len(sample.pool))
    given = [np.unique(lines.response[lines.run == run]) for run in range(len(pool.runs))]
    served = serve(build("maxmean", pool), sample.rows, judgments)
    while (fresh := ~judgments.judged & ~np.isin(pool.answer, pool.answer[judgments.right])).any():
        rates = np.array([(judgments.right[own].sum() + 1) / (judgments.judged[own].sum() + 2) for own in given])
        choices = np.flatnonzero(fresh[lines.response])
        best = np.lexsort((-np.nan_to_num(lines.confidence[choices]), lines.run[choices], -rates[lines.run[choices]]))
        assert next(served) == lines.response[choices[best[0]]]


def test_votes_count_runs_whatever_they_cite():
    pool = make_pool([say("Pia"), say("Pia", docid="D2"), say("Ivo")], [say("Ivo", docid="D3")])
    assert list_fillers("votes", pool) == ["Ivo", "Ivo", "Pia", "Pia"]


def test_confidence_is_the_highest_that_any_run_states():
    pool = make_pool([say("Una"), say("Ivo", 0.2), say("Pia", 0.5)], [say("Ivo", 0.9)])
    assert list_fillers("confidence", pool) == ["Ivo", "Pia", "Una"]


def test_a_run_with_fillers_of_the_wrong_type_comes_last():
    pool = make_pool([say("Una", 1), say("1998", 0.9)], [say("Ivo", 0.1), say("Pia", 0.2)])
    assert list_fillers("consistency", pool) == ["Pia", "Ivo", "Una", "1998"]


def test_the_oracle_starts_with_the_best_run_and_needs_the_key():
    pool, key = make_pool([say("Una")], [say("Ivo")]), Judgments(2)
    key.record(1, Verdict.CORRECT)
    assert list_fillers("f1", pool, key) == ["Ivo", "Una"]
    with pytest.raises(ValueError, match="needs the key"):
        build_strategy("f1", pool, Setup())


def test_confident_responses_follow_those_that_the_validator_accepts():
    pool = make_pool([say("Una", 0.8), say("1998", 0.95), say("Ivo", 0.1)], *[[say("Ivo", 0.1)]] * 4)
    order = build_strategy("validator-confidence", pool, Setup()).rank(Judgments(3)).order
    assert [pool.responses[index].filler for index in order] == ["Ivo", "1998", "Una"]
