import json
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

import numpy as np
import pytest

from kbpassess.formats.indexing import ensure_index
from kbpassess.formats.links.linking_set import read_linking
from linking import chunks
from linking.base.index import KnowledgeBase
from linking.cases import study
from linking.diagnostics import diagnose
from linking.features import TEXT
from linking.linker import link_cases, load_shipped_weights, train_on_cases
from linking.measures import is_right
from linking.methods import selection
from linking.methods.catalogue import DEFAULT, METHODS
from linking.methods.collaborators import choose_panels, describe_together
from linking.methods.rankers import Committee
from linking.records import NIL, Choice, Link, Mention, Proposal, Variant, is_nil

SAMPLE = read_linking(Path(str(files("kbpassess") / "sample" / "harbour-links")))


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    return KnowledgeBase(ensure_index(SAMPLE.base, tmp_path_factory.mktemp("home"), lambda share, step: None))


@pytest.fixture(scope="module")
def cases(base):
    return list(study(base, SAMPLE.mentions, SAMPLE.documents))


@pytest.fixture(scope="module")
def crowded(cases):
    return max(cases, key=lambda case: len(case.candidates))


@pytest.mark.parametrize("method", METHODS)
def test_every_method_links_well_both_as_shipped_and_as_trained(cases, method):
    start = load_shipped_weights(method) if method == DEFAULT else None  # Its trees need more than the sample.
    trained = json.loads(json.dumps(train_on_cases(cases, SAMPLE.gold, method=method, start=start)))
    nils = sum(is_nil(link.link) for link in SAMPLE.gold.values())
    for weights in (None, trained):
        proposals = link_cases(cases, method=method, weights=weights)
        assert sum(is_right(proposals[key].link, link.link) for key, link in SAMPLE.gold.items()) > nils + 15
        assert all(0 < proposal.confidence <= 1 for proposal in proposals.values())
    assert link_cases([], method=method) == {}
    (alone,) = link_cases([replace(cases[0], candidates=[], features={})], method=method).values()
    assert alone.link == NIL


@pytest.mark.parametrize("method", [name for name in METHODS if name != DEFAULT])
def test_too_few_examples_or_one_class_leave_the_shipped_model(cases, method):
    shipped = load_shipped_weights(method)
    for gold in ({}, dict(list(SAMPLE.gold.items())[:8]), dict.fromkeys(SAMPLE.gold, Link(NIL))):
        assert train_on_cases(cases, gold, method=method, start=shipped)["links"] == shipped["links"]


def test_chunks_do_not_change_collaborative_links(base, monkeypatch):
    def link(size):
        monkeypatch.setattr(chunks, "CHUNK_MENTIONS", size)
        return list(chunks.link_in_chunks(base, SAMPLE.mentions, SAMPLE.documents, method="micro-listwise"))

    (whole,), parts = link(1000), link(10)
    assert len(parts) > 5
    assert {key: proposal for part in parts for key, proposal in part.items()} == whole


def test_a_names_panel_is_bounded_and_the_same_from_any_part_that_holds_it():
    mentions = [Mention(f"Q{number}", "Orvia", f"D{number}") for number in range(500)]
    panels = choose_panels(mentions)
    assert len(panels["orvia"]) == 30
    assert choose_panels(mentions[:50] + panels["orvia"][::-1]) == panels


def test_a_collaborator_adds_its_values_for_the_candidates_that_it_shares(crowded):
    own = replace(crowded, candidates=crowded.candidates[:2], features={TEXT: np.array([0.2, 0.4])})
    twin = crowded.mention._replace(id="twin")
    other = replace(own, mention=twin, candidates=own.candidates[1:], features={TEXT: np.array([0.8])})
    (columns,) = describe_together([own], [other], lambda case: case.features, [TEXT])
    assert columns[f"greatest {TEXT}"] == pytest.approx([0.2, 0.8])
    assert columns[f"least {TEXT}"] == pytest.approx([0.2, 0.4])
    assert columns[f"mean {TEXT}"] == pytest.approx([0.2, 0.6])


@pytest.mark.parametrize(("by_vote", "winner"), [(True, 0), (False, 1)])
def test_two_doubtful_members_outvote_a_sure_one_but_do_not_outweigh_it(by_vote, winner):
    class Member:
        def score(self, cases, weights, others):
            return [np.array(weights)]

    opinions = {"a": [0.6, 0.4], "b": [0.6, 0.4], "c": [0.0, 1.0]}
    (chances,) = Committee(dict.fromkeys(opinions, Member()), by_vote).score([None], opinions, [])
    assert chances.argmax() == winner


def test_the_threshold_parts_the_right_links_from_the_nils():
    scores = [np.array(each) for each in ([0.1], [0.3, 0.2], [0.1, 0.7], [0.9])]
    assert selection.learn_threshold(scores, np.array([0, 0, 2, 1])) == pytest.approx(0.5)


def test_the_type_filter_looks_no_further_than_the_five_best(crowded):
    def choose(*kinds):
        profiles = [type("Profile", (), {"kind": kind}) for kind in kinds]
        case = replace(crowded, candidates=[crowded.candidates[0]._replace(profile=each) for each in profiles])
        kept = selection.filter_kinds(case, np.linspace(0.9, 0.6, len(kinds)), 0.5, ["work"])
        return np.append(kept, 0.5).argmax()

    assert choose("work", "town", "town") == 1
    assert choose(*["work"] * 5, "town") == 6


def test_diagnostics_count_each_right_entry_at_the_step_that_lost_it(base, cases):
    case = next(case for case in cases if len(case.candidates) > 1 and case.candidates[0].profile.kind)
    first, second = (candidate.profile for candidate in case.candidates[:2])
    unfound = next(
        link.link
        for link in SAMPLE.gold.values()
        if base.get(link.link) and case.find(link.link) == len(case.candidates)
    )

    def trace(answer, link, choices, rejected=()):
        proposal = Proposal(link, "PER", 0.5, case.name, choices=tuple(Choice(each, 0.1) for each in choices))
        key, weights = case.mention.id, {"links": {selection.REJECTED: rejected}}
        losses = diagnose(base, [case], {key: proposal}, {key: Link(answer)}, "adaboost", weights)[2]
        return [step for step, count, _ in losses.rows if count]

    assert trace("nowhere", NIL, []) == ["Not in the knowledge base"]
    assert trace(unfound, NIL, []) == ["Not among the candidates"]
    assert trace(first.id, NIL, [second.id]) == ["Not among the five best"]
    assert trace(first.id, NIL, [first.id], [first.kind]) == ["Removed by the type filter"]
    assert trace(first.id, NIL, [first.id]) == ["NIL was chosen"]
    assert trace(first.id, second.id, [first.id]) == ["Another entry was chosen"]
    assert trace(first.id, first.id, [first.id]) == ["Linked rightly"]
    assert trace(NIL, first.id, [first.id]) == []


def test_ambiguity_falls_at_the_reformulation_that_tells_namesakes_apart(base, crowded):
    variants = {"a": ("surname", "Ivo Vesk"), "b": ("city", "Vesk, Orvia"), "c": ("longer", "Vesk Mills")}
    cases = [
        replace(crowded, mention=Mention(key, "Vesk", "D"), variants=(Variant(*v),)) for key, v in variants.items()
    ]
    gold = {key: Link(f"NIL{key}") for key in variants}
    ambiguity = diagnose(base, cases, dict.fromkeys(gold, Proposal(NIL, "PER", 1, "")), gold, DEFAULT)[0]
    assert [row[1:] for row in ambiguity.rows] == [[1, 1, 1.0], [2, 1, 0.5], [2, 1, 0.5], [3, 0, 0.0]]


def test_diagnostics_of_nothing_are_still_json(base):
    assert json.loads(json.dumps(diagnose(base, [], {}, {}, DEFAULT)))[1][3][-1] == ["Candidate recall", None]
