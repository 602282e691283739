"""Evidence that a run quotes in words: finding it in a document, and keeping a quote that was not found.

Such a quote travels in the response, in two ways that no scorer minds. Its justification ends at 0 and starts at the
quote's checksum, so different quotes are judged apart. Its words are in `entity_offsets`, which only 2013 uses.
"""

import html
import re
import unicodedata
import zlib
from array import array
from collections.abc import Mapping, Sequence
from functools import lru_cache
from urllib.parse import quote as escape
from urllib.parse import unquote

from linking.names import Range
from validation.layouts import Layout
from validation.records import Response, Span

_PREFIX = "quote="
_MARK = re.compile(r"(?:.+:)?1\d{8}[-:]0")
_UNIT = re.compile(r"&#?\w{1,8};|\S")
_ELLIPSIS = re.compile(r"\[?(?:\.\.\.|…)\]?")
_IGNORED = "\"'`´‘’‚‛“”„‟«»‹›「」『』\u00ad\u200b\u200e\u200f\ufeff"
_ALIKE = str.maketrans("‐‑‒–—−", "------", _IGNORED)
_LONGEST_GAP = 500


def find_quote(text: str, quote: str, *, near: int = 0) -> Range | None:
    """Find a quote, with white space, quotation marks and case set aside. An ellipsis may stand for a short gap."""
    folded, starts, stops = _fold_document(text)
    whole = _fold(quote)[0]
    parts = [part for piece in _ELLIPSIS.split(quote) if (part := _fold(piece)[0])]
    for pieces in ([whole], parts) if parts else ():
        found = [_follow(folded, pieces, match.start()) for match in re.finditer(re.escape(pieces[0]), folded)]
        if ranges := [(starts[span[0]], stops[span[1] - 1]) for span in found if span]:
            return min(ranges, key=lambda span: max(span[0] - near, near - span[1] + 1, 0))
    return None


def mark_quote(docid: str, quote: str) -> Span:
    return Span(docid, 10**8 + zlib.crc32(_fold(quote)[0].encode()) % 10**8, 0)


def attach_quote(response: Response, quote: str, layout: Layout) -> Response:
    return response._replace(entity_offsets=_PREFIX + escape(quote)) if quote and layout.year != 2013 else response


def read_quote(response: Response) -> str:
    """Return the words of a quote that was not turned into offsets, or ""."""
    return unquote(response.entity_offsets[len(_PREFIX) :]) if response.entity_offsets.startswith(_PREFIX) else ""


def locate_quote(response: Response, documents: Mapping[str, str]) -> Span | None:
    """Look again for a quote that was kept, since its document may have come after the run."""
    quote = read_quote(response)
    found = find_quote(documents.get(response.docid, ""), quote) if quote else None
    return Span(response.docid, found[0], found[1] - 1) if found else None


def is_quote_lost(response: Response, documents: Mapping[str, str]) -> bool:
    has_quote = read_quote(response) or _MARK.fullmatch(response.justification_offsets)
    return bool(has_quote) and not locate_quote(response, documents)


def _follow(folded: str, pieces: list[str], start: int) -> Range | None:
    stop = start + len(pieces[0])
    for piece in pieces[1:]:
        if (place := folded.find(piece, stop, stop + _LONGEST_GAP + len(piece))) < 0:
            return None
        stop = place + len(piece)
    return start, stop


def _fold(text: str) -> tuple[str, Sequence[int], Sequence[int]]:
    """Return the characters that count, and where in the text each starts and stops."""
    pieces, starts, stops = [], array("i"), array("i")
    for match in _UNIT.finditer(text):
        piece = _fold_unit(match[0])
        pieces.append(piece)
        for _ in piece:
            starts.append(match.start())
            stops.append(match.end())
    return "".join(pieces), starts, stops


_fold_document = lru_cache(maxsize=256)(_fold)


@lru_cache(maxsize=1 << 14)
def _fold_unit(unit: str) -> str:
    return "".join(unicodedata.normalize("NFKD", html.unescape(unit).translate(_ALIKE).casefold()).split())
