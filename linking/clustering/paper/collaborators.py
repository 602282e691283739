"""Retrieves other documents that mention a name (section 3.2.3), with Tantivy where the paper has Lucene."""

import re
from collections import Counter
from weakref import WeakKeyDictionary

from tantivy import Document, Index, SchemaBuilder

from linking.clustering.contract import Block
from linking.clustering.corpus import LONGEST, Corpus
from linking.records import Mention

_POOL = 100

_INDEXES: WeakKeyDictionary[Corpus, tuple[Index, list[str]]] = WeakKeyDictionary()
"""A corpus is indexed once for all names, in memory, for as long as it lives."""


def add_collaborators(block: Block) -> Block:
    """Return the block, followed by a mention in each of the other documents that best match its commonest name."""
    name = Counter(mention.name for mention in block.mentions).most_common(1)[0][0]
    own = {mention.docid for mention in block.mentions}
    docids = [docid for docid in _search(block.corpus, name, _POOL + len(own)) if docid not in own][:_POOL]
    others = [Mention("", name, docid) for docid in docids]
    return Block([*block.mentions, *others], [*block.names, *[name] * len(others)], block.corpus)


def _search(corpus: Corpus, name: str, limit: int) -> list[str]:
    if not (phrase := " ".join(re.findall(r"[^\W_]+", name))):
        return []
    if corpus not in _INDEXES:
        _INDEXES[corpus] = _build_index(corpus)
    index, docids = _INDEXES[corpus]
    searcher = index.searcher()
    hits = searcher.search(index.parse_query(f'"{phrase}"', ["text"]), limit).hits
    ranked = sorted((-score, searcher.doc(address)["number"][0]) for score, address in hits)
    return [docids[number] for _, number in ranked]


def _build_index(corpus: Corpus) -> tuple[Index, list[str]]:
    index = Index(SchemaBuilder().add_text_field("text").add_integer_field("number", stored=True).build())
    writer, docids = index.writer(num_threads=1), sorted(corpus.documents)
    for number, docid in enumerate(docids):
        writer.add_document(Document(text=corpus.read(docid)[:LONGEST], number=number))
    writer.commit()
    writer.wait_merging_threads()
    index.reload()
    return index, docids
