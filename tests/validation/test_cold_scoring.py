from dataclasses import replace
from hashlib import md5
from types import SimpleNamespace

import numpy as np
import pytest

from tests.cold_start import SLOTS, ColdStart
from validation.cold_table import tabulate
from validation.collection import Collection
from validation.comparison.counting import MISSED, Ledger
from validation.filter_effects import decide_lines
from validation.filtering import filter_pool
from validation.hops import name_child, name_entry_point
from validation.layouts import LAYOUTS
from validation.records import KeyRow, Query, Response, Span, Verdict
from validation.scoring import STRICT, Leniency, Score
from validation.slots import scorer_slots, tac_slots
from validation.strategies.contract import Setup

EXAMPLE = ColdStart()


def collect(example=EXAMPLE, **changes):
    roots = (example.first, example.second)
    queries = {root: Query(root, "Marta Quill", "PER", slots=SLOTS, group=example.group) for root in roots}
    pairs, year = [(root, SLOTS[0]) for root in roots], example.year
    whole = Collection(LAYOUTS[year], scorer_slots(year), pairs, queries, {}, example.runs, example.key)
    return replace(whole, **changes)


def trace(*answers, collection=None, leniency=STRICT):
    responses = [EXAMPLE.responses.get(answer, answer) for answer in answers]
    return "".join(outcome for _, outcome in (collection or collect()).build_scorer(leniency).trace(responses))


def test_ids_match_the_worked_example():
    root = name_entry_point("CSSF16_ENG", Span("ENG_D1", 40, 50), SLOTS)
    assert root == "CSSF16_ENG_0413ec5116"
    assert name_child(Response(root, SLOTS[0], "Ilo Varn", "ENG_D1", "ENG_D1:10-19")) == f"{root}_f98ad87f8b90"


def test_a_hop_1_id_sorts_spans_and_escapes_only_quotes_and_backslashes():
    digest = md5(bytes(16) + r"Q:\"Ilo\" \\ Vårn/2:A:1-2,B:1-2".encode()).hexdigest()
    assert name_child(Response("Q", SLOTS[0], r'"Ilo" \ Vårn/2', "B", "B:1-2,A:1-2")) == f"Q_{digest[-12:]}"


def test_cold_start_adds_24_list_valued_inverses():
    inverses = [slot for name, slot in tac_slots(2015).items() if name not in tac_slots(2014)]
    assert (len(inverses), len(tac_slots(2016))) == (24, 65)
    assert not any(slot.single for slot in inverses)


@pytest.mark.parametrize(
    ("answers", "outcomes"),
    [
        (["ilo", "ilo_again", "una", "bo", "unjudged"], "CrXW?"),
        (["boy", "ilo"], "IC"),
        (["ilo", "second_ilo"], "CC"),
        (["ilo", "ilo_again", "ilo_12", "ilo_again_9", "ilo_9"], "CrWCr"),
        (["una", "una_12", "bo", "bo_61"], "XPWP"),
    ],
)
def test_outcomes(answers, outcomes):
    assert trace(*answers) == outcomes


def test_a_child_goes_by_the_runs_own_parent():
    ilo, nine = EXAMPLE.responses["ilo"], EXAMPLE.responses["ilo_9"]
    badly_cited, unseen = ilo._replace(justification_offsets="ENG_D1:0-5"), nine._replace(filler="nine")
    assert trace(badly_cited, nine, unseen) == "?P?"
    collection = collect(key=[*EXAMPLE.key, KeyRow(badly_cited, Verdict.WRONG)])
    assert trace(badly_cited, nine, unseen, collection=collection) == "WPP"
    assert trace(badly_cited, ilo, nine, unseen, collection=collection) == "WCC?"


def test_a_nominal_counts_in_a_class_without_a_name():
    assert trace("boy", collection=collect(key=[row for row in EXAMPLE.key if row.marks])) == "C"
    assert (
        trace("boy", collection=collect(key=[replace(r, class_mention="NAM") for r in EXAMPLE.key if r.marks])) == "I"
    )


def test_a_single_valued_slot_has_one_answer_for_each_parent_class():
    twelve = KeyRow(EXAMPLE.responses["ilo_12"], Verdict.CORRECT, 2, parent_class=1)
    collection = collect(key=[*EXAMPLE.key, twelve])
    assert trace("ilo", "ilo_12", "ilo_9", collection=collection) == "CCr"
    assert collection.build_scorer().score([]) == Score(0, 0, 6, 0)


@pytest.mark.parametrize(("flags", "outcomes"), [({}, "??W"), ({"anydoc": True}, "C?W"), ({"nocase": True}, "CrW")])
def test_lenient_matching_serves_only_responses_without_a_row(flags, outcomes):
    ilo = EXAMPLE.responses["ilo"]
    moved, wrong = ilo._replace(filler_offsets="D9:1-8"), ilo._replace(justification_offsets="D9:0-9")
    collection = collect(key=[KeyRow(wrong, Verdict.WRONG), *EXAMPLE.key])
    shouted = moved._replace(filler="ILO VARN")
    assert trace(moved, shouted, wrong, collection=collection, leniency=Leniency(**flags)) == outcomes


@pytest.mark.parametrize(("year", "responses"), [(2015, 7), (2016, 6)])
def test_unjudged_and_nominal_responses_leave_the_count_and_inexact_classes_stay_in(year, responses):
    collection = collect(ColdStart(year))
    run = collection.runs[0]
    assert collection.build_scorer().score(line.response for line in run.lines) == Score(responses, 2, 6, 1)
    assert Ledger(collection, STRICT).count(run).sum(axis=0).tolist() == [2, responses, 6, 1]


def test_the_full_table():
    # The first entry point has 1 of 2 right at hop 0 and 0 of 2 at hop 1, with 2 to find at each. The second has all.
    collection = collect()
    silent = {"Q9": Query("Q9", "Bo Tarn", "PER", slots=SLOTS)}
    collection = replace(collection, queries=collection.queries | silent, pairs=[*collection.pairs, ("Q9", SLOTS[0])])
    table = {row[:3]: row[3:] for row in tabulate(collection, EXAMPLE.runs[1])}
    assert table["SF", "micro", "0"] == pytest.approx((2 / 3,) * 3)
    assert table["SF", "micro", "1"] == pytest.approx((1 / 3,) * 3)
    assert table["SF", "macro", "all"] == pytest.approx((5 / 8,) * 3)
    assert table["LDC-MAX", "micro", "all"] == table["LDC-MAX", "macro", "1"] == (1, 1, 1)
    assert table["LDC-MEAN", "macro", "0"] == pytest.approx((3 / 4,) * 3)


def test_ldc_mean_weighs_queries_and_not_entry_points():
    collection, extra = collect(), EXAMPLE.responses["ilo"]._replace(query="Q9")
    key, pairs = [*collection.key, KeyRow(extra, Verdict.CORRECT, 1)], [*collection.pairs, extra.pair]
    table = {row[:3]: row.f1 for row in tabulate(replace(collection, key=key, pairs=pairs), EXAMPLE.runs[1])}
    assert table["SF", "macro", "0"] == pytest.approx((1 / 2 + 1 + 0) / 3)
    assert table["LDC-MEAN", "macro", "0"] == pytest.approx((3 / 4 + 0) / 2)


def test_missed_facts_include_those_of_hop_1():
    errors = Ledger(collect(), STRICT).list_errors(EXAMPLE.runs[1])
    assert [response.filler for kind, response in errors if kind == MISSED] == ["9"]


def test_the_pool_names_a_hop_1_query_by_its_parents_filler():
    query = collect().pool.queries[EXAMPLE.responses["ilo_9"].query]
    assert (query.name, query.entity_type, query.docid, query.beg, query.end) == ("Ilo Varn", "PER", "ENG_D1", 41, 48)


def test_a_filter_rejects_the_children_of_a_parent_that_it_rejects():
    collection = collect(runs=[EXAMPLE.build_run("a", "ilo", "bo", "ilo_9", "bo_61")])
    ((_, verdicts),) = decide_lines(collection, np.array([True, False, True, True]))
    assert verdicts == [True, False, True, False]


def test_a_likely_answer_under_an_unlikely_parent_is_filtered_out(monkeypatch):
    pool = collect(runs=[EXAMPLE.build_run("a", "ilo", "bo", "ilo_9", "bo_61")]).pool
    ranking = SimpleNamespace(confidence=np.array([0.9, 0.1, 0.8, 0.9]), method="Given")
    monkeypatch.setattr("validation.filtering.build_strategy", lambda *_: SimpleNamespace(rank=lambda _: ranking))
    result = filter_pool(pool, "given", Setup())
    assert result.kept.tolist() == [True, False, True, False]
    assert [(line.response.filler, line.confidence) for line in result.merged.lines] == [("Ilo Varn", 0.9), ("9", 0.72)]
