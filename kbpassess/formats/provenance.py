"""The provenance fields that runs and keys spell alike."""

import re

from kbpassess.formats import limits
from kbpassess.formats.problems import Report, quote
from validation.records import Pair, Response, unescape_docid

_SPAN_2014 = re.compile(r"(.+):\d+-\d+", re.ASCII)
_OFFSETS = re.compile(r"[-:, \d]*", re.ASCII)


def build_response_2014(pair: Pair, filler: str, filler_spans: str, relation_spans: str) -> Response:
    """2014 has no column for the document, so take the one that the first span names."""
    first = (filler_spans or relation_spans).partition(",")[0]
    docid = unescape_docid(first.rpartition(":")[0] or first)
    return Response(*pair, filler, docid, filler_spans, "", relation_spans)


def find_bare_span(response: Response) -> str | None:
    """Return a span of a 2014 response that lacks its offsets, on which that year's scorer crashes."""
    for spans in (response.filler_offsets, response.justification_offsets):
        for span in spans.split(",") if spans else ():
            if not _SPAN_2014.fullmatch(span):
                return span
    return None


def check_response(response: Response, year: int, file: str, line: int, report: Report) -> None:
    """Refuse a response that cannot be stored, and warn of one that was probably not meant as it is read."""
    filler = response.filler
    if len(response.docid) > limits.ID_LENGTH or len(filler) > limits.FIELD_LENGTH:
        limits.check_lengths(ids=(response.docid,), fields=(filler,))
    if not filler:
        report.warn(file, line, "The filler is empty.", "Write NIL in place of the document where there is no answer.")
    elif "\t" in filler:
        report.warn(file, line, f"The filler {quote(filler)} holds a TAB.", "Check the line for extra columns.")
    elif filler[0] == filler[-1] == '"' and ('""' in filler or "," in filler):
        message = f"The filler {quote(filler)} may have been put in quotation marks by a spreadsheet."
        report.warn(file, line, message, "They count as part of the filler, so remove any that do not belong.")
    if year == 2014 and (span := find_bare_span(response)) is not None:
        message = f"The span {quote(span)} is not a document id with offsets, which crashes the official 2014 scorer."
        report.warn(file, line, message, "Write each span as docid:start-end.")
    elif year < 2014 and not _OFFSETS.fullmatch(offsets := " ".join(response[4:])):
        message = f"The offsets {quote(offsets.strip())} hold more than digits and separators."
        report.warn(file, line, message, "They are matched as they stand, so remove what does not belong.")
