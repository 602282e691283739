import pytest

from tests.quill import TEXT, cite
from validation.evidence import choose_passages, locate_evidence
from validation.markup import read_range
from validation.records import Query, Response

QUERY = Query("Q1", "Maren Quill", "PER")
START = TEXT.index("Pia Vesk")


def locate(filler, offsets, justification=f"{START - 20}-{START + 20}", text=TEXT):
    evidence = locate_evidence(Response("Q1", "per:x", filler, "D1", offsets, "", justification), QUERY, {"D1": text})
    return {role: text[a:b] for role, (a, b) in evidence.list_marks("D1")}, " ".join(evidence.notes)


@pytest.mark.parametrize("offsets", [cite("Pia Vesk"), f"{START}-{START + 8}", f"{START}:{START + 7}"])
def test_exact_and_one_too_long_offsets_mark_the_filler_without_remark(offsets):
    marked, notes = locate("Pia Vesk", offsets)
    assert (marked["filler"], marked["entity"], notes) == ("Pia Vesk", "Maren Quill", "")


@pytest.mark.parametrize("offsets", ["", "0:0", cite("Dunholt"), cite("story"), "9000-9007", "90-80", "x"])
def test_missing_wrong_and_in_tag_offsets_are_searched_past_and_said_to_be(offsets):
    marked, notes = locate("Pia Vesk", offsets)
    assert marked["filler"] == "Pia Vesk"
    assert ("do not point at the filler" if offsets else "gave no offsets") in notes


def test_a_normalised_date_is_marked_where_the_run_points():
    marked, notes = locate("1979-XX-XX", cite("52"))
    assert (marked["filler"], notes) == ("52", "")


def test_a_filler_that_is_nowhere_is_said_to_be():
    marked, notes = locate("Nobody", "")
    assert "filler" not in marked
    assert "not in the cited text" in notes


@pytest.mark.parametrize(("justification", "note"), [("0:0", "no justification"), ("9000-9100", "fit no passage")])
def test_an_unusable_justification_is_said_to_be(justification, note):
    assert note in locate("Pia Vesk", cite("Pia Vesk"), justification)[1]


def test_each_missing_document_is_named():
    response = Response("Q1", "per:x", "Pia Vesk", "D1", f"D1:{cite('Pia Vesk')}", "", "D2:1-50")
    assert [locate_evidence(response, QUERY, texts).missing for texts in ({}, {"D1": TEXT})] == [["D1", "D2"], ["D2"]]


def test_a_passage_far_from_the_name_brings_the_sentence_that_gave_it():
    text = "Maren Quill writes. " + "Rain fell. " * 100 + "Her son is Ivo."
    passages = choose_passages(text, [("entity", (0, 11)), ("filler", (len(text) - 4, len(text) - 1))])
    first, second = (read_range(text, passage) for passage in passages)
    assert first == "Maren Quill writes."
    assert second.endswith("Rain fell. Her son is Ivo.")
