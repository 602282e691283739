import json
from collections import Counter, defaultdict
from importlib.resources import files
from pathlib import Path

import pytest

from kbpassess.formats.contents import Contents
from kbpassess.formats.folder import read_folder
from linking.records import is_nil
from validation.evidence import locate_evidence
from validation.quotes import is_quote_lost
from validation.records import RIGHT, Verdict
from validation.slots import tac_slots

SAMPLE = Path(str(files("kbpassess"))) / "sample"


@pytest.fixture(scope="module")
def sample() -> Contents:
    return read_folder(SAMPLE / "harbour-news")


def test_the_sample_reads_without_errors(sample: Contents) -> None:
    assert not sample.report.failed
    assert sample.year == 2013
    assert (len(sample.queries), len(sample.documents), len(sample.runs)) == (12, 30, 10)
    assert len({run.team for run in sample.runs}) == 6


def test_each_query_points_at_its_name(sample: Contents) -> None:
    for query in sample.queries:
        assert query.end is not None
        text = sample.documents[query.docid][query.beg : query.end + 1]
        assert text.replace("&amp;", "&").split() == query.name.split()


def test_the_pairs_to_score_are_those_that_the_queries_ask(sample: Contents) -> None:
    asked = {
        (query.id, slot.name)
        for query in sample.queries
        for slot in tac_slots(2013).values()
        if slot.entity_type == query.entity_type and slot.name not in query.ignore
    }
    assert set(sample.pairs or ()) == asked
    assert {row.response.pair for row in sample.key} <= asked


def test_the_key_judges_every_response_once_and_adds_five_facts(sample: Contents) -> None:
    given = {line.response for run in sample.runs for line in run.lines}
    judged = {row.response: row.verdict for row in sample.key}
    assert len(judged) == len(sample.key)
    assert given <= judged.keys()
    assert [verdict for response, verdict in judged.items() if response not in given] == [Verdict.CORRECT] * 5


def test_no_run_answers_a_single_valued_slot_twice(sample: Contents) -> None:
    slots = tac_slots(2013)
    for run in sample.runs:
        answers = Counter(line.response.pair for line in run.lines if slots[line.response.slot].single)
        assert max(answers.values()) == 1


def test_a_class_is_all_correct_or_all_redundant(sample: Contents) -> None:
    verdicts = defaultdict(set)
    for row in sample.key:
        assert (row.eclass > 0) == (row.verdict in RIGHT)
        if row.eclass:
            verdicts[row.response.pair, row.eclass].add(row.verdict)
    assert all(len(found) == 1 for found in verdicts.values())


def test_each_known_filler_has_one_redundant_class(sample: Contents) -> None:
    classes = {(row.response.pair, row.eclass) for row in sample.key if row.verdict is Verdict.REDUNDANT}
    assert Counter(pair for pair, _ in classes) == Counter(pair for pair, _ in sample.known)


def test_the_first_judgments_are_part_of_the_key(sample: Contents) -> None:
    first = read_folder(SAMPLE / "first-judgments.tsv")
    assert not first.report.failed
    assert all(row in sample.key for row in first.key)
    assert {row.verdict for row in first.key} == set(Verdict) - {Verdict.IGNORED}


@pytest.fixture(scope="module")
def links() -> Contents:
    return read_folder(SAMPLE / "harbour-links")


def test_each_mention_points_at_its_name_and_every_file_links_it(links: Contents) -> None:
    assert not links.report.failed
    assert (len(links.mentions), len(links.documents), len(links.link_runs)) == (135, 40, 2)
    for mention in links.mentions:
        assert mention.end is not None
        assert links.documents[mention.docid][mention.beg : mention.end + 1].replace("&amp;", "&") == mention.name
    for linked in [links.links, *(run.links for run in links.link_runs)]:
        assert linked.keys() == {mention.id for mention in links.mentions}


def test_links_and_relations_name_entries_of_the_base(links: Contents) -> None:
    lines = (SAMPLE / "harbour-links" / "kb" / "entries.jsonl").read_text(encoding="utf-8").splitlines()
    entries = [json.loads(line) for line in lines]
    named = {gold.link for gold in links.links.values() if not is_nil(gold.link)}
    named |= {other for entry in entries for _, other in entry.get("relations", [])}
    assert named <= {entry["id"] for entry in entries}


@pytest.mark.parametrize(
    ("word", "referents"),
    [("Quarle", 3), ("Fenwright", 2), ("Renwold", 3), ("Brightwater", 3), ("Petrel", 3), ("Oxenbold", 1)],
)
def test_some_nil_names_have_several_referents(links: Contents, word: str, referents: int) -> None:
    clusters = [links.links[mention.id].link for mention in links.mentions if word in mention.name]
    assert all(map(is_nil, clusters))
    assert (len(clusters) >= 6, len(set(clusters))) == (True, referents)


def test_the_own_task_has_three_invented_citations_and_every_other_filler_is_marked_in_its_quote() -> None:
    own = read_folder(SAMPLE / "world-workshops")
    assert not own.report.failed
    assert (len(own.queries), len(own.documents), len(own.runs)) == (5, 6, 3)
    queries, invented = {query.id: query for query in own.queries}, []
    for run in own.runs:
        for response in (line.response for line in run.lines):
            if is_quote_lost(response, own.documents):
                invented.append(run.name)
                continue
            evidence = locate_evidence(response, queries[response.query], own.documents)
            [filler], [quote] = evidence.spans["filler"], evidence.spans["justification"]
            assert quote.beg <= filler.beg <= filler.end <= quote.end
            assert not evidence.notes
    assert invented == ["clover"] * 3
