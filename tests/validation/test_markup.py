import subprocess
import sys
from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.installation import ROOT
from validation.markup import cut_pieces, find_blocks, find_sentences, read_range

QUICK = settings(derandomize=True, max_examples=100, deadline=None, database=None)
SCRAPS = ["<", ">", '"', "&", "&amp;", "&#x110000;", "\n\n", "\r\n", ". ", "<P>", "<b>", "</quote>", '<post author="']
ODD = st.lists(st.sampled_from(SCRAPS) | st.text(max_size=3), max_size=30).map(lambda parts: "<DOC>" + "".join(parts))
PLAIN = st.text(st.characters(exclude_characters="<&\r\n"))


def cut(text, marks):
    return [piece for block in find_blocks(text) for piece in cut_pieces(text, block, marks, (0, len(text)))]


@QUICK
@given(before=PLAIN, inside=PLAIN.filter(str.strip), after=PLAIN, opening=st.sampled_from(["", "<DOC>\n<P>&amp;"]))
def test_the_marked_text_is_the_span(before, inside, after, opening):
    start = len(opening + before)
    pieces = cut(opening + before + inside + after, [("filler", (start, start + len(inside)))])
    assert "".join(piece.text for piece in pieces if piece.roles) == inside


@QUICK
@given(text=ODD, span=st.tuples(st.integers(0, 80), st.integers(0, 80)))
def test_pieces_and_sentences_of_odd_markup_keep_their_order_and_offsets(text, span):
    pieces = cut(text, [("filler", span)])
    for ranges in ([piece[:2] for piece in pieces], find_sentences(text)):
        assert all(first[1] <= second[0] for first, second in pairwise(ranges))
    for piece in pieces:
        assert text[piece.start] == "&" or piece.text == text[piece.start : piece.stop].replace("\r", " ")


def test_markup_is_out_of_the_way_but_a_posts_author_is_kept():
    text = (
        '<doc id="F1"><headline>Tides</headline><post author="Ivo" id="p1">'
        '<quote orig_author="Pia">High?</quote>Ask <a href="x?a>b">Osk</a> &amp; Sons.\n\nBye</post></doc>'
    )
    blocks = [(b.kind, read_range(text, (b.ranges[0][0], b.ranges[-1][1]))) for b in find_blocks(text)]
    assert blocks == [
        ("headline", "Tides"),
        ("meta", "Ivo"),
        ("quote", "High?"),
        ("text", "Ask Osk & Sons."),
        ("text", "Bye"),
    ]


def test_plain_text_has_no_tags_or_entities():
    assert read_range("a <b> &amp; c", (0, 99)) == "a <b> &amp; c"


LONG_DOCUMENTS = """
from validation.evidence import choose_passages, locate_evidence
from validation.records import Query, Response

bodies = ["<" + "a" * 10**6, '<a "' * 10**5, "<b>x" * 300_000, "<quote>" * 300_000, "\\n " * 10**5]
bodies.append("." + " " * 10**6 + "a")
for body in [*bodies, "&" * 10**5, "Maren Quill <b>and</b> Quill saw Ivo. " * 10_000]:
    text = f"<DOC>Ivo {body}</DOC>"
    response = Response("Q1", "per:children", "Ivo", "D1")
    evidence = locate_evidence(response, Query("Q1", "Maren Quill", "PER"), {"D1": text})
    assert choose_passages(text, evidence.list_marks("D1"))
"""


def test_long_odd_documents_do_not_hang():
    """Quadratic work on any of these takes many minutes. Only another process can be stopped inside a regex."""
    subprocess.run([sys.executable, "-c", LONG_DOCUMENTS], cwd=ROOT, check=True, timeout=120)
