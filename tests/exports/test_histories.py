from random import Random
from uuid import uuid4

import pytest

from kbpassess.accounts.credentials import ensure_user, issue_token, use_token
from kbpassess.accounts.models import User
from kbpassess.assessment.second_pass import list_awaiting, sign_kit
from kbpassess.clusters import running
from kbpassess.histories import importing
from kbpassess.pool.models import Kit, Response
from kbpassess.quality.rulings import rule
from kbpassess.team.returns import list_returns, restore_work, send_work_back
from kbpassess.work.decisions import perform
from tests import quill
from tests.cast import Person, read_key
from tests.clusters import vesks
from tests.clusters.conftest import advise_by_document
from tests.cold_start import ColdStart
from tests.exports.saving import SAVINGS, draw_text, read_rows, write_rows
from tests.formats import test_edl
from tests.links import marsh

KEY = quill.write_key(("Pia Vesk", "C", 4), ("Oda Vesk", "R", 7))


def take(person, files):
    upload = marsh.upload(person, files)
    assert upload.state == "imported", (upload.problems, upload.job.error)
    return upload


def list_errors(upload):
    assert upload.state == "rejected"
    return [(p["file"], p["line"], p["message"]) for p in upload.problems if p["severity"] == "error"]


def work_at_random(dice, admin, people):
    """Some of these attempts are refused, as they would be on a page."""
    evaluation, done = admin.evaluation, []
    for _ in range(30):
        person, request = dice.choice([admin, *people]), str(uuid4())
        response = dice.choice(Response.objects.filter(evaluation=evaluation).order_by("pk"))
        item, kit = {"item": response.pk}, {"kit": response.kit_id}
        choices = [
            *(("judge", {**item, "verdict": v}) for v in ("correct", "correct", "redundant", "inexact", "wrong")),
            ("skip", item),
            ("flag", {**item, "note": draw_text(dice)}),
            ("move", {"items": [response.pk], "eclass": "new"}),
            ("known", {**kit, "eclass": 1, "known": dice.random() < 0.5}),
            ("confirm", {**kit, "signature": sign_kit(response.kit)}),
        ]
        kind, fields = dice.choice(choices)
        if not person.attempt(kind, request_id=request, **fields):
            done.append((person, request))
    for person, request in dice.sample(done, 3):
        person.act("undo", target=request)


@pytest.fixture
def judged(evaluation, ids, admin, assessor, colleague):
    assessor.judge(ids["Ivo Vesk"])
    assessor.act("skip", item=ids["Zed"])
    colleague.judge(ids["Ivo Vesk"], "wrong")
    perform(admin.member, uuid4(), rule, item=ids["Ivo Vesk"], verdict="correct")
    return admin.download("history.csv")


@pytest.mark.parametrize(("seed", "saving"), list(enumerate(["as written", "semicolons", "json lines"])))
def test_a_history_gives_the_same_history_and_key(
    evaluation, ids, admin, assessor, colleague, other_admin, seed, saving
):
    format, save = SAVINGS[saving]
    take(admin, {"key.tsv": KEY})
    assessor.act("add", item=ids["Zed"], slot="per:children", docid="D1", filler="Oda")
    work_at_random(Random(seed), admin, [assessor, colleague])
    colleague.judge(ids["poet"])
    send_work_back(admin.member, person="col", note="=1")
    if seed % 2:
        restore_work(admin.member, list_returns(evaluation)[0].id)
    file = f"history.{format}"
    history = {file: save(admin.download(file))}

    # The key that the history began with may come before it, with it, or not at all.
    if seed % 3:
        take(other_admin, quill.FILES | ({"key.tsv": KEY} if seed % 3 == 1 else {}))
    take(other_admin, history if seed % 3 else {**quill.FILES, "key.tsv": KEY, **history})

    other = other_admin.evaluation
    assert other_admin.download(file) == admin.download(file)
    assert other_admin.download() == admin.download()
    assert len(list_awaiting(other)) == len(list_awaiting(evaluation))
    assert [given.person for given in list_returns(other)] == ["col (imported)"]
    assert take(other_admin, history).changes == take(admin, history).changes == []
    assert other_admin.download(file) == admin.download(file)


@pytest.mark.parametrize("file", ["key.csv", "key.jsonl"])
def test_a_key_table_gives_the_same_key_in_an_empty_evaluation(evaluation, admin, assessor, other_admin, file):
    work_at_random(Random(9), admin, [assessor])
    take(other_admin, {file: admin.download(file)})
    assert other_admin.download() == admin.download() != ""


def test_a_key_table_names_the_entity_and_words_the_verdict(judged, admin):
    (row,) = read_rows(admin.download("key.csv"))
    assert list(row.values())[:6] == ["Maren Quill", "per:children", "Ivo Vesk", "correct", "1", "D1"]


def test_an_exported_folder_needs_no_runs(judged, admin, other_admin):
    take(other_admin, {"key.csv": admin.download("key.csv"), "history.csv": judged, "queries.xml": quill.QUERIES})
    assert (other_admin.download("history.csv"), other_admin.download()) == (judged, admin.download())


def test_rows_may_be_sorted_and_a_longer_history_adds_its_rest(judged, ids, admin, assessor, other_admin):
    take(other_admin, {**quill.FILES, "history.csv": write_rows(read_rows(judged)[::-1])})
    assessor.judge(ids["Pia Vesk"])
    longer = admin.download("history.csv")
    assert take(other_admin, {"history.csv": longer}).changes[0] == "Took 1 action with 2 decisions from the history."
    assert other_admin.download("history.csv") == longer


def test_judging_goes_on_with_new_class_numbers(judged, other_admin):
    take(other_admin, {**quill.FILES, "history.csv": judged})
    other_admin.judge(Response.objects.get(evaluation=other_admin.evaluation, filler="Pia Vesk").pk)
    assert read_key(other_admin.evaluation) == {"Ivo Vesk": ("correct", 1), "Pia Vesk": ("correct", 2)}


def test_only_a_member_of_fitting_role_is_given_the_work_under_their_name(judged, admin, assessor, other_admin):
    other = other_admin.evaluation
    for person in (admin, assessor):
        other.members.create(user=person.user, role="assessor")
    take(other_admin, {**quill.FILES, "history.csv": judged})
    assert set(other.actions.values_list("user__username", flat=True)) == {"asa", "ada (imported)", "col (imported)"}
    stand_in = ensure_user("ada (imported)")
    assert not (stand_in.has_usable_password())
    assert not (stand_in.memberships.exists())
    assert not (use_token(issue_token(stand_in)))


def test_a_newcomer_of_the_same_name_stays_apart(judged, other_admin):
    take(other_admin, {**quill.FILES, "history.csv": judged.replace('"col"', '"new"')})
    other = other_admin.evaluation
    Person("new", other, "assessor").judge(Response.objects.get(evaluation=other, filler="52").pk)
    people = {row["person"] for row in read_rows(other_admin.download("history.csv"))}
    assert people == {"ada", "asa", "new", "new (imported)"}


@pytest.mark.parametrize(
    ("line", "edit", "message"),
    [
        (4, {"filler": "Nobody"}, "This evaluation has no response “Nobody” from “D1” for “Q1:per:children”."),
        (2, {"value": "fine"}, "The verdict is “fine”."),
        (2, {"details": '{"marks": 3}'}, "The detail “marks” is missing, unknown or of the wrong form."),
        (3, {"aspect": "disputed"}, "A task of the kind “response” has no aspect “disputed”."),
        (4, {"undoes": str(uuid4())}, "The row undoes no earlier action that stands."),
        (4, {"time": "09.03.2025"}, "“09.03.2025” is not a time with its zone."),
    ],
    ids=["task", "verdict", "details", "aspect", "undo", "time"],
)
def test_a_bad_row_is_named_and_nothing_is_taken(judged, other_admin, line, edit, message):
    rows = read_rows(judged)
    rows[line - 2] |= edit
    upload = marsh.upload(other_admin, {**quill.FILES, "h.csv": write_rows(rows)})
    assert list_errors(upload) == [("h.csv", line, message)]
    assert not other_admin.evaluation.actions.exists()
    assert not User.objects.filter(is_active=False).exists()


def test_a_history_is_not_mixed_with_other_work(judged, other_admin):
    take(other_admin, quill.FILES)
    other_admin.judge(Response.objects.get(evaluation=other_admin.evaluation, filler="Zed").pk)
    ((*_, message),) = list_errors(marsh.upload(other_admin, {"history.csv": judged}))
    assert "has judgments of its own" in message
    assert list(read_key(other_admin.evaluation)) == ["Zed"]


def test_an_import_that_fails_late_shows_nothing(judged, other_admin, monkeypatch):
    take(other_admin, quill.FILES)
    monkeypatch.setattr(importing, "announce_pool_change", lambda evaluation: 1 / 0)
    assert marsh.upload(other_admin, {"history.csv": judged}).job.state == "failed"
    other = other_admin.evaluation
    assert not (other.actions.exists())
    assert not (read_key(other))
    assert not (Kit.objects.filter(evaluation=other, last_class=1))


@pytest.mark.parametrize("file", ["history.csv", "history.jsonl"])
def test_cluster_work_keeps_its_ids_labels_and_confirmation(empty, admin, assessor, other_admin, monkeypatch, file):
    monkeypatch.setattr(running, "advise", advise_by_document)
    for person in (admin, other_admin):
        marsh.upload(person, vesks.FILES)
        person.post("choose-all-nil")
        marsh.finish(person.evaluation)
    assessor.act("undo", target=vesks.move(assessor, "b"))
    vesks.confirm(assessor)
    vesks.move(assessor, "cf")
    vesks.merge(admin, "x", "d")
    assessor.act("label", cluster=vesks.read_ids(empty)["c"], label="=pilot")
    marsh.finish(empty)
    vesks.confirm(admin)
    marsh.finish(empty)

    history = {file: admin.download(file)}
    take(other_admin, history)
    assert other_admin.download(file) == history[file]
    assert other_admin.download("links.csv") == admin.download("links.csv")
    assert other_admin.download("links.tab") == admin.download("links.tab")
    board = vesks.find_board(other_admin.evaluation)
    assert board.confirmed_by == "ada (imported)"
    assert other_admin.evaluation.clusters.get(label="=pilot").code == vesks.read_ids(empty)["c"]
    assert take(other_admin, history).changes == []


def test_link_work_arrives_with_its_files(empty, admin, assessor, other_admin):
    files = {**marsh.FILES, "links.tab": marsh.GOLD}
    take(admin, files)
    marsh.correct(assessor, "EL2", "NIL")
    marsh.correct(admin, "EL4", "E1")
    marsh.finish(empty)
    take(other_admin, {**files, "history.csv": admin.download("history.csv")})
    for file in ("history.csv", "links.tab"):
        assert other_admin.download(file) == admin.download(file)


@pytest.mark.parametrize("file", ["links.csv", "links.jsonl"])
def test_a_link_table_gives_the_same_links(empty, admin, assessor, other_admin, file):
    take(admin, {**marsh.FILES, "links.tab": marsh.GOLD + "EL4\tE3\tGPE\nEL5\tNIL0001\tPER\n"})
    marsh.correct(assessor, "EL2", "E1")
    assert "Marta Quill" in next(line for line in admin.download(file).splitlines() if "EL2" in line)
    take(other_admin, {**marsh.FILES, file: admin.download(file)})
    assert other_admin.download("links.tab") == admin.download("links.tab")


@pytest.mark.parametrize("file", ["key.csv", "history.jsonl"])
def test_cold_start_keeps_its_second_hop(empty, admin, other_admin, file):
    cold = ColdStart()
    take(admin, cold.list_files())
    admin.judge(Response.objects.get(evaluation=empty, filler="the painter").pk, "inexact")
    take(other_admin, {**cold.list_files(with_key=False), file: admin.download(file)})
    for name in (file, "key.tsv"):
        assert other_admin.download(name) == admin.download(name)
    hops = {(row["entity"], row["filler"], row["parent_class"]) for row in read_rows(admin.download("key.csv"))}
    assert ("Una", "'12", "2") in hops


@pytest.mark.parametrize("file", ["key.csv", "history.csv"])
def test_a_quoted_answer_keeps_its_quote(empty, admin, other_admin, file):
    run = "entity,slot,filler,document,quote\nMaren Quill,hobby,=chess,D1,She plays chess.\n"
    files = {"docs.sgm": quill.TEXT, "runs/a.csv": run, "slots.csv": "name\nhobby\n"}
    take(admin, files)
    admin.judge(Response.objects.get(evaluation=empty).pk, "wrong")
    (row,) = read_rows(admin.download(file))
    assert (row["entity"], row["filler"], row["quote"]) == ("Maren Quill", "'=chess", "She plays chess.")
    take(other_admin, {**files, file: admin.download(file)})
    assert other_admin.download() == admin.download() != ""


@pytest.mark.parametrize("tables", [["links.csv"], ["links.jsonl", "history.jsonl"]])
def test_an_exported_folder_of_edl_keeps_its_mention_types(empty, admin, assessor, other_admin, tables):
    take(admin, {"links.tab": test_edl.GOLD})
    marsh.correct(assessor, "D1:4-7", "E2")
    take(other_admin, {file: admin.download(file) for file in [*tables, "queries.xml"]})
    assert other_admin.download("links.tab") == admin.download("links.tab")
    assert "\tNOM\t" in other_admin.download("links.tab")
