import random

import pytest

from kbpassess.clusters.boards import find_clusters, select_names
from kbpassess.clusters.models import Pair
from kbpassess.clusters.storing import add_pairs
from kbpassess.jobs.queue import request_job
from kbpassess.links.summary import count_clashes
from kbpassess.work.dealing import lease_next
from tests.clusters.vesks import START, confirm, find_board, merge, move, read_groups, read_ids
from tests.links.marsh import find, finish


def run_again(evaluation):
    request_job(evaluation, "cluster")
    finish(evaluation)
    assert not evaluation.jobs.filter(state="failed").exists()


def answer(person, two, verdict):
    (pair,) = add_pairs(person.evaluation, [tuple(find(person.evaluation, q).pk for q in two)])
    person.act("answer", item=pair, verdict=verdict)
    return pair


@pytest.mark.parametrize(
    ("edit", "groups"),
    [
        (lambda person: move(person, "c", to="d"), "ab cde f xy"),
        (lambda person: move(person, "ad"), "ad bc e f xy"),
        (lambda person: merge(person, "d", "a"), "abcde f xy"),
        (lambda person: merge(person, "x", "a"), "abcxy de f"),
    ],
)
def test_an_edit_shows_at_once_and_its_undo_restores_every_id(clustered, assessor, edit, groups):
    ids = read_ids(clustered)
    request = edit(assessor)
    assert read_groups(clustered) == groups
    run_again(clustered)
    assessor.act("undo", target=request)
    assert read_ids(clustered) == ids


def test_a_merge_across_names_outlasts_later_runs(clustered, assessor):
    merge(assessor, "x", "a")
    run_again(clustered)
    assert read_groups(clustered) == "abcxy de f"
    assert find_board(clustered).clusters[0].elsewhere == 2


def test_the_larger_part_of_a_split_keeps_the_id_and_none_is_reused(clustered, assessor):
    before = read_ids(clustered)
    merge(assessor, "f", "d")
    move(assessor, "ab")
    after = read_ids(clustered)
    assert after["a"] == before["a"]
    assert after["c"] not in before.values()


def test_one_person_moves_exactly_what_they_move_and_never_clashes(clustered, assessor):
    chance = random.Random(5)
    for turn in range(30):
        ids, moved, to = read_ids(clustered), chance.sample("abcdefxy", 2), chance.choice([*"abcdefxy", None])
        move(assessor, moved, to=to)
        wanted, now = ids | dict.fromkeys(moved, ids.get(to)), read_ids(clustered)
        assert len(set(zip(wanted.values(), now.values(), strict=True))) == len(set(now.values()))
        assert len(set(wanted.values())) == len(set(now.values()))
        if turn % 3 == 0:
            finish(clustered)
        ids = read_ids(clustered)
        for pair in Pair.objects.filter(verdict__gt=""):
            assert (ids[pair.first.query_id] == ids[pair.second.query_id]) == (pair.verdict == "same")
        assert count_clashes(clustered) == 0


def test_a_confirmed_board_stays_as_it_is_and_a_changed_one_is_refused(clustered, assessor, colleague):
    shown = find_board(clustered)
    move(colleague, "c", to="f")
    assert "has changed" in assessor.attempt("confirm", name=shown.name.pk, version=shown.version)
    confirm(assessor)
    run_again(clustered)
    assert (read_groups(clustered), find_board(clustered).confirmed_by) == ("ab cf de xy", "asa")
    assert [name.title for name in select_names(clustered)] == ["Una Osk", "Ivo Vesk"]


@pytest.mark.parametrize(
    ("who", "request_", "groups"),
    [
        ("colleague", {"kind": "withdraw"}, START),
        ("assessor", {"kind": "withdraw"}, "ab cde f xy"),
        ("admin", {"kind": "settle", "verdict": "same"}, START),
        ("admin", {"kind": "settle", "verdict": "different"}, "ab cde f xy"),
    ],
)
def test_a_clash_stays_open_until_withdrawn_or_settled(clustered, assessor, colleague, request, who, request_, groups):
    confirm(assessor)
    move(colleague, "c", to="d")
    run_again(clustered)
    (clash,) = find_board(clustered).clashes
    assert [voice[1:] for voice in clash.statement.voices] == [("asa", "same"), ("col", "different")]
    assert "1 open clash" in request.getfixturevalue("admin").read("export").text
    request.getfixturevalue(who).act(item=clash.statement.pair, **request_)
    run_again(clustered)
    assert (read_groups(clustered), count_clashes(clustered)) == (groups, 0)


def test_a_contradiction_is_shown_with_its_chain(clustered, assessor, colleague):
    answer(assessor, "ad", "same")
    link = answer(assessor, "df", "same")
    answer(colleague, "af", "different")
    run_again(clustered)
    (clash,) = find_board(clustered).clashes
    assert [said.voices[0].username for said in clash.statements] == ["col", "asa", "asa"]
    assert "Only an admin" in colleague.attempt("settle", item=link, verdict="different")
    assessor.act("withdraw", item=link)
    ids = read_ids(clustered)
    assert ids["a"] == ids["d"] != ids["f"]
    assert count_clashes(clustered) == 0


def test_the_question_worth_most_comes_first_and_its_answer_shows_at_once(clustered, assessor):
    (pair,) = lease_next(assessor.member, "pair", count=1)
    assessor.act("answer", item=pair, verdict="same")
    assert read_groups(clustered) == "abcf de xy"


def test_a_label_can_be_searched_for_and_undone(clustered, assessor):
    cluster = read_ids(clustered)["d"]
    assessor.act("label", cluster=cluster, label="the judge")
    assessor.act("undo", target=assessor.act("label", cluster=cluster, label="the baker"))
    assert [(found.id, found.size) for found in find_clusters(clustered, "Judge")] == [(cluster, 2)]


def test_requests_for_what_is_not_there_are_refused(clustered, assessor):
    assert "no cluster" in assessor.attempt("label", cluster="NIL9", label="x")
    assert "Not all" in assessor.attempt("move", items=[2**62])
    assert "no item" in assessor.attempt("answer", item=find(clustered, "a").pk, verdict="same")
    assert "no name" in assessor.attempt("confirm", name=2**62, version="x")
