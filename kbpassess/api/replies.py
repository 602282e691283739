"""Turns what an operation returns into JSON."""

import dataclasses
import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from django.core.paginator import Paginator
from django.db.models import Model
from django.http import Http404
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.utils.urls import replace_query_param

from kbpassess.paging import PAGE_SIZE

FILE = object()


class Paged(NamedTuple):
    row: Any


@dataclasses.dataclass(frozen=True)
class Described:
    """Rows for `Paged` that are turned into results a page at a time, so that a page takes a few queries."""

    rows: Any
    describe: Callable[[list[Any]], Iterable[Any]]


class PageFilters(serializers.Serializer):
    page = serializers.IntegerField(min_value=1, default=1)
    page_size = serializers.IntegerField(min_value=1, max_value=500, default=PAGE_SIZE)


def is_serializer(shape: object) -> bool:
    return isinstance(shape, type) and issubclass(shape, serializers.BaseSerializer)


def present(shape: Any, value: Any, request: Request) -> Any:
    if shape is None:
        return None
    if isinstance(shape, Paged):
        return _present_page(shape.row, value, request)
    return _simplify(shape(value).data if is_serializer(shape) else value)


def _present_page(row: Any, rows: Any, request: Request) -> dict[str, Any]:
    asked = PageFilters(data=request.query_params.dict())
    asked.is_valid(raise_exception=True)
    listed = rows if isinstance(rows, Described) else Described(rows, list)
    pages, number = Paginator(listed.rows, asked.validated_data["page_size"]), asked.validated_data["page"]
    if number > pages.num_pages:
        raise Http404(f"The last page is {pages.num_pages}.")

    def link(to: int) -> str | None:
        return replace_query_param(request.build_absolute_uri(), "page", to) if to in pages.page_range else None

    results = [present(row, one, request) for one in listed.describe(list(pages.page(number)))]
    return {"count": pages.count, "next": link(number + 1), "previous": link(number - 1), "results": results}


def _simplify(value: Any) -> Any:
    """Records become objects, a model its id, and a figure that is not defined null, as JSON has no NaN."""
    if isinstance(value, Model):
        return value.pk
    if dataclasses.is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    elif hasattr(value, "_asdict"):
        value = value._asdict()
    elif hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): _simplify(part) for key, part in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        return [_simplify(part) for part in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
