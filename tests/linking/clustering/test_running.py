import numpy as np
import pytest

from linking.clustering.catalogue import METHODS
from linking.clustering.paper.collaborators import add_collaborators
from linking.clustering.paper.limits import TooManyMentionsError
from linking.clustering.running import (
    cluster_mentions,
    label_block,
    load_shipped_weights,
    make_blocks,
    train_clusterer,
)
from linking.records import Link, Mention

DOCUMENTS = {
    "a": "the guitarist Ivo Vesk recorded a jazz album with the band",
    "b": "a senate vote on tax made Ivo Vesk leader of the party",
    "c": "on tour the jazz band let guitarist Ivo Vesk play the album",
    "d": "party leader Ivo Vesk lost the tax vote in the senate",
    "e": "an album of jazz by the band and guitarist Ivo Vesk sold well",
    "f": "the senate heard Ivo Vesk put the party case for a tax vote",
    "other": "a jazz prize went to IVO\nVESK",
    "neither": "Vesk met Ivo",
}
MENTIONS = [Mention(docid.upper(), "Ivo Vesk", docid) for docid in "abcdef"]
GOLD = {mention.id: Link(f"NIL{at % 2}") for at, mention in enumerate(MENTIONS)}
PAPER = ["tfidf", "clink-cor", "rh2-maxent", "di2-svm", "micc", "macc", "macc-cbgf-trained", "mimacc-hbgf-algorithm"]


@pytest.mark.parametrize("method", PAPER)
def test_namesakes_are_told_apart(method):
    assert list(cluster_mentions(MENTIONS, DOCUMENTS, method=method).values()) == ["NIL00001", "NIL00002"] * 3


@pytest.mark.parametrize(("method", "clusters"), [("all-in-one", 2), ("string", 2), ("one-each", 7)])
def test_different_names_never_share_a_cluster(method, clusters):
    found = cluster_mentions([*MENTIONS, Mention("G", "Quill", "a")], DOCUMENTS, method=method)
    assert len(set(found.values())) == clusters


@pytest.mark.parametrize("method", [*PAPER, "string", "macc-ibgf-similarity"])
@pytest.mark.parametrize("size", range(5))
@pytest.mark.parametrize("documents", [{}, dict.fromkeys("abcd", "Ivo Vesk sang"), DOCUMENTS])
def test_few_mentions_and_missing_or_equal_documents_are_clustered(method, size, documents):
    assert list(cluster_mentions(MENTIONS[:size], documents, method=method)) == list("ABCD"[:size])


def test_collaborators_are_other_documents_with_the_whole_name():
    (block,) = make_blocks(MENTIONS, DOCUMENTS)
    assert [mention.docid for mention in add_collaborators(block).mentions] == [*"abcdef", "other"]


def test_a_huge_name_is_refused():
    with pytest.raises(TooManyMentionsError, match="301 mentions"):
        cluster_mentions([Mention(str(at), "Ivo Vesk", "a") for at in range(301)], DOCUMENTS, method="macc")


def test_bare_nil_and_missing_gold_are_unknown():
    (block,) = make_blocks(MENTIONS[:4], DOCUMENTS)
    assert label_block(block, {"A": Link("NIL"), "B": Link("E1"), "C": Link("NIL7")})[1].tolist() == [-1, 0, 1, -1]


@pytest.mark.parametrize("method", ["tfidf", "alink-svm", "macc-coassoc-trained"])
def test_a_little_gold_trains_from_scratch_but_does_not_replace_a_shipped_model(method):
    assert train_clusterer(MENTIONS, DOCUMENTS, GOLD, method=method) == load_shipped_weights(method)
    weights = train_clusterer(MENTIONS, DOCUMENTS, GOLD, method=method, from_scratch=True)
    assert weights != load_shipped_weights(method)
    clusters = cluster_mentions(MENTIONS, DOCUMENTS, method=method, weights=weights)
    assert np.unique(list(clusters.values()), return_inverse=True)[1].tolist() == [0, 1] * 3


def test_every_method_has_its_shipped_model():
    assert all(bool(load_shipped_weights(name)) == bool(recipe.model) for name, recipe in METHODS.items())
