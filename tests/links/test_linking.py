import pytest

from kbpassess.jobs.models import Job
from kbpassess.jobs.runner import run_job
from kbpassess.links import chunks
from kbpassess.links.linking import request_linking
from kbpassess.links.mentions import select_mentions
from kbpassess.links.models import Linker, LinkProposal
from kbpassess.links.outcomes import load_forecasts
from kbpassess.links.summary import find_working
from linking.records import Proposal
from tests.links.marsh import GOLD, correct, find, finish, read_links, upload


@pytest.fixture
def parts(linked, monkeypatch):
    """A waiting job for each of the two documents."""
    monkeypatch.setattr("linking.chunks.CHUNK_MENTIONS", 1)
    request_linking(linked)
    run_job(linked.jobs.get(kind="link", state="queued").pk)
    return list(linked.jobs.filter(kind="link-chunk").order_by("pk"))


def read_proposals():
    return [proposal.to_record() for proposal in LinkProposal.objects.order_by("pk")]


def answer_always(monkeypatch, link):
    def link_mentions(base, mentions, documents, **options):
        return {mention.id: Proposal(link, "PER", 0.5, mention.name) for mention in mentions}

    monkeypatch.setattr(chunks, "link_mentions", link_mentions)


def test_chunks_run_side_by_side_while_later_jobs_wait(linked, parts):
    Job.objects.filter(pk=parts[0].pk).update(state="running")
    assert run_job(parts[1].pk)
    assert not run_job(linked.jobs.get(kind="diagnose-links", state="queued").pk)
    assert (find_working(linked).progress, find_working(linked).state) == (0.5, "running")


def test_chunks_are_listed_cancelled_and_retried_as_one(linked, parts, admin):
    assert admin.read("jobs").text.count('<th scope="row">Link the mentions') == 1
    admin.post("cancel-job", parts[0].pk)
    assert set(linked.jobs.filter(kind="link-chunk").values_list("state", flat=True)) == {"cancelled"}
    admin.post("retry-job", parts[0].pk)
    assert linked.jobs.filter(kind="link-chunk", state="queued").count() == 2


def test_proposals_depend_neither_on_the_chunks_nor_on_repeats(linked, parts):
    whole = read_proposals()
    LinkProposal.objects.all().delete()
    for job in [*reversed(parts), *parts]:
        chunks.link_chunk(linked, lambda *_: None, **job.arguments)
    assert read_proposals() == whole


def test_an_overtaken_chunk_writes_nothing(linked, parts):
    LinkProposal.objects.all().delete()
    request_linking(linked)
    chunks.link_chunk(linked, lambda *_: None, **parts[0].arguments)
    assert read_proposals() == []


def test_contested_mentions_come_first_until_the_run_is_withdrawn(linked, admin):
    def read_queue():
        return list(select_mentions(linked).order_by("position", "pk"))

    confidences = [mention.suggestion.confidence for mention in read_queue()]
    assert confidences == pytest.approx(sorted(confidences), abs=1e-5)
    surest = read_queue()[-1]
    upload(admin, {"runs/wren": f"{surest.query_id}\tE9\n"})
    assert (read_queue()[0], read_queue()[0].suggestion.votes) == (surest, {"E9": 1})
    admin.post("edit-run", linked.runs.get().pk, withdrawn="on")
    finish(linked)
    assert read_queue()[-1] == surest


def test_linking_again_keeps_decisions_and_the_forecast_made_before_them(linked, assessor, monkeypatch):
    before = find(linked, "EL1").suggestion.link
    correct(assessor, "EL1", "E3")
    answer_always(monkeypatch, "E2")
    request_linking(linked)
    finish(linked)
    assert (read_links(linked)["EL1"], read_links(linked)["EL4"]) == (("E3", "person"), ("E2", "model"))
    assert load_forecasts(linked)["EL1"].link == before != "E2"


def test_the_linker_is_not_scored_on_what_it_was_trained_on(linked, admin, monkeypatch):
    upload(admin, {"links.tab": GOLD})
    before = load_forecasts(linked)
    answer_always(monkeypatch, "E3")
    admin.post("train-linker")
    finish(linked)
    assert Linker.objects.get().trained_on == 3
    assert find(linked, "EL1").suggestion.link == "E3"
    assert load_forecasts(linked) == before


def test_it_retrains_each_time_decisions_have_grown_by_half(linked, assessor):
    Linker.objects.update(next_training=2)
    trained = []
    for query_id, label in {"EL1": "E1", "EL2": "E2", "EL3": "NIL", "EL4": "E3", "EL5": "NIL"}.items():
        correct(assessor, query_id, label)
        finish(linked)
        trained.append(Linker.objects.get().trained_on)
    assert trained == [0, 2, 3, 4, 4]


def test_training_with_nothing_to_learn_from_is_refused(linked, admin):
    assert "Training needs" in admin.post("train-linker").text
