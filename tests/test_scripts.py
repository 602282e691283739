"""Text in any script is found, cut, compared and marked as its readers would expect."""

import unicodedata
from html.parser import HTMLParser

import pytest
from django.template.loader import render_to_string
from hypothesis import given, settings
from hypothesis import strategies as st

from kbpassess.assessment.passages import cut_snippet
from kbpassess.desk.passages import excerpt_document, lay_out
from linking.names import compare_names, find_phrase, fold, make_key
from validation.evidence import locate_evidence
from validation.features.shallow import find_shape
from validation.gazetteers import fits_type
from validation.markup import find_sentences
from validation.quotes import find_quote
from validation.records import Query, Response

SCRAPS = ["لَيْلَى", "נועה", "林𠮷。", "क्षि", "e\u0301", "👩🏽‍🔧", "\u202e", "<b>", "</mark>", "&amp;", '"', "\r\n"]
# No stored document holds NUL or half a surrogate pair.
LETTERS = st.characters(codec="utf-8", exclude_characters="\0\n")
TEXT = st.lists(st.sampled_from(SCRAPS) | st.text(LETTERS, min_size=1, max_size=4), max_size=8).map("".join)


class Page(HTMLParser):
    """The pieces of a rendered excerpt, each as its tag, offsets and text."""

    def __init__(self, html):
        super().__init__()
        self.pieces, self._is_in_piece = [], False
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self._is_in_piece = "data-start" in (named := dict(attrs))
        if self._is_in_piece:
            self.pieces.append([tag, int(named["data-start"]), int(named["data-stop"]), ""])

    def handle_endtag(self, tag):
        self._is_in_piece = False

    def handle_data(self, data):
        if self._is_in_piece:
            self.pieces[-1][3] += data


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(before=TEXT, inside=TEXT, after=TEXT, whole=st.booleans())
def test_the_highlighted_text_of_the_page_is_the_span(before, inside, after, whole):
    inside = inside.replace("\n", "").strip() or "ש"
    text, span = before + inside + after, (len(before), len(before + inside))
    excerpt = excerpt_document("d", text, [("filler", span)], whole=whole)
    pieces = Page(render_to_string("desk/excerpt.html", {"excerpt": excerpt, "selectable": True})).pieces
    assert "".join(shown for tag, _, _, shown in pieces if tag == "mark") == inside.replace("\r", " ")
    assert all(shown == text[start:stop].replace("\r", " ") for _, start, stop, shown in pieces)


@pytest.mark.parametrize(
    ("text", "phrase", "found"),
    [
        ("于2009年创办", "2009", ["2009"]),
        ("林晓棠，由林晓棠创办", "林晓棠", ["林晓棠"] * 2),
        ("김민수, 김민수는", "김민수", ["김민수"] * 2),
        ("रामायण में राम", "राम", ["राम"]),
        ("ليلى وليلى", "ليلى", ["ليلى"] * 2),
        ("דן, ירדן ולדן", "דן", ["דן"] * 2),
        ("أسست لَيْلَى الورشة", "ليلى", ["لَيْلَى"]),
        ("Zoe\u0308 Marsh", "Zoë Marsh", ["Zoe\u0308 Marsh"]),
        ("Annabel and 12009", "Anna", []),
    ],
)
def test_a_phrase_is_found_by_the_word_edges_of_its_script(text, phrase, found):
    assert [text[start:stop] for start, stop in find_phrase(text, phrase)] == found


@pytest.mark.parametrize(
    ("words", "quote"),
    [
        ("أسست لَيْلَى", "أسست ليلى"),
        ("שָׁלוֹם לך", "שלום\u200f לך"),
        ("说：“来！”就走", '说:"来!"就走'),
        (unicodedata.normalize("NFD", "Việt"), "Vie\u0302\u0323t"),
    ],
)
def test_a_quote_written_another_usual_way_is_not_called_invented(words, quote):
    assert find_quote(f"1 {words} 2", quote) == (2, 2 + len(words))


@pytest.mark.parametrize("sentences", [["他说：“来！”", "好。"], ["वह आई।", " ठीक है।"], ["ماذا؟", " نعم."]])
def test_sentences_end_at_their_own_full_stops(sentences):
    text = "".join(sentences)
    assert [text[start:stop] for start, stop in find_sentences(text)] == [each.strip() for each in sentences]


@pytest.mark.parametrize(
    "pair", [("मीरा", "रीमा"), ("राम", "रीमा"), ("バス", "パス"), ("林晓棠", "周远帆"), ("ليلى", "سامر")]
)
def test_different_names_are_not_taken_for_one(pair):
    assert compare_names(*pair) == 0
    assert len(set(map(fold, pair))) == len(set(map(make_key, pair))) == 2


@pytest.mark.parametrize(("filler", "wanted"), [("ليلى الوراقي", "person"), ("2009年", "date"), ("भारत", "country")])
def test_the_validator_does_not_hold_a_script_against_a_filler(filler, wanted):
    assert fits_type(filler, wanted) is not False
    assert not find_shape(filler).startswith("phrase")


def test_a_paragraph_runs_the_way_of_most_of_its_letters():
    text = "Galim נוסדה בשנת 2016.\n\nנועה founded the firm."
    assert [paragraph.direction for paragraph in lay_out(text, [], (0, len(text)))] == ["rtl", "ltr"]


@pytest.mark.parametrize("letter", ["कि", "👩🏽‍🔧"])
def test_a_cut_parts_no_letter(letter):
    [paragraph] = lay_out(letter * 3, [], (1, len(letter) + 1))
    assert [piece.text for piece in paragraph.pieces] == [letter]


def test_a_snippet_without_spaces_goes_on_after_the_filler():
    texts = {"d": "茶" * 200 + "林晓棠" + "坊" * 200}
    evidence = locate_evidence(Response("q", "founder", "林晓棠", "d"), Query("q", "青岚", ""), texts)
    [paragraph] = cut_snippet(evidence, texts)
    assert [piece.text[0] for piece in paragraph.pieces] == ["茶", "林", "坊"]
