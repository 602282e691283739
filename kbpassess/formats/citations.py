"""From the document, quote and offsets of a table's row to the provenance of a response."""

from collections.abc import Mapping

from kbpassess.formats.problems import BadInputError, Report, quote
from kbpassess.formats.run_tables import Answer
from linking.names import Range, find_phrase, fold
from validation.layouts import Layout
from validation.quotes import mark_quote
from validation.records import Response, Span, unescape_docid

_NO_DOCUMENT = "-"  # Before 2012 spaces separate a key's columns, so none can be empty.


def list_document_ids(cited: str) -> tuple[str, str]:
    """A text file's id lacks its extension, which a run may well give."""
    return cited, cited[:-4] if cited.lower().endswith(".txt") else cited


def cite_answer(answer: Answer, query: str, layout: Layout, documents: Mapping[str, str]) -> Response:
    exact, bare = list_document_ids(answer.document)
    docid = exact if exact in documents else bare
    if unescape_docid(docid) != docid:
        message = f"The document id {quote(docid)} holds what keys write in place of a comma."
        raise BadInputError(message, "Rename the document.")
    if not docid:
        return Response(
            query, answer.slot, answer.filler, _NO_DOCUMENT if layout.year < 2012 else "", quote=answer.quote
        )

    filler, passage = (None, None) if answer.quote else _locate(answer, documents.get(docid, ""))
    at, justification = (Span(docid, *((span[0], span[1] - 1) if span else (0, 0))) for span in (filler, passage))
    if answer.quote:
        justification = mark_quote(docid, answer.quote)
    response = layout.cite(query, answer.slot, answer.filler, at=at, entity=None, justification=justification)
    return (
        response._replace(quote=answer.quote)
        if passage or answer.quote
        else response._replace(justification_offsets="")
    )


def warn_of_quote(answer: Answer, docid: str, documents: Mapping[str, str], file: str, report: Report) -> None:
    """Tell of a quote that could not be found."""
    if docid in documents:
        message = f"The quoted evidence {quote(answer.quote)} is not in the document {quote(docid)}."
        report.warn(file, answer.line, message, "The citation may be invented. Assessors are told so.")
    else:
        cause = f"the document {quote(docid)} is missing" if answer.document else "the row names no document"
        message = f"The quoted evidence could not be checked, because {cause}."
        report.warn(file, answer.line, message, "Assessors see the quote, and are told that it is unchecked.")


def _locate(answer: Answer, text: str) -> tuple[Range | None, Range | None]:
    """Return where the filler and the passage are. Offsets may be either's, with or without their last character."""
    filler, passage = None, answer.offsets
    if answer.offsets:
        start, end = answer.offsets
        stop = next((stop for stop in (end, end + 1) if fold(text[start:stop]) == fold(answer.filler)), None)
        if stop:
            filler, passage = (start, min(stop, len(text))), None
    if passage and not filler and (found := find_phrase(text[passage[0] : passage[1]], answer.filler)):
        filler = passage[0] + found[0][0], passage[0] + found[0][1]
    return filler, passage
