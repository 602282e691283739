"""Evidence laid out for templates. Marking happens here, on code points, so no browser counts an offset."""

from collections.abc import Mapping
from typing import NamedTuple

from linking.names import Range
from validation.evidence import ENTITY, FILLER, Evidence, choose_passages, locate_query, widen
from validation.markup import Piece, cut_pieces, find_blocks, read_range, select_blocks
from validation.records import Query

_SNIPPET_MARGIN = 70


class Paragraph(NamedTuple):
    kind: str
    pieces: list[Piece]


class Excerpt(NamedTuple):
    """Passages of one document. Text was left out between them."""

    docid: str
    headline: str
    passages: list[list[Paragraph]]


def lay_out(text: str, marks: list[tuple[str, Range]], within: Range) -> list[Paragraph]:
    paragraphs = (Paragraph(b.kind, cut_pieces(text, b, marks, within)) for b in select_blocks(text, within))
    return [paragraph for paragraph in paragraphs if paragraph.pieces]


def excerpt_documents(evidence: Evidence, texts: Mapping[str, str], *, whole: bool = False) -> list[Excerpt]:
    excerpts = []
    for docid, text in texts.items():
        marks = evidence.list_marks(docid)
        ranges = [(0, len(text))] if whole else choose_passages(text, marks)
        passages = [lay_out(text, marks, within) for within in ranges]
        is_shown = any(paragraph.kind == "headline" for passage in passages for paragraph in passage)
        excerpts.append(Excerpt(docid, "" if is_shown else _read_headline(text), passages))
    return excerpts


def cut_snippet(evidence: Evidence, texts: Mapping[str, str]) -> list[Paragraph]:
    """Return a line's worth of text around the filler."""
    for span in evidence.spans.get(FILLER, [])[:1]:
        text = texts[span.docid]
        start, stop = widen(text, (span.beg, span.end + 1), 0)
        if span.beg - start > 2 * _SNIPPET_MARGIN:
            start = text.find(" ", span.beg - 2 * _SNIPPET_MARGIN, span.beg) + 1 or span.beg - _SNIPPET_MARGIN
        if stop - span.end > _SNIPPET_MARGIN:
            stop = max(text.rfind(" ", span.end, span.end + _SNIPPET_MARGIN), span.end + 1)
        return lay_out(text, evidence.list_marks(span.docid), (start, stop))
    return []


def introduce(query: Query, text: str) -> list[Paragraph]:
    """Return the sentence of the query's own document that says who is meant."""
    mention = locate_query(query, text)
    return lay_out(text, [(ENTITY, mention)], widen(text, mention, 0)) if mention else []


def _read_headline(text: str) -> str:
    block = next((block for block in find_blocks(text) if block.kind == "headline"), None)
    return read_range(text, (block.ranges[0][0], block.ranges[-1][1])) if block else ""
