"""Opens the installation for commands that need its database."""

import os
from typing import TYPE_CHECKING

from kbpassess.errors import Refusal

if TYPE_CHECKING:
    from kbpassess.evaluations.models import Evaluation


def open_database(*, migrate: bool = True) -> None:
    """Set Django up and bring the schema up to date."""
    import django
    from django.core.management import call_command
    from django.db import OperationalError, connection
    from django.db.migrations.executor import MigrationExecutor

    from kbpassess.home import hold_home_lock

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "kbpassess.settings")
    django.setup()
    with hold_home_lock():
        try:
            executor = MigrationExecutor(connection)
        except OperationalError as error:
            raise Refusal(f"The database cannot be opened: {error}") from error
        if migrate and executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, skip_checks=True)


def find_evaluation(name: str) -> "Evaluation":
    from kbpassess.evaluations.creation import find_named
    from kbpassess.evaluations.models import Evaluation

    if evaluation := find_named(name):
        return evaluation
    names = (
        ", ".join(Evaluation.objects.filter(deleted_at=None).order_by("name").values_list("name", flat=True)) or "none"
    )
    raise Refusal(f"There is no evaluation named {name!r}. There are: {names}. `./run import` creates one.")
