"""The judging loop does the same work however large the pool is."""

import pytest
from django.db import connection

from kbpassess.pool.models import Response
from kbpassess.work.models import Task

PADDING = 3000


def count_steps(work):
    """Return how many instructions SQLite ran, which unlike a timing is always the same."""
    steps = []
    connection.connection.set_progress_handler(lambda: steps.append(1), 1)
    try:
        work()
    finally:
        connection.connection.set_progress_handler(None, 1)
    return len(steps)


@pytest.mark.skipif(connection.vendor != "sqlite", reason="Only SQLite counts its steps.")
@pytest.mark.parametrize("mixing", [{}, {"double_share": 50, "check_rate": 50}])
def test_a_verdict_and_the_next_item_do_not_walk_the_pool(evaluation, assessor, colleague, mixing):
    type(evaluation).objects.filter(pk=evaluation.pk).update(**mixing)
    colleague.call("api-next")
    first, *rest = assessor.deal()

    def pad(label, size):
        Task.objects.bulk_create(
            Task(evaluation=evaluation, kind=Response.KIND, key=f"{label}{n}", active=True, position=1, verdict=verdict)
            for n, verdict in zip(range(size), ["", "wrong"] * size, strict=False)
        )

    def lap():
        assessor.judge(first)
        assessor.deal(*rest)

    pad("a", 200)
    small = count_steps(lap)
    pad("b", PADDING)
    assert count_steps(lap) < small + PADDING / 2
