"""Few rows and many take different ways into PostgreSQL, and must arrive the same."""

import pytest
from django.db import IntegrityError, transaction

from kbpassess.ranking.models import Proposal
from kbpassess.work.bulk import COPY_ROWS, insert_rows, update_rows
from kbpassess.work.models import Task

AWKWARD = 'tab\t line\n back\\slash \\N "é" %s'


@pytest.mark.parametrize("size", [2, COPY_ROWS])
def test_rows_are_added_changed_and_replaced(empty, size):
    def add_tasks():
        insert_rows(
            Task, ["evaluation", "kind", "key", "group"], [(empty.pk, "", str(n), None) for n in range(size + 1)]
        )

    add_tasks()
    with pytest.raises(IntegrityError), transaction.atomic():
        add_tasks()
    untouched, *ids = empty.tasks.order_by("pk").values_list("pk", flat=True)
    update_rows(Task, ["outcome", "active", "position"], [({"note": AWKWARD}, True, -(pk << 32), pk) for pk in ids])
    assert list(empty.tasks.order_by("pk").values_list("outcome", "active", "position")) == [
        ({}, False, 0),
        *(({"note": AWKWARD}, True, -(pk << 32)) for pk in ids),
    ]

    fields = ["task", "version", "confidence", "reason", "subject"]
    insert_rows(Proposal, [*fields, "forecast"], [(pk, 1, 0.5, "", "", 0.25) for pk in ids])
    insert_rows(Proposal, fields, [(pk, 2, 1 / 3, AWKWARD, "") for pk in [untouched, *ids]], replace=True)
    assert list(Proposal.objects.order_by("pk").values_list("version", "confidence", "reason", "forecast")) == [
        (2, 1 / 3, AWKWARD, None),
        *[(2, 1 / 3, AWKWARD, 0.25)] * size,
    ]
