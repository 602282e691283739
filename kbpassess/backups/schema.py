"""The tables as a set of migrations leaves them. Today's models may be newer than a database or a backup."""

from collections.abc import Iterable

from django.apps.registry import Apps
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model

from kbpassess.errors import Refusal

Migration = tuple[str, str]


def list_applied() -> list[Migration]:
    return sorted(MigrationRecorder(connection).applied_migrations())


def check_known(migrations: Iterable[Migration], subject: str) -> None:
    if unknown := sorted(set(migrations) - set(MigrationLoader(None).graph.nodes)):
        raise Refusal(
            f"{subject} is from a newer release of kbpassess: this one lacks the migration {'.'.join(unknown[0])}. "
            "Upgrade, and try again."
        )


def load_models(migrations: list[Migration]) -> Apps:
    return MigrationLoader(None).project_state(migrations).apps


def list_tables(apps: Apps) -> dict[str, type[Model]]:
    """Return every model that has a table, by the table's name."""
    models = apps.get_models(include_auto_created=True)
    return {model._meta.db_table: model for model in models if model._meta.managed and not model._meta.proxy}


def rebuild_tables(present: Apps, migrations: list[Migration]) -> Apps:
    """Drop the tables that are present, and make those of the migrations, empty."""
    recorded = MigrationRecorder.Migration._meta.db_table
    with connection.schema_editor() as editor:
        for table in {*list_tables(present), recorded} & set(connection.introspection.table_names()):
            editor.execute(editor.sql_delete_table % {"table": editor.quote_name(table)})
    executor, wanted = MigrationExecutor(connection), set(migrations)
    everything = executor.migration_plan(executor.loader.graph.leaf_nodes())
    plan = [(step, backwards) for step, backwards in everything if (step.app_label, step.name) in wanted]
    apps: Apps = executor.migrate(migrations, plan).apps
    with connection.cursor() as cursor:
        for table in list_tables(apps):  # Rows that a migration adds are in the backup too.
            cursor.execute(f"DELETE FROM {connection.ops.quote_name(table)}")
    return apps


def holds_work(apps: Apps) -> bool:
    """Everything that people make belongs to a user or an evaluation."""
    tables = list_tables(apps)
    return any(tables[t]._base_manager.exists() for t in ("accounts_user", "evaluations_evaluation") if t in tables)
