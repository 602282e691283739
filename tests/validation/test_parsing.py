import pytest
from sklearn.metrics import roc_auc_score

from kbpassess.formats.collection import read_collection
from tests.installation import SAMPLE
from validation.paper.strategy import Paper
from validation.paper.training import train
from validation.parsing import find_parser
from validation.strategies.building import load_shipped_weights
from validation.strategies.contract import Setup


@pytest.fixture
def parser():
    found = find_parser()
    assert found, "Install requirements-parse.txt, and name a model's folder in KBPASSESS_SPACY_MODEL."
    return found


def link(sentence, *phrases):
    return sentence, *((sentence.index(phrase), sentence.index(phrase) + len(phrase)) for phrase in phrases)


def test_a_model_that_cannot_be_loaded_is_reported_and_done_without(monkeypatch, tmp_path, caplog):
    monkeypatch.setenv("KBPASSESS_SPACY_MODEL", str(tmp_path))
    assert find_parser() is None
    assert str(tmp_path) in caplog.text


@pytest.mark.parse
def test_a_clause_in_between_does_not_lengthen_the_path(parser):
    short, long = "Maren Quill wrote a book.", "Maren Quill, who has long lived in Oslo, wrote a book."
    links = [link(long, "Maren Quill", "book"), link(short, "Maren Quill", "book"), link(long, "Maren Quill", "Oslo")]
    assert parser.measure_paths(links) == [2, 2, 3]


@pytest.mark.parse
def test_a_path_crosses_from_one_sentence_to_the_next(parser):
    assert parser.measure_paths([link("Maren left. Ivo stayed.", "Maren", "Ivo")]) == [4]


@pytest.mark.parse
def test_the_validator_trains_and_runs_on_dependency_paths(parser):
    sample = read_collection(SAMPLE)
    models = train([(sample.pool, sample.judgments)])["models"]
    assert models["parse"]["longest"] < models["tokens"]["longest"]
    paper = Paper(sample.pool, Setup(load_shipped_weights("paper")))
    assert "spaCy" in paper.method
    right, by_rules = sample.judgments.right, Paper(sample.pool, Setup()).first_step
    assert roc_auc_score(right, paper.first_step) > roc_auc_score(right, by_rules) > 0.5
