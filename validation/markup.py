"""Finds the readable text in a source document, keeping every character's offset."""

import html
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from operator import itemgetter
from typing import NamedTuple

from linking.names import Range

_OPENING = re.compile(r"<doc[\s>]", re.IGNORECASE)
_TAG = re.compile(r"""<(/?)([A-Za-z][\w-]*+)(?:[^<>"]|"[^"]*")*+>""")
_ATTRIBUTE = re.compile(r'\b(author|datetime|previouspost)="([^"]*)"', re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w{1,10};")
_BLANK_LINE = re.compile(r"\n\s*\n")
_SENTENCE_END = re.compile(
    r"""(?<!\b[A-Z])(?<!\b(?:Mr|Ms|Dr|St|Jr|Lt|No))(?<!\b(?:Mrs|Gen|Sen|Rep|Gov))[.!?]["'”’)]*\s+(?![a-z\s])"""
    r"""|[。｡！？؟۔।॥։።။។]+["”’」』）)»]*"""
)

_INLINE_TAGS = frozenset({"a", "img", "b", "i", "em", "strong"})
_KINDS = {"headline": "headline", "quote": "quote", "previouspost": "quote"} | dict.fromkeys(
    ["dateline", "datetime", "docid", "doctype", "poster", "postdate", "author"], "meta"
)


class Block(NamedTuple):
    """A paragraph: `headline`, `meta`, `quote` or `text`. Inline tags leave gaps between its ranges."""

    kind: str
    ranges: tuple[Range, ...]


class Piece(NamedTuple):
    """A stretch of a block that is marked alike throughout. `text` is shorter than the range only for an entity."""

    start: int
    stop: int
    text: str
    roles: tuple[str, ...]


def has_markup(text: str) -> bool:
    return _OPENING.match(text) is not None


@lru_cache(maxsize=64)
def find_blocks(text: str) -> tuple[Block, ...]:
    blocks: list[tuple[str, list[Range]]] = []
    for kind, start, stop, continues in _scan(text) if has_markup(text) else [("text", 0, len(text), False)]:
        edges = [start, *(edge for gap in _BLANK_LINE.finditer(text, start, stop) for edge in gap.span()), stop]
        for index, span in enumerate(zip(edges[::2], edges[1::2], strict=True)):
            if continues and index == 0 and blocks:
                blocks[-1][1].append(span)
            else:
                blocks.append((kind, [span]))
    return tuple(Block(kind, tuple(ranges)) for kind, ranges in blocks if any(text[a:b].strip() for a, b in ranges))


def select_blocks(text: str, within: Range) -> tuple[Block, ...]:
    blocks = find_blocks(text)
    first = bisect_right(blocks, within[0], key=lambda block: block.ranges[-1][1])
    return blocks[first : bisect_left(blocks, within[1], key=lambda block: block.ranges[0][0])]


@lru_cache(maxsize=64)
def find_sentences(text: str) -> tuple[Range, ...]:
    sentences = []
    for block in find_blocks(text):
        start, stop = block.ranges[0][0], block.ranges[-1][1]
        for a, b in pairwise([start, *(match.end() for match in _SENTENCE_END.finditer(text, start, stop)), stop]):
            if sentence := text[a:b].strip():
                first = text.index(sentence, a)
                sentences.append((first, first + len(sentence)))
    return tuple(sentences)


def cut_pieces(text: str, block: Block, marks: Sequence[tuple[str, Range]], within: Range) -> list[Piece]:
    """Cut the part of a block that lies `within` at the edges of marks and of character entities."""
    pieces = []
    for start, stop in _clip(block.ranges, within):
        entities = dict(match.span() for match in _ENTITY.finditer(text, start, stop)) if has_markup(text) else {}
        inside = {offset for a, b in entities.items() for offset in range(a + 1, b)}
        edges = {start, stop, *entities, *entities.values(), *(edge for _, span in marks for edge in span)} - inside
        for a, b in pairwise(sorted(edge for edge in edges if start <= edge <= stop)):
            roles = sorted({role for role, (first, last) in marks if first < b and a < last})
            # A browser would read CR LF as one character, and so miscount a selection.
            shown = html.unescape(text[a:b]) if a in entities else text[a:b].replace("\r", " ")
            pieces.append(Piece(a, b, shown, tuple(roles)))
    return pieces


def read_range(text: str, within: Range) -> str:
    """Return a range as a person would write it out: no tags, no entities, single spaces."""
    blocks = ("".join(piece.text for piece in cut_pieces(text, b, [], within)) for b in select_blocks(text, within))
    return " ".join(" ".join(blocks).split())


def _clip(ranges: Sequence[Range], within: Range) -> Iterator[Range]:
    first, last = bisect_right(ranges, within[0], key=itemgetter(1)), bisect_left(ranges, within[1], key=itemgetter(0))
    clipped = ((max(start, within[0]), min(stop, within[1])) for start, stop in ranges[first:last])
    return ((start, stop) for start, stop in clipped if start < stop)


def _scan(text: str) -> Iterator[tuple[str, int, int, bool]]:
    """Yield the kind and range of each stretch of text, and whether it continues the block before it."""
    kinds, position, continues = ["text"], 0, False
    for tag in _TAG.finditer(text):
        yield kinds[-1], position, tag.start(), continues
        name, position = tag[2].lower(), tag.end()
        continues = name in _INLINE_TAGS
        # A post's author is an attribute, and can be the entity or the filler.
        attributes = list(_ATTRIBUTE.finditer(text, tag.start(), tag.end()))
        for attribute in attributes:
            yield _KINDS[attribute[1].lower()], *attribute.span(2), False
        if name in _KINDS and tag[1] and len(kinds) > 1:
            kinds.pop()
        elif name in _KINDS and not tag[1] and not attributes:
            kinds.append(_KINDS[name])
    yield kinds[-1], position, len(text), continues
