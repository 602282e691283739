from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from validation.collection import Collection
from validation.features.kinship import relate_answers
from validation.features.memory import Memory, find_moments
from validation.layouts import LAYOUTS
from validation.live.regression import fit_logistic
from validation.passages import read_passages
from validation.pool import Judgments
from validation.records import Query, Response, Run, RunLine, Verdict
from validation.slots import tac_slots

TEXT = "Maren Quill lives in Dunholt. She left Osk & Sons for Eastmere. Dunholt is where “Wren” writes."


def build_pool(*responses, text=TEXT):
    runs = [Run(team, team, [RunLine(response) for response in responses]) for team in "ab"]
    pairs, queries = [response.pair for response in responses], {"Q": Query("Q", "Maren Quill", "PER")}
    return Collection(LAYOUTS[2013], tac_slots(2013), pairs, queries, {"D": text}, runs, []).pool


def cite(filler, slot="per:cities_of_residence", offsets="", docid="D"):
    return Response("Q", slot, filler, docid, offsets)


@pytest.mark.parametrize("seed", range(3))
def test_the_regression_agrees_with_scikit_learn(seed):
    random = np.random.default_rng(seed)
    design = random.normal(size=(200, 8))
    labels = design @ random.normal(size=8) + random.logistic(size=200) > 0
    expected = LogisticRegression(fit_intercept=False, tol=1e-8).fit(design, labels).coef_[0]
    assert fit_logistic(sparse.csr_array(design), np.zeros(200), labels, tolerance=1e-9) == pytest.approx(
        expected, abs=1e-3
    )


def test_wrong_or_missing_offsets_are_recovered_from_the_fillers_words():
    second = TEXT.rindex("Dunholt")
    missing, askew = read_passages(build_pool(cite("Dunholt"), cite("Dunholt", offsets=f"{second + 3}-{second + 12}")))
    assert (missing.between, missing.mention) == (("lives", "in"), "name")
    assert (askew.sentence[slice(*askew.filler)], askew.mention, askew.place.sentences_back) == ("Dunholt", "", 2)


def test_pronouns_and_agreed_alternate_names_stand_for_the_entity():
    second = TEXT.rindex("Dunholt")
    responses = cite("Eastmere"), cite("Dunholt", offsets=f"{second}-{second + 6}"), cite("Wren", "per:alternate_names")
    by_pronoun, by_alias, _ = read_passages(build_pool(*responses))
    assert by_pronoun.sentence[slice(*by_pronoun.entity)] == "She"
    assert by_alias.sentence[slice(*by_alias.entity)] == "Wren"
    assert read_passages(replace(build_pool(*responses), teams=["a", "a"]))[1].entity is None


def test_there_is_no_passage_without_the_document_or_the_filler():
    assert read_passages(build_pool(cite("Dunholt", docid="X"), cite("Zed", offsets="900-902"))) == [None, None]


@pytest.mark.parametrize("seed", range(20))
def test_a_passage_marks_the_filler_in_any_text(seed):
    random = np.random.default_rng(seed)
    words = [*random.choice(["Quill", "she", "é", ".", "<P>", "</P>", "\n\n", "„", "山", "&amp;", "'s"], 150), "Zed"]
    text = '<DOC id="D">' + " ".join(random.permutation(words)) + "</DOC>"
    (passage,) = read_passages(build_pool(cite("Zed"), text=text))
    assert passage.sentence[slice(*passage.filler)] == "Zed"
    assert passage.tokens[slice(*passage.filler_at)] == ("Zed",)


@pytest.mark.parametrize(
    ("first", "second", "kind"),
    [
        ("Vesk", "Ivo Vesk", "a longer form"),
        ("1980-05-02", "1980-XX-XX", "a shorter form"),
        ("Dutch", "the Netherlands", "an equivalent filler"),
        ("HWU", "Harbour Workers Union", "an equivalent filler"),
        ("Pia Vesk", "Ivo Vesk", "an overlapping filler"),
        ("1980-05-02", "1981-05-02", None),
    ],
)
def test_fillers_of_a_kit_are_related_by_their_words(first, second, kind):
    kinship = relate_answers(build_pool(cite(first), cite(second), cite(second, "per:spouse")))
    found = [name for name in kinship.kinds if kinship.find_most(name, np.arange(3.0), -1)[0] != -1]
    assert found == ([kind] if kind else [])


@pytest.mark.parametrize("seed", range(10))
def test_a_judged_response_is_remembered_as_it_was_when_served(seed):
    random = np.random.default_rng(seed)
    fillers, slots = ["Vesk", "Ivo Vesk", "Pia Vesk"], ["per:spouse", "per:date_of_birth"]
    pool = build_pool(*(cite(f, s, o, d) for f in fillers for s in slots for o in ("1-2", "3-4") for d in "DE"))
    memory, judgments, when_served = Memory(pool, relate_answers(pool)), Judgments(len(pool)), {}

    def recall(index):
        return {name: values[index] for name, values in memory.recall(judgments, find_moments(judgments)).items()}

    for index in random.permutation(len(pool)).tolist():
        when_served[index] = recall(index)
        judgments.record(index, list(Verdict)[random.integers(len(Verdict))])
    assert {index: recall(index) for index in when_served} == when_served
    assert any(when_served[index].values())
