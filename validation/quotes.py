"""Evidence that a run quotes in words.

A quoted answer is identified by its quote's checksum, never by where the quote was found. It is therefore the same
response whether its document comes before it, after it or never, and a key scores it without the documents.
"""

import html
import re
import unicodedata
import zlib
from array import array
from collections.abc import Mapping, Sequence
from functools import lru_cache

from linking.names import Range
from linking.scripts import MARKS, POINTS
from validation.records import Response, Span

_UNIT = re.compile(rf"&#?\w{{1,8}};|\S[{MARKS}]{{0,8}}")
_ELLIPSIS = re.compile(r"\[?(?:\.\.\.|…)\]?")
_IGNORED = "\"'`´‘’‚‛“”„‟«»‹›「」『』׳״"
_UNSEEN = "\u00ad\u061c\u200b\u200c\u200d\u200e\u200f\u202a\u202b\u202c\u2066\u2067\u2068\u2069\ufe0f\ufeff"
_ALIKE = str.maketrans("‐‑‒–—−", "------", _IGNORED + _UNSEEN)
_UNPOINTED = str.maketrans("", "", POINTS)
_LONGEST_GAP = 500


def find_quote(text: str, quote: str) -> Range | None:
    """Find a quote, with white space, quotation marks, vowel points and case set aside. An ellipsis is a short gap."""
    folded, starts, stops = _fold_document(text)
    whole = _fold(quote)[0]
    parts = [part for piece in _ELLIPSIS.split(quote) if (part := _fold(piece)[0])]
    for pieces in ([whole], parts) if parts else ():
        for match in re.finditer(re.escape(pieces[0]), folded):
            if span := _follow(folded, pieces, match.start()):
                return starts[span[0]], stops[span[1] - 1]
    return None


def mark_quote(docid: str, quote: str) -> Span:
    """Return the justification that stands for a quote in a key. It ends at 0, so it marks no text."""
    return Span(docid, 10**8 + zlib.crc32(_fold(quote)[0].encode()) % 10**8, 0)


def locate_quote(response: Response, documents: Mapping[str, str]) -> Span | None:
    found = find_quote(documents.get(response.docid, ""), response.quote) if response.quote else None
    return Span(response.docid, found[0], found[1] - 1) if found else None


def is_quote_lost(response: Response, documents: Mapping[str, str]) -> bool:
    return bool(response.quote) and not locate_quote(response, documents)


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
    plain = unicodedata.normalize("NFKD", html.unescape(unit).translate(_ALIKE).casefold())
    return "".join(plain.translate(_UNPOINTED).split())
