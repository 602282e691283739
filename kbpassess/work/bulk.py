"""Writes rows by the hundred thousand, several times faster than building a model instance for each."""

from collections.abc import Iterable, Iterator, Sequence, Sized
from contextlib import contextmanager
from itertools import chain, groupby, islice
from typing import Any, TypeVar, cast

from django.db import connection, transaction
from django.db.backends.utils import CursorWrapper
from django.db.models import Field, JSONField, Model
from django.db.models.expressions import RawSQL

T = TypeVar("T")
Row = Sequence[Any]

TURN_ROWS = 2500
"""How many rows a long write puts in one transaction, which is what a verdict may have to wait for."""

COPY_ROWS = 200
"""From this many rows on, PostgreSQL takes them by COPY."""

_STATEMENT_VALUES = 900


def batch(items: Iterable[T], size: int = 900) -> Iterator[list[T]]:
    """Yield lists of up to `size` items. The default suits an SQL `IN`."""
    remaining = iter(items)
    while chunk := list(islice(remaining, size)):
        yield chunk


def bind_list(values: Sequence[str]) -> RawSQL:
    """Return the values, at least one, for an `__in` filter. Django takes longer to prepare them than to find them."""
    return RawSQL(_list_marks(values), values)


def take_turns(items: Iterable[T], size: int = TURN_ROWS) -> Iterator[list[T]]:
    """Yield batches to write in a transaction each, so that other writers get their turn in between."""
    return batch(items, size)


def analyse_tables(*models: type[Model]) -> None:
    """Tell PostgreSQL's planner about new rows now. Until autovacuum does, it plans as if they were not there."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(f"ANALYZE (SKIP_LOCKED) {', '.join(map(_quote_table, models))}")


def insert_rows(model: type[Model], names: Sequence[str], rows: Iterable[Row], *, replace: bool = False) -> None:
    """Insert into the model's own table. With `replace`, overwrite a row that has the same first field."""
    columns = _quote_columns(model, names)
    target = f"{_quote_table(model)} ({', '.join(columns)})"
    conflict = f"ON CONFLICT ({columns[0]}) DO UPDATE SET " + ", ".join(f"{c} = excluded.{c}" for c in columns[1:])
    if not (listed := _adapt(model, names, rows)):
        return
    with connection.cursor() as cursor:
        if not _suits_copy(listed):
            # SQLite opens the table, its indexes and its counter of ids anew for each statement.
            size = _STATEMENT_VALUES // len(columns) if connection.vendor == "sqlite" else 1
            for length, batches in groupby(batch(listed, size), len):
                values = ", ".join([f"({_list_marks(columns)})"] * length)
                flat = [list(chain.from_iterable(some)) for some in batches]
                _execute_each(cursor, f"INSERT INTO {target} VALUES {values} {conflict if replace else ''}", flat)
        elif replace:
            with _copy_aside(model, columns, listed) as aside:
                cursor.execute(f"INSERT INTO {target} SELECT * FROM {aside} {conflict}")
        else:
            copy_rows(target, listed)


def update_rows(model: type[Model], names: Sequence[str], rows: Iterable[Row]) -> None:
    """Set the named fields from rows that end with the primary key."""
    table, (*columns, pk) = _quote_table(model), _quote_columns(model, [*names, model._meta.pk.name])
    if not (listed := _adapt(model, names, rows)):
        return
    with connection.cursor() as cursor:
        if _suits_copy(listed):
            with _copy_aside(model, [*columns, pk], listed) as aside:
                settings = ", ".join(f"{column} = {aside}.{column}" for column in columns)
                # Naming the ids keeps the planner, which knows nothing of the new table, from scanning the old one.
                chosen = f"{table}.{pk} = {aside}.{pk} AND {table}.{pk} = ANY(ARRAY(SELECT {pk} FROM {aside}))"
                cursor.execute(f"UPDATE {table} SET {settings} FROM {aside} WHERE {chosen}")
        else:
            settings = ", ".join(f"{column} = %s" for column in columns)
            _execute_each(cursor, f"UPDATE {table} SET {settings} WHERE {pk} = %s", listed)


def _execute_each(cursor: CursorWrapper, sql: str, rows: Sequence[Row]) -> None:
    if len(rows) == 1:  # As for one verdict. psycopg's `executemany` would open and close a pipeline for it.
        cursor.execute(sql, rows[0])
    else:
        cursor.executemany(sql, rows)


def _adapt(model: type[Model], names: Sequence[str], rows: Iterable[Row]) -> list[Row]:
    if json_at := {i for i, name in enumerate(names) if isinstance(model._meta.get_field(name), JSONField)}:
        adapt = connection.ops.adapt_json_value
        rows = ([adapt(v, None) if i in json_at and v is not None else v for i, v in enumerate(row)] for row in rows)
    return list(rows)


def _list_marks(values: Sized) -> str:
    return ", ".join(["%s"] * len(values))


def _suits_copy(rows: Sequence[Row]) -> bool:
    return connection.vendor == "postgresql" and len(rows) >= COPY_ROWS


def copy_rows(target: str, rows: Iterable[Row]) -> None:
    """Add rows by PostgreSQL's COPY. `target` is a quoted table, perhaps with its columns."""
    with (
        connection.cursor() as cursor,
        connection.wrap_database_errors,
        cursor.copy(f"COPY {target} FROM STDIN") as copy,
    ):
        for row in rows:
            copy.write_row(row)


@contextmanager
def _copy_aside(model: type[Model], columns: Sequence[str], rows: Iterable[Row]) -> Iterator[str]:
    """Yield the name of a temporary table that holds the rows, since COPY can only add."""
    with transaction.atomic(savepoint=False), connection.cursor() as cursor:
        cursor.execute(
            f"CREATE TEMPORARY TABLE aside AS SELECT {', '.join(columns)} FROM {_quote_table(model)} LIMIT 0"
        )
        copy_rows("aside", rows)
        yield "aside"
        cursor.execute("DROP TABLE aside")


def _quote_table(model: type[Model]) -> str:
    return connection.ops.quote_name(model._meta.db_table)


def _quote_columns(model: type[Model], names: Sequence[str]) -> list[str]:
    return [connection.ops.quote_name(str(cast(Field, model._meta.get_field(name)).column)) for name in names]
