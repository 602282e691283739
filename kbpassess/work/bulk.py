"""Writes rows by the hundred thousand, several times faster than building a model instance for each."""

import time
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar, cast

from django.db import connection
from django.db.models import Field, JSONField, Model
from django.utils import timezone

from kbpassess.work.models import Lease

T = TypeVar("T")
Row = Sequence[Any]

TURN_ROWS = 4000
PAUSE_SECONDS = 0.05


def batch(items: Iterable[T], size: int = 900) -> Iterator[list[T]]:
    """Yield lists of up to `size` items. The default suits an SQL `IN`."""
    remaining = iter(items)
    while chunk := list(islice(remaining, size)):
        yield chunk


def take_turns(items: Iterable[T], size: int = TURN_ROWS) -> Iterator[list[T]]:
    """Yield batches to write in a transaction each, pausing between them while people are judging.

    SQLite has no queue of writers: without the pause a waiting verdict would keep finding the lock taken.
    """
    for chunk in batch(items, size):
        yield chunk
        if Lease.objects.filter(expires_at__gt=timezone.now()).exists():
            time.sleep(PAUSE_SECONDS)


def insert_rows(model: type[Model], names: Sequence[str], rows: Iterable[Row], *, replace: bool = False) -> None:
    """Insert into the model's own table. With `replace`, overwrite a row that has the same first field."""
    columns = _quote_columns(model, names)
    sql = f"INSERT INTO {_quote_table(model)} ({', '.join(columns)}) VALUES ({', '.join(['%s'] * len(columns))})"
    if replace:
        sql += f" ON CONFLICT ({columns[0]}) DO UPDATE SET " + ", ".join(f"{c} = excluded.{c}" for c in columns[1:])
    _execute(sql, model, names, rows)


def update_rows(model: type[Model], names: Sequence[str], rows: Iterable[Row]) -> None:
    """Set the named fields from rows that end with the primary key."""
    settings = ", ".join(f"{column} = %s" for column in _quote_columns(model, names))
    (pk,) = _quote_columns(model, [model._meta.pk.name])
    _execute(f"UPDATE {_quote_table(model)} SET {settings} WHERE {pk} = %s", model, names, rows)


def _execute(sql: str, model: type[Model], names: Sequence[str], rows: Iterable[Row]) -> None:
    if json_at := {i for i, name in enumerate(names) if isinstance(model._meta.get_field(name), JSONField)}:
        adapt = connection.ops.adapt_json_value
        rows = ([adapt(v, None) if i in json_at and v is not None else v for i, v in enumerate(row)] for row in rows)
    with connection.cursor() as cursor:
        cursor.executemany(sql, list(rows))


def _quote_table(model: type[Model]) -> str:
    return connection.ops.quote_name(model._meta.db_table)


def _quote_columns(model: type[Model], names: Sequence[str]) -> list[str]:
    return [connection.ops.quote_name(str(cast(Field, model._meta.get_field(name)).column)) for name in names]
