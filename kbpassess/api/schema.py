"""What drf-spectacular cannot work out by itself."""

import dataclasses
from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import cache
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

from django.db.models import Model
from drf_spectacular import openapi
from drf_spectacular.extensions import OpenApiSerializerFieldExtension
from drf_spectacular.types import OpenApiTypes
from rest_framework import serializers

from kbpassess.api.replies import FILE, Paged, is_serializer

_SIMPLE: dict[type, dict[str, Any]] = {
    bool: {"type": "boolean"},
    int: {"type": "integer"},
    float: {"type": "number", "nullable": True},
    str: {"type": "string"},
    datetime: {"type": "string", "format": "date-time"},
    Model: {"type": "integer"},
}


class Error(serializers.Serializer):
    detail = serializers.CharField(help_text="What went wrong, in a sentence.")


class AutoSchema(openapi.AutoSchema):
    def get_serializer_name(self, serializer: Any, direction: Any) -> str:
        """Two apps may each have a `Row`."""
        return name_subject(type(serializer)).title().replace("_", "") + type(serializer).__name__


class ClassChoice(OpenApiSerializerFieldExtension):  # type: ignore[no-untyped-call]
    target_class = "kbpassess.assessment.requests.ClassField"

    def map_serializer_field(self, auto_schema: Any, direction: Any) -> dict[str, Any]:
        return {"oneOf": [{"type": "integer", "minimum": 0}, {"type": "string", "enum": ["new"]}]}


def keep_public(endpoints: list[Any]) -> list[Any]:
    """Leave out `sync/`, which belongs to the pages."""
    return [endpoint for endpoint in endpoints if endpoint[0].startswith("/api/")]


def name_subject(declared: Any) -> str:
    """Return the app that a function or class is in, or within the API's own package its module."""
    parts: list[str] = declared.__module__.split(".")
    return parts[-1] if parts[1] == "api" else parts[1]


def describe_replies(shape: Any, status: int) -> dict[Any, Any]:
    if shape is FILE:
        return {(status, "*/*"): OpenApiTypes.BINARY, "4XX": Error}
    if isinstance(shape, Paged):
        return {status: _describe_page(shape.row), "4XX": Error}
    return {status: shape if shape is None or is_serializer(shape) else describe_type(shape), "4XX": Error}


@cache
def _describe_page(row: Any) -> Any:
    if not is_serializer(row):
        link = {"type": "string", "nullable": True}
        results = {"type": "array", "items": describe_type(row)}
        return _describe_object({"count": _SIMPLE[int], "next": link, "previous": link, "results": results})
    fields = {name: serializers.URLField(allow_null=True) for name in ("next", "previous")}
    page = {"count": serializers.IntegerField(), **fields, "results": row(many=True), "__module__": row.__module__}
    return type(f"{row.__name__}Page", (serializers.Serializer,), page)


def describe_type(hint: Any) -> dict[str, Any]:
    origin, parts = get_origin(hint) or hint, get_args(hint)
    if origin in (Union, UnionType):
        choices = [describe_type(part) for part in parts if part is not NoneType]
        return (choices[0] if len(choices) == 1 else {"anyOf": choices}) | {"nullable": NoneType in parts}
    if not isinstance(origin, type):
        return {}
    if dataclasses.is_dataclass(origin) or hasattr(origin, "_fields"):
        return _describe_object({name: describe_type(part) for name, part in get_type_hints(origin).items()})
    for kind, described in _SIMPLE.items():
        if issubclass(origin, kind):
            return dict(described)
    if issubclass(origin, Mapping):
        return {"type": "object", "additionalProperties": describe_type(parts[1]) if len(parts) > 1 else {}}
    if issubclass(origin, Sequence | set | frozenset):
        return {"type": "array", "items": describe_type(parts[0]) if len(set(parts) - {...}) == 1 else {}}
    return {}


def _describe_object(properties: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties)}
