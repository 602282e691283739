import pytest

from tests import quill
from tests.cast import read_key


@pytest.mark.parametrize(
    ("verdicts", "standing", "disputed"),
    [
        ("assessor correct, assessor wrong", "wrong", False),
        ("assessor correct, colleague wrong", "correct", True),
        ("assessor wrong, colleague correct, assessor inexact", "inexact", True),
        ("assessor correct, colleague wrong, colleague correct", "correct", False),
        ("assessor correct, colleague wrong, admin inexact", "inexact", False),
        ("admin correct, assessor wrong", "correct", False),
    ],
)
def test_an_admin_outranks_the_first_assessor_who_outranks_the_rest(
    request, evaluation, admin, ids, verdicts, standing, disputed
):
    for who, verdict in map(str.split, verdicts.split(",")):
        request.getfixturevalue(who).judge(ids["Ivo"], verdict)
    assert read_key(evaluation) == ({} if disputed else {"Ivo": (standing, int(standing == "correct"))})
    assert ("Assessors differ" in admin.read("export").text) == disputed


def test_undo_walks_back_through_every_kind_of_action(evaluation, assessor, ids, kit):
    steps = [
        lambda: assessor.judge(ids["Ivo Vesk"]),
        lambda: assessor.judge(ids["Ivo"], "redundant"),
        lambda: assessor.act("merge", kit=kit, classes=[1, 2]),
        lambda: assessor.act("move", items=[ids["Ivo"]], eclass="new"),
        lambda: assessor.judge(ids["Ivo Vesk"], "wrong"),
        lambda: assessor.act("add", item=ids["Ivo"], slot="per:children", docid="D1", filler="Oda Vesk"),
    ]
    trail = [(read_key(evaluation), step()) for step in steps]
    for before, action in reversed(trail):
        assert read_key(evaluation) != before
        assessor.act("undo", target=action)
        assert read_key(evaluation) == before


def test_only_ones_own_action_is_undone_and_its_item_comes_back(assessor, colleague, ids):
    action = assessor.judge(ids["Ivo Vesk"])
    assert colleague.attempt("undo", target=action)
    undo = assessor.act("undo", target=action)
    assert assessor.attempt("undo", target=action)
    assert assessor.attempt("undo", target=undo)
    assert ids["Ivo Vesk"] not in colleague.deal()
    assert assessor.deal()[0] == ids["Ivo Vesk"]


@pytest.mark.parametrize("verdict", ["correct", "redundant"])
def test_a_verdict_that_an_undo_uncovers_joins_its_equals(evaluation, assessor, colleague, ids, verdict):
    assessor.judge(ids["Ivo Vesk"])
    action = assessor.judge(ids["IVO VESK"], "wrong")
    colleague.judge(ids["IVO VESK"], verdict)
    assessor.act("undo", target=action)
    assert read_key(evaluation) == {"Ivo Vesk": (verdict, 1), "IVO VESK": (verdict, 1)}


@pytest.mark.parametrize(
    ("verdict", "marks", "columns"),
    [
        ("correct", {}, "C C C C 1"),
        ("redundant", {"justification": "L"}, "C C L R 1"),
        ("inexact", {"entity": "X"}, "X X C X 0"),
        ("correct", {"justification": "W"}, "W W W C 1"),
        ("wrong", {"justification": "C"}, "W W W W 0"),
        ("ignored", {}, "I I I I 0"),
    ],
)
def test_marks_follow_the_verdict_unless_chosen(admin, ids, verdict, marks, columns):
    admin.judge(ids["Ivo"], verdict, marks=marks)
    assert admin.download().split()[-5:] == columns.split()


def test_what_the_years_key_cannot_hold_is_refused(evaluation, assessor, ids):
    assert "no entity mark" in assessor.attempt("judge", item=ids["Ivo"], verdict="correct", marks={"entity": "L"})
    evaluation.year = 2012
    evaluation.save()
    assert "no verdict" in assessor.attempt("judge", item=ids["Ivo"], verdict="ignored")


def test_bulk_judging_stays_within_a_kit(evaluation, assessor, ids):
    assert assessor.attempt("judge", items=[ids["Ivo"], ids["52"]], verdict="wrong")
    assessor.act("judge", items=[ids["Ivo Vesk"], ids["Pia Vesk"], ids["IVO VESK"]], verdict="correct")
    assert read_key(evaluation) == {"Ivo Vesk": ("correct", 1), "IVO VESK": ("correct", 1), "Pia Vesk": ("correct", 2)}


def test_actions_wait_while_someone_else_is_logged_in(evaluation, assessor, colleague):
    body = {"user": assessor.user.pk, "actions": []}
    assert colleague.client.post(colleague.url("sync"), body, "application/json").status_code == 401


def test_a_flag_reaches_the_admin_until_it_is_taken_down(admin, assessor, ids):
    assessor.act("flag", item=ids["Zed"], note="Who is this?")
    assert [answer.best.filler for answer in admin.read("pool", state="flagged").context["answers"]] == ["Zed"]
    admin.act("flag", item=ids["Zed"], note="")
    assert admin.read("pool", state="flagged").context["answers"] == []
    assert "Flagged: Who is this?" in admin.read("item", ids["Zed"]).text


def test_history_lists_ones_own_latest_verdicts(assessor, colleague, ids):
    def read_history(**filters):
        return [(row[1].filler, row[-1]) for row in assessor.read("history", **filters).context["rows"]]

    assessor.judge(ids["Ivo"])
    assessor.judge(ids["Zed"], "wrong")
    assessor.judge(ids["Ivo"], "inexact")
    assessor.act("undo", target=assessor.judge(ids["52"]))
    colleague.judge(ids["poet"])
    assert read_history() == [("Ivo", "Inexact"), ("Zed", "Wrong")]
    assert read_history(verdict="wrong") == read_history(q="ZED") == [("Zed", "Wrong")]
    assert read_history(verdict="correct") == []


@pytest.mark.parametrize(
    ("slot", "filler", "words", "selected"),
    [("per:employee_or_member_of", "Osk & Sons", "Osk &amp; Sons", False), ("per:children", "Oda Vesk", "Oda", True)],
)
def test_an_added_answer_enters_the_key_once_with_its_offsets(admin, ids, slot, filler, words, selected):
    start = quill.TEXT.index(words)
    selection = {"selection": [start, start + len(words)]} if selected else {}
    for _ in range(2):
        admin.act("add", item=ids["Ivo"], slot=slot, docid="D1", filler=filler, **selection)
    (row,) = [line.split("\t") for line in admin.download().splitlines()]
    assert row[1:6] + row[-2:] == [f"Q1:{slot}", "D1", filler, quill.cite(words), quill.cite("Maren Quill"), "C", "1"]


def test_an_answer_outside_the_text_or_the_question_is_refused(evaluation, assessor, ids):
    sound = {"item": ids["Ivo"], "slot": "per:children", "docid": "D1", "filler": "Oda Vesk"}
    for fault in [{"filler": "Nobody"}, {"slot": "org:website"}, {"docid": "D2"}, {"selection": [90, 9000]}]:
        assert assessor.attempt("add", **sound | fault)
    assert read_key(evaluation) == {}
