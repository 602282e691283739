"""Turns a queryset into SQL once. For the small queries behind every verdict, that is most of what they cost."""

from collections.abc import Callable, Sequence
from copy import copy
from functools import lru_cache
from typing import Any, TypeVar

from django.core.exceptions import EmptyResultSet
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Expression, Field, QuerySet, Value

Row = TypeVar("Row")

KEPT_SHAPES = 512

_GAP = "\0"


class _Blank(Expression):
    """Stands for an argument, which is one value or a list."""

    def __init__(self, place: int, is_empty: bool) -> None:
        super().__init__(Field())
        self.place, self.is_empty = place, is_empty

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, tuple[Any, ...]]:
        if self.is_empty:
            raise EmptyResultSet
        return _GAP, (self,)


def compiled(select: Callable[..., QuerySet[Any, Row]]) -> Callable[..., list[Row]]:
    """Make a function that builds a queryset return its rows, and build it only once for each shape.

    Positional arguments reach it as blanks, fit only to be compared with a column: ids, texts, times, UUIDs, or lists
    of them for `__in`, and never None. Keyword arguments reach it as they are, and each value makes a new shape.
    """

    @lru_cache(KEPT_SHAPES)
    def prepare(empties: tuple[bool, ...], **fixed: Any) -> tuple[Any, Any, str, Sequence[Any]]:
        queryset = select(*(_Blank(*blank) for blank in enumerate(empties)), **fixed)
        compiler = queryset.query.get_compiler(DEFAULT_DB_ALIAS, elide_empty=False)
        sql, parameters = compiler.as_sql()
        return queryset, compiler, sql, parameters

    def fetch(*values: Any, **fixed: Any) -> list[Row]:
        queryset, compiler, sql, parameters = prepare(tuple(value == [] for value in values), **fixed)
        # Threads share what is prepared, so each reads through copies, on its own connection.
        compiler, queryset = copy(compiler), queryset.all()
        compiler.connection = connections[DEFAULT_DB_ALIAS]
        compiler.as_sql = lambda: _fill(sql, parameters, values)
        queryset.query.get_compiler = lambda *_, **__: compiler
        return list(queryset)

    return fetch


def _fill(sql: str, parameters: Sequence[Any], values: Sequence[Any]) -> tuple[str, list[Any]]:
    """Give each gap as many placeholders as its argument has values. The values themselves never enter the SQL."""
    filled: list[Any] = []
    for parameter in parameters:
        if isinstance(parameter, _Blank):
            given = values[parameter.place]
            listed = given if isinstance(given, list) else [given]
            sql = sql.replace(_GAP, ", ".join(["%s"] * len(listed)), 1)
            filled += map(_adapt, listed)
        else:
            filled.append(parameter)
    return sql, filled


def _adapt(value: Any) -> Any:
    if type(value) in (int, str):
        return value
    return Value(value).output_field.get_db_prep_value(value, connections[DEFAULT_DB_ALIAS])
