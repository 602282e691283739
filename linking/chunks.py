"""Links any number of mentions in bounded memory, a chunk of whole documents at a time."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from linking.base.index import KnowledgeBase
from linking.clustering.running import cluster_mentions
from linking.linker import link_mentions
from linking.methods.catalogue import METHODS
from linking.methods.collaborators import choose_panels
from linking.methods.contract import Weights
from linking.names import fold
from linking.records import NIL, Link, LinkRun, Mention, Proposal

CHUNK_MENTIONS = 500


def divide(sizes: Iterable[tuple[str, int]]) -> Iterator[list[str]]:
    """Group documents, given how many mentions each has, into chunks of about `CHUNK_MENTIONS`."""
    chunk, total = [], 0
    for docid, size in sizes:
        chunk.append(docid)
        total += size
        if total >= CHUNK_MENTIONS:
            yield chunk
            chunk, total = [], 0
    if chunk:
        yield chunk


def link_in_chunks(
    base: KnowledgeBase,
    mentions: Sequence[Mention],
    documents: Mapping[str, str],
    *,
    method: str,
    weights: Weights | None = None,
    runs: Sequence[LinkRun] = (),
) -> Iterator[dict[str, Proposal]]:
    by_document = defaultdict(list)
    for mention in mentions:
        by_document[mention.docid].append(mention)
    panels = choose_panels(mentions if METHODS[method].is_collaborative else [])
    for docids in divide((docid, len(its)) for docid, its in by_document.items()):
        chunk, inside = [mention for docid in docids for mention in by_document[docid]], set(docids)
        names = dict.fromkeys(fold(mention.name) for mention in chunk)
        others = [other for name in names for other in panels.get(name, []) if other.docid not in inside]
        yield link_mentions(base, chunk, documents, method=method, weights=weights, runs=runs, others=others)


def settle_links(
    mentions: Sequence[Mention], proposals: Mapping[str, Proposal], documents: Mapping[str, str]
) -> dict[str, Link]:
    """Return the proposals as a run: in the mentions' order, and with each NIL in a cluster."""
    clusters = cluster_mentions([mention for mention in mentions if proposals[mention.id].link == NIL], documents)
    ordered = ((mention.id, proposals[mention.id]) for mention in mentions)
    return {key: Link(clusters.get(key, each.link), each.type, each.confidence) for key, each in ordered}
