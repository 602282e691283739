"""Clusters any mentions with any method, name by name, and trains the methods."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from pkgutil import resolve_name

import numpy as np

from linking.clustering.blocks import group_by_name
from linking.clustering.catalogue import DEFAULT, METHODS, load_shipped_weights
from linking.clustering.contract import Block, Example, Method, Weights
from linking.clustering.corpus import Corpus
from linking.clustering.guided import cluster_with_doubt
from linking.records import NIL, UNKNOWN_TYPE, Link, Mention
from linking.reformulation import reformulate

Progress = Callable[[float, str], None]


def cluster_mentions(
    mentions: Sequence[Mention],
    documents: Mapping[str, str],
    *,
    method: str = DEFAULT,
    weights: Weights | None = None,
    progress: Progress = lambda share, step: None,
) -> dict[str, str]:
    """Return each mention's NIL cluster. Clusters are numbered in the order of their first mentions."""
    clusterer, weights = find_method(method), weights or load_shipped_weights(method)
    found: dict[str, tuple[int, int]] = {}
    for number, block in enumerate(_work_through(mentions, documents, progress)):
        for mention, label in zip(block.mentions, clusterer.cluster(block, weights).tolist(), strict=True):
            found[mention.id] = number, label
    return _name_clusters(mentions, found)


def cluster_as_links(
    mentions: Sequence[Mention],
    documents: Mapping[str, str],
    *,
    method: str = DEFAULT,
    weights: Weights | None = None,
    progress: Progress = lambda share, step: None,
) -> dict[str, Link]:
    """Return the clusters as a run. Only the default can tell how sure it is, so the others say 1."""
    if method != DEFAULT:
        clusters = cluster_mentions(mentions, documents, method=method, weights=weights, progress=progress)
        return {mention: Link(cluster, UNKNOWN_TYPE, 1.0) for mention, cluster in clusters.items()}
    found, sureness = {}, {}
    for number, block in enumerate(_work_through(mentions, documents, progress)):
        labels, doubts = cluster_with_doubt(block, weights or load_shipped_weights(method))
        for mention, label, doubt in zip(block.mentions, labels.tolist(), doubts.tolist(), strict=True):
            found[mention.id], sureness[mention.id] = (number, label), 1 - doubt
    return {key: Link(cluster, UNKNOWN_TYPE, sureness[key]) for key, cluster in _name_clusters(mentions, found).items()}


def train_clusterer(
    mentions: Sequence[Mention],
    documents: Mapping[str, str],
    gold: Mapping[str, Link],
    *,
    method: str = DEFAULT,
    from_scratch: bool = False,
) -> Weights:
    """`gold` may cover only some mentions. From scratch, nothing of the shipped model enters."""
    examples = [label_block(block, gold) for block in make_blocks(mentions, documents)]
    taught = [(block, labels) for block, labels in examples if (labels >= 0).any()]
    return find_method(method).train(taught, None if from_scratch else load_shipped_weights(method))


def find_method(name: str) -> Method:
    found, arguments = resolve_name(METHODS[name].method), METHODS[name].arguments
    method: Method = found(*arguments) if arguments else found
    return method


def make_blocks(mentions: Sequence[Mention], documents: Mapping[str, str]) -> list[Block]:
    corpus, names = Corpus(documents), {}
    # In order of document, so that each is searched for names once.
    for mention in sorted(mentions, key=lambda mention: mention.docid):
        names[mention.id] = reformulate(mention, corpus.read(mention.docid))[0]
    groups = group_by_name(mentions, [names[mention.id] for mention in mentions])
    grouped = ([mentions[at] for at in places] for places in groups.values())
    return [Block(group, [names[mention.id] for mention in group], corpus) for group in grouped]


def label_block(block: Block, gold: Mapping[str, Link]) -> Example:
    """A bare NIL says nothing of a mention's cluster."""
    links = [gold[mention.id].link if mention.id in gold else NIL for mention in block.mentions]
    numbers = {NIL: -1}
    return block, np.array([numbers.setdefault(link, len(numbers) - 1) for link in links])


def _work_through(mentions: Sequence[Mention], documents: Mapping[str, str], progress: Progress) -> Iterator[Block]:
    """The largest comes first, so that a method that refuses it does so before any work is done."""
    progress(0, "Finding fuller names")
    done = 0
    for block in sorted(make_blocks(mentions, documents), key=lambda block: -len(block.mentions)):
        yield block
        done += len(block.mentions)
        progress(done / len(mentions), "Clustering")


def _name_clusters(mentions: Sequence[Mention], found: Mapping[str, tuple[int, int]]) -> dict[str, str]:
    numbers: dict[tuple[int, int], int] = {}
    return {each.id: f"{NIL}{numbers.setdefault(found[each.id], len(numbers) + 1):05}" for each in mentions}
