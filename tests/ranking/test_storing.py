import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from kbpassess.ranking.models import Proposal
from kbpassess.ranking.storing import Entry, store_order
from kbpassess.work.models import Task


@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite has one writer at a time.")
@pytest.mark.django_db(transaction=True)
def test_an_order_is_stored_beside_a_verdict_and_reaches_its_item_afterwards(evaluation, ids):
    order = sorted(ids.values(), reverse=True)
    ranking = evaluation.rankings.latest("version")
    ranking.version += 1
    stored = Proposal.objects.filter(version=ranking.version)

    def store():
        try:
            store_order(ranking, [Entry(pk, 0.5, "", "", None, False) for pk in order], lambda *_: None)
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as threads:
        with evaluation.lock():
            Task.objects.filter(pk=order[1]).update(verdict="wrong")
            storing, deadline = threads.submit(store), time.monotonic() + 60
            while not stored.exists() and time.monotonic() < deadline:
                time.sleep(0.01)
            assert set(stored.values_list("task", flat=True)) == set(order) - {order[1]}
        storing.result()
    assert list(stored.order_by("task__position").values_list("task", flat=True)) == order
