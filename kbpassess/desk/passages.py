"""Source text laid out for templates. Marking happens here, on code points, so no browser counts an offset."""

from typing import NamedTuple

from linking.names import Range
from linking.scripts import finish_letter, is_right_to_left
from validation.evidence import choose_passages
from validation.markup import Piece, cut_pieces, find_blocks, read_range, select_blocks


class Paragraph(NamedTuple):
    kind: str
    pieces: list[Piece]

    @property
    def direction(self) -> str:
        return "rtl" if is_right_to_left("".join(piece.text for piece in self.pieces)) else "ltr"


class Excerpt(NamedTuple):
    """Passages of one document. Text was left out between them."""

    docid: str
    headline: str
    passages: list[list[Paragraph]]


def lay_out(text: str, marks: list[tuple[str, Range]], within: Range) -> list[Paragraph]:
    within = finish_letter(text, within[0]), finish_letter(text, within[1])
    paragraphs = (Paragraph(b.kind, cut_pieces(text, b, marks, within)) for b in select_blocks(text, within))
    return [paragraph for paragraph in paragraphs if paragraph.pieces]


def excerpt_document(docid: str, text: str, marks: list[tuple[str, Range]], *, whole: bool = False) -> Excerpt:
    ranges = [(0, len(text))] if whole else choose_passages(text, marks)
    passages = [lay_out(text, marks, within) for within in ranges]
    is_shown = any(paragraph.kind == "headline" for passage in passages for paragraph in passage)
    return Excerpt(docid, "" if is_shown else _read_headline(text), passages)


def _read_headline(text: str) -> str:
    block = next((block for block in find_blocks(text) if block.kind == "headline"), None)
    return read_range(text, (block.ranges[0][0], block.ranges[-1][1])) if block else ""
