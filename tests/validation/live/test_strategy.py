"""The live model, judged by what it finds in the sample."""

import json
import re
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from kbpassess.formats.collection import read_collection
from tests.installation import SAMPLE
from validation.live.order import value_for_scores
from validation.live.strategy import Live
from validation.pool import Judgments
from validation.replay import replay
from validation.strategies.building import load_shipped_weights, train_weights
from validation.strategies.catalogue import Aim
from validation.strategies.contract import TOLERANCE, Setup


@pytest.fixture(scope="module")
def sample():
    return read_collection(SAMPLE)


@pytest.fixture(scope="module")
def shipped():
    return Setup(load_shipped_weights("live"))


def judge(collection, indices):
    judgments = Judgments(len(collection.pool))
    for index in indices:
        judgments.record(index, collection.rows[index].verdict, collection.rows[index].eclass)
    return judgments


def find_effort(collection, name, setup):
    return replay(collection, name, setup, until=0.9).effort(0.9)


@pytest.mark.parametrize("is_trained", [True, False])
@pytest.mark.parametrize("has_documents", [True, False])
def test_it_beats_run_votes_with_or_without_training_and_documents(sample, shipped, is_trained, has_documents):
    collection = sample if has_documents else replace(sample, documents={})
    assert find_effort(collection, "live", shipped if is_trained else Setup()) < find_effort(sample, "votes", Setup())


def test_verdicts_improve_the_estimates_of_other_responses(sample, shipped):
    live, right = Live(sample.pool, shipped), sample.judgments.right[1::2]
    before = live.rank(judge(sample, [])).confidence[1::2]
    after = live.rank(judge(sample, range(0, len(sample.pool), 2))).confidence[1::2]
    assert roc_auc_score(right, after) > roc_auc_score(right, before) > 0.75


def test_verdicts_overrule_weights_that_point_the_wrong_way(sample, shipped):
    backwards = {family: {name: -w for name, w in table.items()} for family, table in shipped.weights["text"].items()}
    live, right = Live(sample.pool, Setup({**shipped.weights, "text": backwards})), sample.judgments.right[1::2]
    assert roc_auc_score(right, live.rank(judge(sample, [])).confidence[1::2]) < 0.25
    assert roc_auc_score(right, live.rank(judge(sample, range(0, len(sample.pool), 2))).confidence[1::2]) > 0.8


def test_undoing_every_verdict_restores_the_first_ranking(sample, shipped):
    live = Live(sample.pool, shipped)
    first = list(live.rank(judge(sample, [])).order)
    live.rank(judge(sample, first[:100]))
    assert list(live.rank(judge(sample, [])).order) == first


def test_other_citations_of_a_right_answer_go_to_the_back_and_say_why(sample, shipped):
    pool, live = sample.pool, Live(sample.pool, shipped)
    order = live.rank(judge(sample, [])).order
    found = next(i for i in order if sample.judgments.right[i] and (pool.answer == pool.answer[i]).sum() > 1)
    ranking = live.rank(judge(sample, [found]))
    order = np.array(list(ranking.order))
    places = np.flatnonzero(pool.answer[order] == pool.answer[found])
    assert places.min() > len(pool) / 3
    assert all("repeats a class" in reason for reason in ranking.explain(order[places]))
    assert re.fullmatch(r"For: [^{}]+\.", ranking.explain(order[:1])[0])


def test_near_equal_responses_come_entity_by_entity(sample, shipped):
    ranking = Live(sample.pool, shipped).rank(judge(sample, []))
    order, by_priority = np.array(list(ranking.order)), np.argsort(-ranking.priority)
    assert (ranking.priority[by_priority] / ranking.priority[order]).max() <= 1 + TOLERANCE
    changes = [np.count_nonzero(np.diff(sample.pool.query[served[:100]])) for served in (order, by_priority)]
    assert changes[0] < 0.8 * changes[1]


def test_it_turns_to_the_scores_once_classes_dry_up_unless_told_otherwise(sample, shipped):
    served = replay(sample, "live", replace(shipped, aim=Aim.CLASSES))
    late = served.served[: np.flatnonzero(served.discoveries)[-1] + 101]

    def describe(aim, judged):
        return Live(sample.pool, replace(shipped, aim=aim)).rank(judge(sample, judged)).method

    assert "new classes" in describe(Aim.AUTOMATIC, late[:50])
    assert "scores" in describe(Aim.AUTOMATIC, late)
    assert "new classes" in describe(Aim.CLASSES, late)
    assert "scores" in describe(Aim.SCORES, [])


def test_doubtful_responses_that_many_runs_share_tell_most_about_scores(sample):
    pool = sample.pool
    confidence = np.where(np.arange(len(pool)) % 2, 0.5, 0.999)
    value, runs = value_for_scores(pool, confidence, np.ones(len(pool))), np.bincount(pool.lines.response)
    assert value[1::2].min() > value[::2].max()
    assert value[1::2][runs[1::2] > 2].min() > value[1::2][runs[1::2] == 1].max()


def test_trained_weights_are_plain_data_that_name_no_run_team_or_query(sample):
    text = json.dumps(train_weights("live", [(sample.pool, sample.judgments)]))
    names = [*sample.pool.runs, *sample.queries, *(query.name for query in sample.queries.values())]
    assert not [name for name in names if name.lower() in text.lower()]
    assert not re.search("given by|of team|the query is", text)


def test_training_on_some_queries_helps_on_the_others(sample):
    def keep(queries):
        return replace(sample, pairs=[pair for pair in sample.pairs if pair[0] in queries])

    seen, unseen = keep(list(sample.queries)[::2]), keep(list(sample.queries)[1::2])
    setups = Setup(train_weights("live", [(seen.pool, seen.judgments)])), Setup()
    trained, untrained = (Live(unseen.pool, setup).rank(judge(unseen, [])).confidence for setup in setups)
    assert roc_auc_score(unseen.judgments.right, trained) > roc_auc_score(unseen.judgments.right, untrained)


@pytest.mark.parametrize("judged", [0, 1])
def test_one_response_and_no_queries_are_enough_to_train_and_rank(sample, judged):
    tiny = replace(sample, runs=[replace(sample.runs[0], lines=sample.runs[0].lines[:1])], queries={})
    weights = train_weights("live", [(tiny.pool, judge(tiny, range(judged)))])
    ranking = Live(tiny.pool, Setup(weights)).rank(judge(tiny, range(judged)))
    assert list(ranking.order) == [0][judged:]
    assert 0 < ranking.confidence[0] < 1
    assert ranking.explain(np.array([0]))[0].startswith("Nothing stands out.")
