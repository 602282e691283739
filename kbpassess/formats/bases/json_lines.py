"""A knowledge base with one JSON object on each line."""

import re
from collections.abc import Iterator
from typing import Any

import orjson

from kbpassess.formats.bases.entries import check_entry, drop_qualifier
from kbpassess.formats.links.rows import clean_type
from kbpassess.formats.problems import BadInputError, Report
from kbpassess.formats.streams import Member
from linking.records import Entry

_FIRST_OBJECT = re.compile(r"(?:\s*(?:#|//|```).*\n)*[\s\[]*(\{.*)")
_SHAPE = 'Write one object on each line, such as {"id": "E1", "name": "Dremmel", "text": "…"}.'
_MOST_LINKS = 2**31


def shows_entries(sample: str) -> bool:
    """Documents have an id and a text too, so it is the name that tells. The sample may cut a long line short."""
    if not (match := _FIRST_OBJECT.match(sample)):
        return False
    try:
        return {"id", "name"} <= set(orjson.loads(match[1]))
    except orjson.JSONDecodeError:
        return '"id"' in match[1] and '"name"' in match[1]


def read_entries(member: Member, report: Report) -> Iterator[tuple[int, Entry]]:
    for number, line in member.read_lines(report):
        try:
            yield number, _parse_entry(line)
        except BadInputError as error:
            report.error(member.name, number, error.message, error.remedy)


def _parse_entry(line: str) -> Entry:
    try:
        # PostgreSQL cannot store a NUL.
        record = orjson.loads(_blank_nuls(line) if "\\u0000" in line else line)
    except orjson.JSONDecodeError as error:
        raise BadInputError(f"The line is not valid JSON: {error.msg}.", _SHAPE) from error
    if not isinstance(record, dict):
        raise BadInputError("The line is not a JSON object.", _SHAPE)
    entry_id, title = _read_text(record.get("id"), "id"), _read_text(record.get("title"), "title")
    name = _read_text(record.get("name"), "name") or drop_qualifier(title)
    check_entry(entry_id, name)
    return Entry(
        entry_id,
        name,
        title,
        _read_text(record.get("text"), "text"),
        clean_type(_read_text(label, "type")) if (label := record.get("type")) else "",
        _read_aliases(aliases) if (aliases := record.get("aliases")) else (),
        _read_anchors(anchors) if (anchors := record.get("anchors")) else {},
        _read_pairs(relations, "relations") if (relations := record.get("relations")) else (),
        _read_pairs(facts, "facts") if (facts := record.get("facts")) else (),
    )


def _blank_nuls(line: str) -> str:
    return re.sub(r"(\\\\)|\\u0000", lambda match: match[1] or " ", line)


def _read_text(value: Any, field: str) -> str:
    if type(value) is str:
        return value.strip()
    if value is None:
        return ""
    if type(value) is int:
        return str(value)
    raise BadInputError(f'A value in "{field}" is not text.', "Write it as one string, in quotation marks.")


def _read_aliases(value: Any) -> tuple[str, ...]:
    values = value if isinstance(value, list) else [value]
    return tuple(filter(None, [_read_text(alias, "aliases") for alias in values]))


def _read_anchors(value: Any) -> dict[str, int]:
    if isinstance(value, dict) and all(type(n) in (int, float) and 0 <= n < _MOST_LINKS for n in value.values()):
        return {text: round(count) for text, count in value.items() if count >= 1}
    raise BadInputError('"anchors" does not give a count for each text.', 'Write it like {"the Dremmel": 3}.')


def _read_pairs(value: Any, field: str) -> tuple[tuple[str, str], ...]:
    if isinstance(value, list) and all(type(pair) is list and len(pair) == 2 for pair in value):
        return tuple([(_read_text(predicate, field), _read_text(target, field)) for predicate, target in value])
    raise BadInputError(f'"{field}" is not a list of pairs.', 'Write it like [["born in", "E2"]].')
