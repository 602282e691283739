"""Reads the database as it stood at one moment, without making any writer wait."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection

# The connection's own transactions are IMMEDIATE on SQLite, and one of those would hold up every verdict.
_BEGIN = {"sqlite": "BEGIN DEFERRED", "postgresql": "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"}


@contextmanager
def read_snapshot() -> Iterator[None]:
    """Nothing may be written inside. A transaction that is open already is left as it is."""
    if connection.in_atomic_block:
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute(_BEGIN[connection.vendor])
    try:
        yield
    finally:
        connection.rollback()
