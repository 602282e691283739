"""The values that readers, the pool, the scorer and the database pass to one another."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

Pair = tuple[str, str]
"""A query id and a slot name. The responses to one pair make a kit."""

_SPAN = re.compile(r"(?:(.+):)?(\d{1,9})[-:](\d{1,9})", re.ASCII)
# Commas separate spans, but titles and URLs serve as document ids. `%2C` would not do: URLs have that already.
_COMMA = r"\x2c"


class Verdict(StrEnum):
    """Judgments of a filler, strongest first, as the 2013 and 2014 scorers rank them."""

    CORRECT = "correct"
    REDUNDANT = "redundant"
    IGNORED = "ignored"
    INEXACT = "inexact"
    WRONG = "wrong"


RIGHT = frozenset({Verdict.CORRECT, Verdict.REDUNDANT})
"""The verdicts that say the filler is a true answer, and so need an equivalence class."""


class Span(NamedTuple):
    """Characters `beg` to `end` of a document, both included."""

    docid: str
    beg: int
    end: int


def escape_docid(docid: str) -> str:
    """Spell a document's id as a span holds it."""
    return docid.replace(",", _COMMA)


def unescape_docid(spelled: str) -> str:
    return spelled.replace(_COMMA, ",")


def sort_spans(offsets: str) -> str:
    return ",".join(sorted(offsets.split(","))) if "," in offsets else offsets


@dataclass(frozen=True, slots=True)
class Query:
    """In Cold Start a query is one entry point.

    `slots` are then the slot that it asks and any that it asks of each filler, and `group` is the id of LDC's query.
    """

    id: str
    name: str
    entity_type: str
    docid: str = ""
    beg: int | None = None
    end: int | None = None
    nodeid: str = ""
    ignore: tuple[str, ...] = ()
    slots: tuple[str, ...] = ()
    group: str = ""


class Response(NamedTuple):
    """A filler with its provenance.

    Offsets stay text, trimmed and never repaired, because scorers match them as text: `80:87` in 2012,
    `80-87,90-95` in 2013, `D1:80-87` in 2014, and empty where the run or its year gives none.
    In 2014, `docid` is the document of the first filler span.

    `quote` is evidence that a run gave in words. No key holds it.
    """

    query: str
    slot: str
    filler: str
    docid: str
    filler_offsets: str = ""
    entity_offsets: str = ""
    justification_offsets: str = ""
    quote: str = ""

    @property
    def pair(self) -> Pair:
        return self.query, self.slot

    def spans(self, offsets: str) -> tuple[Span, ...]:
        """Return the usable spans in one of the offset fields. `0 0` is how runs say that they have none."""
        return _read_spans(self.docid, offsets)


@lru_cache(maxsize=1 << 16)  # Runs cite the same words again and again, and checks and features each read them.
def _read_spans(docid: str, offsets: str) -> tuple[Span, ...]:
    spans = []
    for part in offsets.split(","):
        if match := _SPAN.fullmatch(part.strip()):
            named, beg, end = match[1], int(match[2]), int(match[3])
            if beg <= end and end > 0:
                spans.append(Span(unescape_docid(named or docid), beg, end))
    return tuple(spans)


class RunLine(NamedTuple):
    """One response as one run gave it. `candidate` is column 3 where that is a per-line id.

    `filler_type` is Cold Start's PER, ORG, GPE or STRING. No key holds it, and no score depends on it.
    """

    response: Response
    confidence: float | None = None
    candidate: str = ""
    filler_type: str = ""


@dataclass(frozen=True, slots=True)
class Run:
    """A system's answers in file order, without its NIL lines."""

    name: str
    team: str
    lines: list[RunLine]


@dataclass(frozen=True, slots=True)
class KeyRow:
    """A judged response.

    `eclass` numbers its equivalence class within the kit, 0 for none. `marks` holds the judgments of its
    provenance as letters, by the names in `Layout.marks`.

    In Cold Start inexact rows have a class too. A hop-1 class is numbered within `parent_class`, the class of its hop-0
    filler, so it reaches across the kits of that class's members. `class_mention` is the class's mention type where a
    2016 key gave one.
    """

    response: Response
    verdict: Verdict
    eclass: int = 0
    marks: Mapping[str, str] = field(default_factory=dict)
    parent_class: int = 0
    class_mention: str = ""
