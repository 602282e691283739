"""What a citation's document id and offsets say, with no document to read."""

import re
from functools import lru_cache

from validation.records import Query, Response

_SOURCE = re.compile(r"\D{0,20}")


def find_source(docid: str) -> str:
    """Return the part of a document id before its numbers, which in LDC's corpora names the source and genre."""
    return _SOURCE.findall(docid)[0] or "unnamed"


def describe_offsets(response: Response, query: Query | None) -> tuple[str, ...]:
    filler, entity = response.spans(response.filler_offsets), response.spans(response.entity_offsets)
    justification = response.spans(response.justification_offsets)
    signs = [f"the justification has {min(len(justification), 3)} spans"]
    if query and query.docid == response.docid:
        signs.append("it cites the query's own document")
    if justification:
        signs.append(f"the justification is {_round(sum(span.end - span.beg for span in justification))} long")
    if filler:
        surplus = filler[0].end - filler[0].beg + 1 - len(response.filler)
        signs += [f"the filler is {_round(filler[0].beg)} into the document"]
        signs += ["the filler's span is not of its length"] * (abs(surplus) > 1)
    if filler and justification:
        signs.append(f"the filler is {_round(abs(filler[0].beg - justification[0].beg))} into the justification")
    if filler and entity:
        signs.append(f"the filler is {_round(min(abs(filler[0].beg - span.end) for span in entity))} from the entity")
    return tuple(signs)


@lru_cache(maxsize=1 << 12)
def _round(characters: int) -> str:
    return f"under {1 << min(max(characters.bit_length(), 4), 20):,} characters"
