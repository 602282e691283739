"""The validator and the queue's order, judged by what they find in the sample."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from kbpassess.formats.collection import read_collection
from tests.installation import SAMPLE
from validation.order import order_queue
from validation.pool import Judgments
from validation.records import RIGHT
from validation.validator import Validator


@pytest.fixture(scope="module")
def sample():
    """The pool, and the key's row for each of its responses."""
    collection = read_collection(SAMPLE)
    return collection.pool, collection.rows


def test_the_head_of_the_queue_holds_more_facts_than_a_random_draw(sample):
    pool, rows = sample

    def count_facts(order):
        return len({(rows[i].response.pair, rows[i].eclass) for i in order[:200] if rows[i].verdict in RIGHT})

    judgments = Judgments(len(pool))
    order = order_queue(pool, judgments, Validator(pool).estimate(judgments).confidence)
    assert sorted(order) == list(range(len(pool)))
    by_chance = np.mean([count_facts(np.random.default_rng(seed).permutation(order)) for seed in range(20)])
    assert count_facts(order) > 1.2 * by_chance


def test_verdicts_improve_the_estimates_of_other_responses(sample):
    pool, rows = sample
    validator, judgments = Validator(pool), Judgments(len(pool))
    before = validator.estimate(judgments).confidence
    for index in range(0, len(pool), 2):
        judgments.record(index, rows[index].verdict)
    after = validator.estimate(judgments).confidence
    right = [row.verdict in RIGHT for row in rows[1::2]]
    assert roc_auc_score(right, after[1::2]) > roc_auc_score(right, before[1::2]) > 0.5
    assert sorted(order_queue(pool, judgments, after)) == list(range(1, len(pool), 2))
