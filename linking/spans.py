"""Mentions known by their place, as in EDL, and the quoted regions of forum posts that EDL leaves out."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from linking.records import Mention

_SPAN = re.compile(r'([^\s,;|"#][^\s,;|"]*): ?([0-9]{1,9}) ?[-–] ?([0-9]{1,9})')


class Span(NamedTuple):
    """Both ends are included. As text, it is the id of a mention that has no other."""

    docid: str
    beg: int
    end: int

    def __str__(self) -> str:
        return f"{self.docid}:{self.beg}-{self.end}"


def parse_span(text: str) -> Span | None:
    match = _SPAN.fullmatch(text)
    return Span(match[1], int(match[2]), int(match[3])) if match else None


def find_span(mention: Mention) -> Span | None:
    return None if mention.beg is None or mention.end is None else Span(mention.docid, mention.beg, mention.end)


def index_spans(mentions: Iterable[Mention]) -> dict[Span, Mention]:
    """Of several mentions on one span, the first stands for it."""
    return {span: mention for mention in reversed(list(mentions)) if (span := find_span(mention))}


class Regions:
    def __init__(self, spans: Iterable[Span]) -> None:
        self._by_document = defaultdict(list)
        for span in spans:
            self._by_document[span.docid].append(span)

    def touch(self, span: Span | None) -> bool:
        """Whether the span starts or ends in a region, which is neleval's rule."""
        return span is not None and any(
            beg <= span.beg <= end or beg <= span.end <= end for _, beg, end in self._by_document.get(span.docid, ())
        )
