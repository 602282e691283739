"""The rows of a key of either task, in the one form in which keys are compared."""

import json
import zlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kbpassess.evaluations.models import Evaluation
from kbpassess.links.outcomes import resolve_links
from kbpassess.reports.key import stream_key
from kbpassess.reports.nesting import name_class
from linking.records import NIL, is_nil


class Entry(NamedTuple):
    """`detail` is a response's marks or a mention's type. `group` names a class or NIL cluster, if it is in one."""

    query: str
    slot: str
    text: str
    citation: str
    verdict: str
    detail: str
    group: str

    @property
    def item(self) -> tuple[str, ...]:
        return self[:4]


def list_entries(evaluation: Evaluation) -> list[Entry]:
    """Return the key as it would be exported now."""
    return list(_stream_links(evaluation) if evaluation.is_linking else _stream_responses(evaluation))


def pack_entries(entries: Sequence[Entry]) -> bytes:
    return zlib.compress(json.dumps(entries).encode(), level=1)


def unpack_entries(packed: bytes | memoryview) -> list[Entry]:
    return [Entry._make(row) for row in json.loads(zlib.decompress(packed))]


def _stream_responses(evaluation: Evaluation) -> Iterator[Entry]:
    for row in stream_key(evaluation):
        query, slot, filler, *citation = row.response
        marks = ", ".join(f"{name} {code}" for name, code in sorted(row.marks.items()))
        group = name_class(row) if row.eclass else ""
        yield Entry(query, slot, filler, " ".join(part or "-" for part in citation), row.verdict, marks, group)


def _stream_links(evaluation: Evaluation) -> Iterator[Entry]:
    for mention, link, *_ in resolve_links(evaluation):
        verdict, group = (NIL, link.link) if is_nil(link.link) else (link.link, "")
        citation = mention.docid if mention.beg is None else f"{mention.docid} {mention.beg}-{mention.end}"
        yield Entry(mention.id, "", mention.name, citation, verdict, link.type, group)
