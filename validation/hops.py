"""Cold Start's two hops: the ids of queries, and the hop-1 queries that hop-0 responses give rise to."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from hashlib import md5
from itertools import compress

from validation.records import Pair, Query, Response, Span, sort_spans
from validation.slots import find_entity_type

_HOP_1 = re.compile(r"(.+)_[0-9a-f]{12}")


def name_entry_point(prefix: str, at: Span, slots: Sequence[str]) -> str:
    """Return the id of the hop-0 query that asks for `slots` of the entity mentioned `at`."""
    return f"{prefix}_{_digest(':'.join(map(str, (*at, *slots))))[-10:]}"


def name_child(parent: Response) -> str:
    """Return the id of the hop-1 query about a hop-0 filler. Responses that differ only in justification share it."""
    text = f"{parent.query}:{parent.filler}:{sort_spans(parent.filler_offsets)}"
    return f"{parent.query}_{_digest(json.dumps(text, ensure_ascii=False)[1:-1])[-12:]}"


def find_root(query: str) -> str:
    """Return the hop-0 id that a Cold Start query id belongs to, which at hop 0 is the id itself."""
    match = _HOP_1.fullmatch(query)
    return match[1] if match else query


def count_hops(query: str) -> int:
    """Return the hop of a Cold Start query id, 0 or 1."""
    return int(find_root(query) != query)


def derive_query(root: Query, parent: Response) -> Query | None:
    """Return the hop-1 query named by a response to `root`, or None if `root` asks nothing more of it."""
    if len(root.slots) < 2 or parent.pair != (root.id, root.slots[0]):
        return None
    docid, beg, end = next(iter(parent.spans(parent.filler_offsets)), (parent.docid, None, None))
    entity_type = find_entity_type(root.slots[1])
    return Query(name_child(parent), parent.filler, entity_type, docid, beg, end, slots=root.slots[1:])


def derive_queries(queries: Mapping[str, Query], responses: Iterable[Response]) -> dict[str, Query]:
    """Return the hop-1 queries that the responses to `queries` name, by id."""
    derived = (derive_query(queries[r.query], r) for r in dict.fromkeys(responses) if r.query in queries)
    return {query.id: query for query in derived if query}


def mark_rooted(responses: Sequence[Response], kept: Sequence[bool]) -> list[bool]:
    """Tell which responses are kept and, at hop 1, also have a parent that is kept."""
    children = {name_child(response) for response in compress(responses, kept)}
    return [keep and (not count_hops(r.query) or r.query in children) for r, keep in zip(responses, kept, strict=True)]


def map_to_roots(pairs: Iterable[Pair], queries: Mapping[str, Query], found: Iterable[Pair]) -> dict[Pair, Pair]:
    """Map the hop-0 `pairs` to themselves, and each hop-1 pair in `found` to the one of them that it follows from.

    A hop-1 pair is left out if its query asks for another slot. Without the query, any slot is taken on trust.
    """
    roots = {pair: pair for pair in pairs if not count_hops(pair[0])}
    by_query = {pair[0]: pair for pair in roots}
    for query, slot in dict.fromkeys(found):
        root = find_root(query)
        if root != query and root in by_query and (root not in queries or queries[root].slots[1:] == (slot,)):
            roots[query, slot] = by_query[root]
    return roots


def _digest(text: str) -> str:
    return md5(bytes(16) + text.encode(), usedforsecurity=False).hexdigest()
