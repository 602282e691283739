from dataclasses import replace
from importlib.resources import files

import numpy as np
import pytest

from kbpassess.formats.collection import read_collection
from validation.replay import replay
from validation.strategies.contract import Ranking, Setup


@pytest.fixture(scope="module")
def collection():
    return read_collection(files("kbpassess") / "sample" / "harbour-news", without_documents=True)


@pytest.fixture
def spy(monkeypatch):
    class Spy:
        """Serves the pool in its own order, and notes what it is shown."""

        seen = []

        def __init__(self, name, pool, setup):
            Spy.key = setup.key

        def rank(self, judgments):
            self.seen.append(np.flatnonzero(judgments.judged | judgments.right).tolist())
            return Ranking(np.flatnonzero(~judgments.judged).tolist(), np.full(len(judgments.judged), 0.5), "", list)

        def patience(self, judgments):
            return 10

    monkeypatch.setattr("validation.replay.build_strategy", Spy)
    return Spy


def test_a_strategy_sees_only_the_verdicts_on_what_it_served(collection, spy):
    replay(collection, "live", Setup(key=collection.judgments))
    assert spy.key is None
    assert spy.seen == [list(range(served)) for served in range(0, len(collection.pool), 10)]


def test_an_oracle_is_given_the_key(collection, spy):
    replay(collection, "f1", Setup())
    assert spy.key.judged.all()


def test_stopping_early_gives_the_same_effort(collection, spy):
    whole, part = replay(collection, "live", Setup()), replay(collection, "live", Setup(), until=0.8)
    assert len(part.served) == part.effort(0.8) == whole.effort(0.8)
    assert part.effort(0.95) is None


def test_responses_that_the_key_lacks_are_left_out(collection, spy):
    rows = collection.rows[::2]
    assert replay(replace(collection, key=rows), "live", Setup()).rows == rows


@pytest.mark.parametrize("name", ["live", "maxmean", "random"])
def test_an_audit_serves_the_same_pool_and_is_counted_apart(collection, name):
    plain, audited = replay(collection, name, Setup()), replay(collection, name, Setup(), audit=True)
    assert sorted(audited.served) == sorted(plain.served)
    assert audited.served.tolist() != plain.served.tolist()
    assert plain.audit_cost(0.9) == 0 < audited.audit_cost(0.9) < audited.effort(0.9)
