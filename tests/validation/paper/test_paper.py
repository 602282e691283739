import json
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from kbpassess.formats.collection import read_collection
from tests.installation import SAMPLE
from tests.validation.tiny import make_pool, say
from validation.features.context import describe_keywords
from validation.paper import rules
from validation.paper.features import ANSWER_VOTES, DISTANCE, KEYWORD, SYSTEM_VOTES, describe_context, describe_pool
from validation.paper.selection import INTERCEPT
from validation.paper.strategy import Paper
from validation.paper.training import train
from validation.passages import read_passages
from validation.pool import Judgments
from validation.records import Verdict
from validation.strategies.building import load_shipped_weights
from validation.strategies.contract import Setup

DOCUMENTS = {"D1": f"<DOC><TEXT>Maren Quill thanked her son Ivo{', and so on' * 12} and Pia. Una left.</TEXT></DOC>"}


class ThreeArcs:
    def measure_paths(self, links):
        return [3] * len(links)


@pytest.fixture(scope="module")
def sample():
    return read_collection(SAMPLE)


@pytest.fixture(autouse=True)
def without_spacy(monkeypatch):
    monkeypatch.setattr("validation.paper.strategy.find_parser", lambda: None)
    monkeypatch.setattr("validation.paper.training.find_parser", lambda: None)


def make_model(**weights):
    return {"slots": {"per:children": {INTERCEPT: 0, **weights}}, "amounts": {"regression": {}, "rules": {}}}


def explain(paper, row):
    return paper.rank(Judgments(len(paper.first_step))).explain(np.array([row]))[0]


@pytest.mark.parametrize(
    ("line", "feature"),
    [
        (say("M.Q."), "one name is the other's acronym"),
        (say("www.example.org"), "the filler is a web address"),
        (say("Lima"), "the filler is in the city gazetteer"),
        (say("B52"), "the filler mixes letters and digits"),
        (say("May 1998"), "the filler is a date"),
        (say("Ivo van Vesk"), "the filler is capitalised"),
        (say("maren quill"), "the filler is the entity's name"),
        (say("Ivo", docid="eng-WL-11-1-2"), "a web document"),
    ],
)
def test_a_shallow_feature_holds_only_where_it_should(line, feature):
    assert describe_pool(make_pool([line, say("rain")]))[feature].tolist() == [1, 0]


def test_votes_are_shares_of_systems_and_of_answers():
    features = describe_pool(make_pool([say("Ivo"), say("Pia"), say("Una")], [say("Ivo")]))
    assert features[SYSTEM_VOTES].tolist() == [1, 0.5, 0.5]
    assert features[ANSWER_VOTES].tolist() == [0.5, 0.25, 0.25]


def test_context_is_found_without_a_justification():
    pool = make_pool([say("Ivo"), say("Una"), say("Nobody")], documents=DOCUMENTS)
    context = describe_context(pool, read_passages(pool), None)
    assert (context[KEYWORD].tolist(), context[DISTANCE].tolist()) == ([1, 0, 0], [4, 0, 0])


def test_a_keyword_of_several_characters_is_found_in_unspaced_text():
    documents = {"D1": "Maren Quill的儿子是Ivo。", "D2": "Maren Quill的女儿和孙子是Pia。"}
    pool = make_pool([say("Ivo"), say("Pia", docid="D2")], documents=documents)
    pool = replace(pool, slots={"per:children": replace(pool.slots["per:children"], keywords=("儿子",))})
    passages = read_passages(pool)
    assert describe_context(pool, passages, None)[KEYWORD].tolist() == [1, 0]
    assert [describe_keywords(passage, frozenset({"儿子"}), frozenset({"孙子"})) for passage in passages] == [
        ["a keyword is up to 1 tokens before the filler", "a keyword stands between entity and filler"],
        ["no keyword is in the sentence", "another slot's keyword is nearer"],
    ]


def test_the_second_step_filters_a_filler_far_from_the_entity():
    paper = Paper(make_pool(*[[say("Ivo"), say("Pia")]] * 4, documents=DOCUMENTS), Setup())
    assert paper.second_step[0] > paper.first_step[0] == paper.first_step[1] > 0.5 > paper.second_step[1]
    assert "keyword" in explain(paper, 0)
    assert "very far from the entity" in explain(paper, 1)
    assert paper.method == "The paper's rules alone, with token distance"


def test_the_second_step_trusts_consistent_runs():
    good, middling = [say("Ivo"), say("Ada"), say("Eva")], [say("Pia"), say("Tom"), say("1998")]
    paper = Paper(make_pool(good, middling, [say("Una"), say("1999"), say("Peru")]), Setup())
    assert paper.second_step[0] > paper.first_step[0] == paper.first_step[6] > paper.second_step[6]
    assert rules.HIGH_PERFORMER in explain(paper, 0)
    assert rules.LOW_PERFORMERS in explain(paper, 6)


def test_one_stray_filler_does_not_make_a_low_performer():
    names = [say(f"Ivo {letter}{other}") for letter in "ABCDEFG" for other in "abcdefg"]
    adjustments = rules.describe_adjustments(make_pool(names, names[1:], [*names, say("1998")]))
    assert not adjustments[rules.LOW_PERFORMERS].any()


def test_confidence_is_rescaled_for_each_run():
    pool = make_pool([say("Ivo", 0.01), say("Pia", 0.02)], [say("Una", 80), say("Ada", 90)])
    rescaled = rules.describe_adjustments(pool)[rules.CONFIDENCE]
    assert rescaled[0] == rescaled[2] < rescaled[1] == rescaled[3]


@pytest.mark.parametrize(
    ("has_parser", "trained", "used", "log_odds"),
    [
        (True, ["none", "tokens", "parse"], "spaCy", -3),
        (True, ["none", "tokens"], "token distance", 4),
        (False, ["none", "tokens", "parse"], "token distance", 4),
        (True, ["none"], "spaCy", 0),
    ],
)
def test_weights_are_used_only_with_their_own_distance(monkeypatch, has_parser, trained, used, log_odds):
    monkeypatch.setattr("validation.paper.strategy.find_parser", lambda: ThreeArcs() if has_parser else None)
    models = {"none": make_model(), "tokens": make_model(**{DISTANCE: 1}), "parse": make_model(**{DISTANCE: -1})}
    pool = make_pool([say("Ivo"), say("Ivo", docid="missing")], documents=DOCUMENTS)
    paper = Paper(pool, Setup({"models": {name: models[name] for name in trained}}))
    assert used in paper.method
    assert paper.first_step == pytest.approx([1 / (1 + np.exp(-log_odds)), 0.5])


@pytest.mark.parametrize("has_documents", [True, False])
def test_training_on_some_queries_beats_chance_on_the_others(sample, has_documents):
    pool = sample.pool if has_documents else replace(sample.pool, documents={})
    judgments, seen = Judgments(len(pool)), pool.query % 3 > 0
    for index in np.flatnonzero(seen):
        judgments.record(index, sample.rows[index].verdict)
    text = json.dumps(train([(pool, judgments)]), allow_nan=False)
    assert not [name for name in [*pool.runs, *pool.teams, *pool.queries] if name in text]
    paper = Paper(pool, Setup(json.loads(text)))
    assert "regressions" in paper.method
    assert roc_auc_score(sample.judgments.right[~seen], paper.second_step[~seen]) > 0.6


@pytest.mark.parametrize("judged", [0, 2])
def test_too_little_data_leaves_the_rules_alone(judged):
    pool, judgments = make_pool([say("Ivo"), say("Pia")], documents=DOCUMENTS), Judgments(2)
    for index in range(judged):
        judgments.record(index, Verdict.CORRECT)
    trained = Paper(pool, Setup(train([(pool, judgments)])))
    assert trained.second_step.tolist() == Paper(pool, Setup()).second_step.tolist()


def test_the_shipped_regressions_beat_the_first_steps_rules_on_the_sample(sample):
    weights = load_shipped_weights("paper")
    assert set(weights["models"]) == {"none", "tokens", "parse"}
    paper = Paper(sample.pool, Setup(weights))
    right, by_rules = sample.judgments.right, Paper(sample.pool, Setup()).first_step
    assert roc_auc_score(right, paper.first_step) > roc_auc_score(right, by_rules) > 0.5
    assert paper.rank(Judgments(len(sample.pool))).weigh_features()[SYSTEM_VOTES] > 0
