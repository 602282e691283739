"""The default clusterer, on invented texts that its shipped model never saw."""

import random

import numpy as np
import pytest

from linking.clustering.blocks import group_by_name, may_be_one
from linking.clustering.contract import Block
from linking.clustering.corpus import Corpus
from linking.clustering.guided import advise, advise_by, find_telling_words, learn
from linking.clustering.lexicon import load_lexicon
from linking.clustering.linkage import Constraint
from linking.records import Mention

POET = [
    "The poet Ilo Varn read sonnets from his new book of poems at the literary festival.",
    "Critics praised the poems of Ilo Varn, whose verse and essays won a prize for literature.",
    "Ilo Varn published a volume of poetry, and teaches writing to young poets.",
]
STRIKER = [
    "The striker Ilo Varn scored two goals as the football club won the league match.",
    "Ilo Varn signed for the club last season, and scored in the cup final.",
    "The coach said that Ilo Varn would play in midfield for the football team.",
]


def build_block(texts, others=()):
    documents = {f"D{n}": text for n, text in enumerate([*texts, *others])}
    mentions = [Mention(f"Q{n}", "Ilo Varn", f"D{n}") for n in range(len(texts))]
    return Block(mentions, ["Ilo Varn"] * len(texts), Corpus(documents))


def list_groups(labels):
    return sorted(np.flatnonzero(labels == label).tolist() for label in set(labels))


def test_namesakes_are_separated_and_told_apart_in_words():
    block = build_block(POET + STRIKER)
    labels = advise(block).labels
    assert list_groups(labels) == [[0, 1, 2], [3, 4, 5]]
    words = find_telling_words(block, labels)
    assert {"poems", "poet"} & set(words[labels[0]])
    assert {"scored", "club"} & set(words[labels[3]])


@pytest.mark.parametrize("texts", [POET, STRIKER, POET[:1], ["", ""]])
def test_one_referent_is_one_cluster(texts):
    assert len(set(advise(build_block(texts)).labels)) == 1


@pytest.mark.parametrize("people", [1, 4, 20])
def test_the_same_settings_serve_long_noisy_pages(people):
    draw, lexicon = random.Random(people), load_lexicon()
    stems, shares = list(lexicon.places), lexicon.shares[:-1]

    def write(topic):
        words = draw.choices(stems, shares, k=500) + draw.choices(topic, k=120)
        draw.shuffle(words)
        return " ".join([*words[:200], "Ilo Varn", *words[200:]])

    topics = [draw.sample(stems, 60) for _ in range(people)]
    others = [write(draw.sample(stems, 60)) for _ in range(60)]
    labels = advise(build_block([write(topics[n % people]) for n in range(20)], others)).labels
    assert list_groups(labels) == [list(range(n, 20, people)) for n in range(people)]


def test_variants_of_a_name_are_grouped_and_other_names_are_not():
    names = ["Philippa Oxenbold", "PHILIPPA J. OXENBOLD", "Phillipa Oxenbold", "Oxenbold", "Ada Oxenbold", "?"]
    fuller = [*names[:3], names[0], *names[4:]]
    groups = group_by_name([Mention(name, name, "D") for name in names], fuller)
    assert list(groups.values()) == [[0, 1, 2, 3], [4], [5]]
    assert may_be_one("I. Varn", "Ilo K. Varn")
    assert not may_be_one("Ilo Varn", "Ada Varn")


@pytest.mark.parametrize("seed", range(15))
def test_true_answers_are_obeyed_never_asked_again_and_end_in_the_truth(seed):
    draw = np.random.default_rng(seed)
    size = draw.integers(2, 8)
    truth, noise, said = draw.integers(3, size=size), draw.normal(0, 0.3, (size, size)), []
    while (advice := advise_by((noise + noise.T).astype(np.float32), said)).questions:
        assert all((advice.labels[a] == advice.labels[b]) == is_same for a, b, is_same in said)
        assert ((advice.doubt >= 0) & (advice.doubt <= 1)).all()
        first, second, _ = advice.questions[0]
        assert (first, second) not in [constraint[:2] for constraint in said]
        said.append(Constraint(first, second, truth[first] == truth[second]))
    assert list_groups(advice.labels) == list_groups(truth)


def test_corrections_teach_how_readily_to_join():
    block = build_block(POET + STRIKER)
    joined = [Constraint(first, second, True) for first in range(3) for second in range(3, 6)]
    assert learn([])["shift"] == 0
    assert len(set(advise(block, weights=learn([(block, joined)] * 10)).labels)) == 1
