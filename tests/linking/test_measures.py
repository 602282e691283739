from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from linking.measures import MEASURES, break_down, measure, score_b_cubed
from linking.measures.comparisons import compare_ceaf
from linking.records import Link, Mention


def links(text):
    return {f"Q{number}": Link(*word.split("/")) for number, word in enumerate(text.split())}


GOLD = links("E1/PER E1/PER E2/ORG NIL1/PER NIL1/PER")
SYSTEM = links("E1/PER E2/PER E2/GPE NIL7/PER NIL8/PER")
MENTIONS = [Mention(f"Q{number}", "Varn", "D1") for number in range(12)]
IDS = st.sampled_from([mention.id for mention in MENTIONS])
LINKS = st.dictionaries(
    IDS, st.builds(Link, st.sampled_from(["E1", "E2", "E3", "NIL1", "NIL2"]), st.sampled_from(["PER", "ORG"]))
)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("strong_all_match", (0.8, 0.8, 0.8)),
        ("strong_link_match", (0.667, 0.667, 0.667)),
        ("strong_nil_match", (1, 1, 1)),
        ("strong_typed_all_match", (0.6, 0.6, 0.6)),
        ("b_cubed", (0.8, 0.6, 0.686)),
        ("b_cubed_plus", (0.7, 0.5, 0.583)),
        ("mention_ceaf", (0.6, 0.6, 0.6)),
        ("typed_mention_ceaf", (0.4, 0.4, 0.4)),
        ("micro_accuracy", (0.8, 0.8, 0.8)),
        ("macro_accuracy", (0.833, 0.833, 0.833)),
    ],
)
def test_the_worked_example(name, expected):
    score = measure(SYSTEM, GOLD, MENTIONS)[name]
    assert (*score, score.f1) == pytest.approx(expected, abs=5e-4)


def test_nothing_scores_zero():
    assert {(*score, score.f1) for score in measure({}, {}, []).values()} == {(0, 0, 0)}


def test_a_query_left_out_is_a_miss_and_one_without_gold_is_dropped():
    system = {"Q0": GOLD["Q0"], "Q9": Link("E1")}
    assert measure(system, GOLD, MENTIONS)["strong_all_match"] == (1, 0.2)


def test_a_mention_that_the_system_made_up_costs_precision():
    system = {"Q0": GOLD["Q0"], "Q9": Link("E1")}
    assert measure(system, GOLD, MENTIONS, found=[MENTIONS[9]])["strong_all_match"] == (0.5, 0.2)


def test_entity_match_counts_an_entry_once_in_each_document():
    mentions = [Mention("Q0", "a", "D1"), Mention("Q1", "a", "D1"), Mention("Q2", "a", "D2")]
    assert measure(links("E1 NIL NIL"), links("E1 E1 E1"), mentions)["entity_match"] == (1, 0.5)


def test_typed_measures_leave_out_unlabelled_gold():
    scores = measure(links("E1/PER E9/ORG"), links("E1/PER E2/UKN"), MENTIONS)
    assert (scores["strong_typed_all_match"], scores["strong_all_match"]) == ((1, 1), (0.5, 0.5))


def test_parts_go_by_the_gold_link_genre_and_type():
    docids = ["ZZN_ENG_20300102.0007", "eng-NG-00-1-2", "bolt-eng-DF-0-1-2", "D1", "ZZN_ENG_20300102.0007"]
    mentions = [Mention(f"Q{number}", "Varn", docid) for number, docid in enumerate(docids)]
    gold = GOLD | {"Q4": Link("NIL1", "UKN", genre="WB")}
    accuracy = {part: scores["micro_accuracy"].f1 for part, scores in break_down(SYSTEM, gold, mentions).items()}
    genres = {"genre:NW": 1, "genre:WB": 0.5, "genre:DF": 1}
    assert accuracy == pytest.approx({"all": 0.8, "KB": 2 / 3, "NIL": 1, "type:PER": 2 / 3, "type:ORG": 1} | genres)


@given(LINKS, LINKS)
def test_swapping_the_sides_swaps_precision_and_recall(one, other):
    forth, back = measure(one, other, MENTIONS, found=MENTIONS), measure(other, one, MENTIONS, found=MENTIONS)
    assert all(forth[name] == pytest.approx(back[name][::-1]) for name in MEASURES)


@given(LINKS, LINKS)
def test_the_numbers_of_nil_clusters_are_private(system, gold):
    renamed = {key: link._replace(link=link.link.replace("NIL", "NIL9")) for key, link in system.items()}
    assert measure(renamed, gold, MENTIONS) == measure(system, gold, MENTIONS)


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1, max_size=25))
def test_cluster_measures_agree_with_their_definitions(pairs):
    system, gold = zip(*pairs, strict=True)
    precision = sum(pairs.count(pair) / system.count(pair[0]) for pair in pairs) / len(pairs)
    assert score_b_cubed(system, gold).precision == pytest.approx(precision)
    best = max(sum(map(pairs.count, enumerate(order))) for order in permutations(range(4)))
    assert compare_ceaf(dict(enumerate(system)), dict(enumerate(gold))).recall == best / len(pairs)


def test_ceaf_is_optimal_across_many_components():
    # A greedy pairing takes the overlap of 3, where the two of 2 are better.
    block = [(0, 0)] * 3 + [(0, 1)] * 2 + [(1, 0)] * 2
    items = [((copy, system), (copy, gold)) for copy in range(700) for system, gold in block]
    system, gold = (dict(enumerate(side)) for side in zip(*items, strict=True))
    assert compare_ceaf(system, gold).recall == pytest.approx(4 / 7)
