"""A table as lines of JSON that mean the same to either database: the columns, then lists of rows.

The standard library's JSON is used because it keeps infinities and integers of any size.
"""

import json
from base64 import b64encode
from collections.abc import Iterator
from typing import IO, Any

from django.db import connection, models
from django.db.models.functions import Cast

from kbpassess.work.bulk import batch, copy_rows

_ROWS_A_LINE = 500
_PLAIN = (
    models.IntegerField | models.FloatField | models.BooleanField | models.CharField | models.TextField
) | models.JSONField


def write_rows(model: type[models.Model], file: IO[bytes]) -> int:
    """Write the model's own table, without the columns that it inherits. Return the number of rows."""
    fields = [field for field in model._meta.local_fields if field.concrete and not field.generated]
    # As text, JSON's null stays apart from SQL's, and nothing is parsed only to be written again.
    columns = [Cast(f.name, models.TextField()) if isinstance(f, models.JSONField) else f.attname for f in fields]
    rows = model._base_manager.order_by().values_list(*columns).iterator(_ROWS_A_LINE)
    file.write(_encode([field.name for field in fields]))
    written = 0
    for chunk in batch(rows, _ROWS_A_LINE):
        file.write(_encode(chunk))
        written += len(chunk)
    return written


def load_rows(model: type[models.Model], file: IO[bytes]) -> None:
    """Insert past the model, whose defaults and `auto_now_add` would replace what was stored."""
    fields: list[Any] = [model._meta.get_field(name) for name in json.loads(file.readline())]
    quote = connection.ops.quote_name
    target = f"{quote(model._meta.db_table)} ({', '.join(quote(field.column) for field in fields)})"
    if connection.vendor == "postgresql":
        copy_rows(target, _decode(fields, file))
        return
    with connection.cursor() as cursor:
        for chunk in batch(_decode(fields, file), _ROWS_A_LINE):
            cursor.executemany(f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(fields))})", chunk)


def _encode(values: list[Any]) -> bytes:
    return json.dumps(values, separators=(",", ":"), default=_spell).encode() + b"\n"


def _spell(value: object) -> str:
    """Return the text that the field's `to_python` reads back."""
    return b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def _decode(fields: list[Any], file: IO[bytes]) -> Iterator[list[Any]]:
    spelt = [(at, field) for at, field in enumerate(fields) if not _is_plain(field)]
    for line in file:
        for row in json.loads(line):
            for at, field in spelt:
                if row[at] is not None:
                    row[at] = field.get_db_prep_save(field.to_python(row[at]), connection)
            yield row


def _is_plain(field: Any) -> bool:
    return _is_plain(field.target_field) if field.is_relation else isinstance(field, _PLAIN)
