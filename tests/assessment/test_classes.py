from kbpassess.assessment.classes import MAX_CLASS
from tests.cast import read_key


def test_the_likely_class_is_suggested_unless_two_fit(admin, assessor, ids):
    def suggest(filler):
        return getattr(assessor.read("item", ids[filler]).context["card"].suggestion, "number", None)

    assessor.judge(ids["Ivo Vesk"])
    assert [suggest(filler) for filler in ["Ivo", "IVO VESK", "Pia Vesk"]] == [1, 1, None]
    assessor.judge(ids["IVO VESK"], eclass="new")
    assert suggest("Ivo") is None


def test_classes_are_split_and_merged_without_reusing_a_number(evaluation, assessor, ids, kit):
    assessor.act("judge", items=[ids["Ivo Vesk"], ids["Ivo"]], verdict="correct", eclass="new")
    assessor.act("move", items=[ids["Ivo"]], eclass="new")
    assert read_key(evaluation) == {"Ivo Vesk": ("correct", 1), "Ivo": ("correct", 2)}
    assessor.act("merge", kit=kit, classes=[1, 2])
    assert "no longer exists" in assessor.attempt("merge", kit=kit, classes=[2, 1])
    assessor.judge(ids["Pia Vesk"])
    assert read_key(evaluation) == {"Ivo Vesk": ("correct", 1), "Ivo": ("correct", 1), "Pia Vesk": ("correct", 3)}


def test_a_class_numbered_above_the_highest_that_may_be_named_can_be_joined(evaluation, assessor, ids):
    assessor.judge(ids["Pia Vesk"], eclass=MAX_CLASS)
    assessor.judge(ids["Ivo Vesk"])
    assessor.judge(ids["Ivo"], eclass=MAX_CLASS + 1)
    assert read_key(evaluation)["Ivo"] == read_key(evaluation)["Ivo Vesk"]


def test_an_inexact_filler_may_join_a_class_but_a_wrong_one_may_not(evaluation, assessor, ids, kit):
    for filler, verdict in [("Ivo Vesk", "correct"), ("Ivo", "inexact"), ("Zed", "wrong")]:
        assessor.judge(ids[filler], verdict)
    assert assessor.attempt("move", items=[ids["Zed"]], eclass=1)
    assessor.act("move", items=[ids["Ivo"]], eclass=1)
    ((eclass, _),) = assessor.read("board", kit).context["columns"]
    assert eclass.fillers == ["Ivo Vesk", "Ivo"]
    assert read_key(evaluation)["Ivo"] == ("inexact", 0)


def test_being_known_belongs_to_the_class(evaluation, assessor, ids, kit):
    def list_verdicts():
        return {verdict for verdict, _ in read_key(evaluation).values()}

    assessor.judge(ids["Ivo Vesk"])
    assessor.judge(ids["Ivo"], "redundant", eclass=1)
    assessor.judge(ids["IVO VESK"])
    assert list_verdicts() == {"redundant"}
    assessor.judge(ids["Ivo"], "correct", eclass=1)
    assert list_verdicts() == {"correct"}
    assessor.judge(ids["Pia Vesk"], "redundant")
    assessor.act("merge", kit=kit, classes=[1, 2])
    assert list_verdicts() == {"redundant"}
    assessor.act("known", kit=kit, eclass=1, known=False)
    assert list_verdicts() == {"correct"}


def test_a_class_stops_being_known_when_the_verdict_that_said_so_is_changed(evaluation, assessor, ids):
    assessor.judge(ids["Ivo Vesk"])
    assessor.judge(ids["Ivo"], "redundant", eclass=1)
    assessor.judge(ids["Ivo"], "wrong")
    assert read_key(evaluation) == {"Ivo Vesk": ("correct", 1), "Ivo": ("wrong", 0)}


def test_supplied_known_fillers_are_offered_and_recognised(evaluation, admin, assessor, ids):
    admin.upload({"known.tsv": "Q1\tper:children\tpia vesk\n"})
    offered = [assessor.read("item", ids[f]).context["card"].subject.offers_known for f in ["Ivo", "52"]]
    assert offered == [True, False]
    assessor.act("judge", items=[ids["Ivo Vesk"], ids["Pia Vesk"]], verdict="correct")
    assert read_key(evaluation) == {"Ivo Vesk": ("correct", 1), "Pia Vesk": ("redundant", 2)}


def test_a_kit_awaits_the_second_pass_whenever_its_classes_have_changed(admin, assessor, ids, kit):
    def count_awaiting():
        return admin.read("export").context["summary"].awaiting

    assessor.judge(ids["Ivo Vesk"])
    assert count_awaiting() == 0
    assessor.judge(ids["Ivo"])
    signature = assessor.client.get(assessor.url("next-board"), follow=True).context["signature"]
    assert count_awaiting() == 1
    assessor.act("confirm", kit=kit, signature=signature)
    assessor.judge(ids["IVO VESK"])
    assert count_awaiting() == 0
    assessor.judge(ids["Pia Vesk"])
    assert "changed since" in assessor.attempt("confirm", kit=kit, signature=signature)
    assert count_awaiting() == 1
