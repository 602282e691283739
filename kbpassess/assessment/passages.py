"""A response's evidence, laid out for templates."""

from collections.abc import Mapping

from kbpassess.desk.passages import Excerpt, Paragraph, excerpt_document, lay_out
from validation.evidence import ENTITY, FILLER, Evidence, locate_query, widen
from validation.records import Query

_SNIPPET_MARGIN = 70


def excerpt_documents(evidence: Evidence, texts: Mapping[str, str], *, whole: bool = False) -> list[Excerpt]:
    return [excerpt_document(docid, text, evidence.list_marks(docid), whole=whole) for docid, text in texts.items()]


def cut_snippet(evidence: Evidence, texts: Mapping[str, str]) -> list[Paragraph]:
    """Return a line's worth of text around the filler."""
    for span in evidence.spans.get(FILLER, [])[:1]:
        text = texts[span.docid]
        start, stop = widen(text, (span.beg, span.end + 1), 0)
        if span.beg - start > 2 * _SNIPPET_MARGIN:
            start = text.find(" ", span.beg - 2 * _SNIPPET_MARGIN, span.beg) + 1 or span.beg - _SNIPPET_MARGIN
        if stop - span.end > _SNIPPET_MARGIN:
            space = text.rfind(" ", span.end + 1, span.end + _SNIPPET_MARGIN)
            stop = space if space > 0 else span.end + _SNIPPET_MARGIN
        return lay_out(text, evidence.list_marks(span.docid), (start, stop))
    return []


def introduce(query: Query, text: str) -> list[Paragraph]:
    """Return the sentence of the query's own document that says who is meant."""
    mention = locate_query(query, text)
    return lay_out(text, [(ENTITY, mention)], widen(text, mention, 0)) if mention else []
