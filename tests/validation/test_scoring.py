from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.years import ONE_HOP_YEARS
from validation.layouts import LAYOUTS
from validation.records import RIGHT, KeyRow, Query, Response, Verdict
from validation.scoring import Leniency, Score, Scorer, list_asked_pairs, merge_duplicates
from validation.slots import scorer_slots, tac_slots

C, R, IGNORED, X, W = Verdict
PAIRS = [("Q1", "per:children"), ("Q1", "per:age"), ("Q1", "per:shoe_size")]


def answer(filler, docid="D1", *, slot="per:children", offsets="1-2"):
    return Response("Q1", slot, filler, docid, f"{docid}:{offsets}")


def age(filler):
    return answer(filler, slot="per:age")


def build(key, year, **flags):
    return Scorer(key, layout=LAYOUTS[year], slots=scorer_slots(year), pairs=PAIRS, leniency=Leniency(**flags))


def trace(scorer, *responses):
    return "".join(outcome for _, outcome in scorer.trace(responses))


@pytest.mark.parametrize(("year", "right", "answers"), [(2010, 1, 3), (2012, 1, 3), (2013, 2, 4), (2014, 2, 4)])
def test_worked_example(year, right, answers):
    key = [
        KeyRow(answer("Ada Tarn"), C, 1),
        KeyRow(answer("Ada"), C, 1),
        KeyRow(answer("Eli Tarn"), R, 2),
        KeyRow(answer("Uma Tarn"), C, 3),
        KeyRow(answer("little Ada"), X),
        KeyRow(answer("Fenwick"), W),
        KeyRow(age("40"), C, 1),
    ]
    run = [answer(filler) for filler in ("Ada Tarn", "Ada", "Eli Tarn", "little Ada", "Fenwick", "Rex")]
    assert trace(build(key, year), *run) == "CrRXW?"
    score = build(key, year).score(run)
    assert score == Score(responses=6, right=right, answers=answers, unjudged=1)
    assert (score.precision, score.recall) == (right / 6, right / answers)


def test_nothing_over_nothing_is_zero():
    score = build([], 2013).score([])
    assert (score.precision, score.recall, score.f1) == (0.0, 0.0, 0.0)


def test_unlisted_pairs_and_unknown_slots_drop_out():
    run = [answer("mayor", slot="per:title"), answer("9", slot="per:shoe_size")]
    assert build([KeyRow(response, C, 1) for response in run], 2013).score(run) == Score(0, 0, 0, 0)


@pytest.mark.parametrize(("year", "answers"), [(2012, 1), (2013, 2), (2014, 1)])
def test_a_single_valued_slot_takes_the_first_line_and_caps_the_answers(year, answers):
    key = [KeyRow(age("40"), C, 1), KeyRow(age("41"), C, 2), KeyRow(age("39"), R, 3)]
    assert build(key, year).score([age("40"), age("41")]) == Score(1, 1, answers, 0)


def test_a_mixed_class_is_found_once_but_counted_twice():
    key = [KeyRow(answer("Ada"), C, 1), KeyRow(answer("Ada Tarn"), R, 1)]
    assert build(key, 2013).score(row.response for row in key) == Score(2, 1, 2, 0)


def test_a_correct_row_without_a_class_is_a_class_by_itself():
    key = [KeyRow(answer("Ada"), C, 0), KeyRow(answer("Eli"), C, 0), KeyRow(answer("Uma"), C, 1)]
    assert build(key, 2012).score(row.response for row in key) == Score(3, 3, 3, 0)


@pytest.mark.parametrize(
    ("year", "flags", "letters"),
    [
        (2012, {}, "C??"),
        (2013, {}, "???"),
        (2014, {}, "???"),
        (2013, {"ignoreoffsets": True}, "C??"),
        (2014, {"ignoreoffsets": True}, "C??"),
        (2014, {"anydoc": True}, "CC?"),
        (2013, {"nocase": True}, "??C"),
    ],
)
def test_each_flag_forgives_its_own_difference(year, flags, letters):
    scorer = build([KeyRow(answer("Ada"), C, 1)], year, **flags)
    near_misses = [answer("Ada", offsets="5-6"), answer("Ada", "D2"), answer("ADA")]
    assert "".join(trace(scorer, response) for response in near_misses) == letters


@pytest.mark.parametrize(("year", "letter"), [(2013, "?"), (2014, "C")])
def test_the_order_of_spans_matters_only_in_2013(year, letter):
    scorer = build([KeyRow(answer("Ada", offsets="1-2,D1:5-6"), C, 1)], year)
    assert trace(scorer, answer("Ada", offsets="5-6,D1:1-2")) == letter


@pytest.mark.parametrize(
    ("year", "verdicts", "letter"),
    [(2010, [C, W], "W"), (2012, [W, C, X], "C"), (2012, [W, R], "W"), (2013, [W, R], "R"), (2013, [X, IGNORED], "I")],
)
def test_rows_that_collide_under_anydoc_follow_their_years_rule(year, verdicts, letter):
    key = [KeyRow(answer("Ada", f"D{n}"), verdict, int(verdict in RIGHT)) for n, verdict in enumerate(verdicts)]
    assert trace(build(key, year, anydoc=True), answer("Ada")) == letter


def test_lenient_merging_leaves_other_rows_their_class_so_recall_can_pass_one():
    key = [KeyRow(answer("Ada"), C, 1), KeyRow(answer("Ada", "D2"), C, 2), KeyRow(answer("Ada Fen"), C, 2)]
    assert build(key, 2013, anydoc=True).score([answer("Ada", "D2"), answer("Ada Fen")]).recall == 2


def test_merging_duplicates_keeps_the_strongest_judgment_and_joins_classes():
    ada, fen = answer("Ada"), answer("Ada Fen")
    key = [KeyRow(ada, W), KeyRow(ada, C, 5, {"justification": "L"}), KeyRow(ada, C, 2), KeyRow(fen, C, 5)]
    assert merge_duplicates(key, LAYOUTS[2013]) == [KeyRow(ada, C, 2, {"justification": "L"}), KeyRow(fen, C, 2)]


def test_a_query_asks_the_slots_of_its_type_that_it_does_not_ignore():
    pairs = list_asked_pairs([Query("Q1", "Fen & Co", "ORG", ignore=("org:website",))], tac_slots(2013))
    assert len(pairs) == 15
    assert all(slot.startswith("org:") and slot != "org:website" for _, slot in pairs)


RESPONSES = st.sampled_from([answer(filler, docid) for filler in "abcde" for docid in ("D1", "D2")])


@pytest.mark.parametrize("year", ONE_HOP_YEARS)
@settings(derandomize=True, max_examples=50, deadline=None, database=None)
@given(classes=st.dictionaries(RESPONSES, st.integers(0, 4)), run=st.lists(RESPONSES))
def test_measures_equal_a_count_of_distinct_classes(year, classes, run):
    key = [KeyRow(response, C if eclass else W, eclass) for response, eclass in classes.items()]
    found, answers = len({classes.get(response, 0) for response in run} - {0}), len(set(classes.values()) - {0})
    score = build(key, year).score(run)
    assert score == Score(len(run), found, answers, sum(response not in classes for response in run))
    assert score.f1 == pytest.approx(Fraction(2 * found, len(run) + answers or 1))
    assert build(merge_duplicates(key * 2, LAYOUTS[year]), year).score(reversed(run)) == score
