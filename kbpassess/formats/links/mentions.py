"""Linking queries."""

import re
from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element
from xml.sax.saxutils import escape, quoteattr

from kbpassess.formats import limits
from kbpassess.formats.markup import parse_xml, read_child
from kbpassess.formats.problems import BadInputError, Report, quote
from kbpassess.formats.queries import read_offsets
from linking.records import MENTION_TYPES, Mention

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def read_mentions(text: str, file: str, report: Report) -> Iterator[tuple[int, Mention]]:
    """Yield each query with its line. Elements other than TAC's and our <mention_type> are passed over."""
    root, lines = parse_xml(text)
    elements = root.findall(".//{*}query")
    if not elements:
        message = "The file holds no linking queries."
        raise BadInputError(message, "Put a <query> element for each inside <kbpentlink>.", lines[root])
    for element in elements:
        try:
            yield lines[element], _parse_mention(element, file, lines[element], report)
        except BadInputError as error:
            report.error(file, lines[element], error.message, error.remedy)


def write_mentions(mentions: Iterable[Mention]) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<kbpentlink>\n'
    for mention in mentions:
        values = {"name": mention.name, "docid": mention.docid, "beg": mention.beg, "end": mention.end}
        values["mention_type"] = mention.mention_type or None
        children = "".join(f"<{tag}>{escape(str(value))}</{tag}>" for tag, value in values.items() if value is not None)
        yield _NOT_XML.sub(" ", f"  <query id={quoteattr(mention.id)}>{children}</query>\n")
    yield "</kbpentlink>\n"


def check_query_id(query_id: str) -> None:
    if re.search(r'^#|[\s,;|"]', query_id):
        message = f"The query id {quote(query_id)} holds a space or a separator, which a file of links cannot carry."
        raise BadInputError(message, "Rename the query.")


def _parse_mention(element: Element, file: str, line: int, report: Report) -> Mention:
    query_id, docid = element.get("id", "").strip(), read_child(element, "docid")
    name = " ".join(read_child(element, "name").split())
    limits.check_lengths(ids=(query_id, docid), fields=(name,))
    if not (query_id and name and docid):
        remedy = "Give it an id attribute, a <name> and a <docid>."
        raise BadInputError("The query lacks its id, its name or its document.", remedy)
    check_query_id(query_id)
    beg, end = read_offsets(element, file, line, report)
    if beg is not None and end is not None and end < beg:
        report.warn(file, line, f"The offsets of query {query_id} were left out.", "Put <beg> at or before <end>.")
        beg = end = None
    mention_type = read_child(element, "mention_type").upper()
    is_edl = mention_type in MENTION_TYPES and beg is not None and end is not None
    return Mention(query_id, name, docid, beg, end, mention_type if is_edl else "")
