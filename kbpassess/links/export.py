"""The files of a linking key: links and queries as neleval reads them, and who stands behind each link."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count

from kbpassess.evaluations.material import load_documents
from kbpassess.evaluations.models import Evaluation
from kbpassess.formats.links.edl import write_edl
from kbpassess.formats.links.mentions import write_mentions
from kbpassess.formats.links.rows import write_links
from kbpassess.links.mentions import load_mentions
from kbpassess.links.outcomes import resolve_links
from kbpassess.work.bulk import batch
from linking.names import find_phrase
from linking.records import Mention


def write_links_file(evaluation: Evaluation) -> Iterator[str]:
    standings = list(resolve_links(evaluation))
    if not any(standing.mention.mention_type for standing in standings):
        return write_links((mention.id, link) for mention, link, *_ in standings)
    placed = _place_mentions(evaluation, [standing.mention for standing in standings])
    return write_edl((placed[m.id][0] if m.id in placed else m, link) for m, link, *_ in standings)


def write_queries_file(evaluation: Evaluation) -> Iterator[str]:
    mentions = load_mentions(evaluation)
    placed = _place_mentions(evaluation, mentions)
    return write_mentions([placed[mention.id][0] if mention.id in placed else mention for mention in mentions])


def write_sources_file(evaluation: Evaluation) -> Iterator[str]:
    standings = list(resolve_links(evaluation))
    placed = _place_mentions(evaluation, [standing.mention for standing in standings])
    yield "query_id\tsource\toffsets\tcluster\n"
    for mention, _, source, cluster_source in standings:
        offsets = placed[mention.id][1] if mention.id in placed else "given"
        yield f"{mention.id}\t{source}\t{offsets}\t{cluster_source or '-'}\n"


def _place_mentions(evaluation: Evaluation, mentions: Sequence[Mention]) -> dict[str, tuple[Mention, str]]:
    """Give offsets to the mentions that have none; say for each whether they were `found` or are a `placeholder`."""
    by_document = defaultdict(list)
    for mention in mentions:
        by_document[mention.docid].append(mention)
    placed: dict[str, tuple[Mention, str]] = {}
    for docids in batch(docid for docid, its in by_document.items() if any(m.beg is None for m in its)):
        texts = load_documents(evaluation, docids)
        for docid in docids:
            placed |= {m.id: (m, how) for m, how in _place_in_text(by_document[docid], texts.get(docid, ""))}
    return placed


def _place_in_text(mentions: Sequence[Mention], text: str) -> Iterator[tuple[Mention, str]]:
    """neleval merges rows that share a span, so each takes an occurrence of its own, or else a spot past the end."""
    taken = {(mention.beg, mention.end) for mention in mentions}
    spare = ((at, at) for at in count(len(text)))
    for mention in mentions:
        if mention.beg is None:
            spans = ((start, stop - 1) for start, stop in find_phrase(text, mention.name))
            found = next((span for span in spans if span not in taken), None)
            beg, end = found or next(span for span in spare if span not in taken)
            taken.add((beg, end))
            yield mention._replace(beg=beg, end=end), "found" if found else "placeholder"


LINK_EXPORTS = {"links.tab": write_links_file, "queries.xml": write_queries_file, "sources.tsv": write_sources_file}
