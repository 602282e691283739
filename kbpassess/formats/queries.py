"""Slot-filling queries."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError, TreeBuilder
from xml.parsers.expat import ErrorString

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from kbpassess.formats import limits
from kbpassess.formats.problems import BadInputError, Report, quote
from kbpassess.formats.text import locate_line
from validation.records import Query
from validation.slots import ENTITY_TYPES

_OFFSET = re.compile(r"\d{1,9}", re.ASCII)


class _LocatingBuilder(TreeBuilder):
    """Parses XML and remembers each element's line, which ElementTree forgets."""

    def __init__(self) -> None:
        super().__init__()
        self.parser = DefusedXMLParser(target=self)
        self.lines: dict[Element, int] = {}

    def start(self, tag: str, attrs: dict[str, str], /) -> Element:
        element = super().start(tag, attrs)
        self.lines[element] = self.parser.parser.CurrentLineNumber
        return element


def read_queries(text: str, file: str, report: Report) -> Iterator[tuple[int, Query]]:
    """Yield each query with its line. Elements other than TAC's are passed over."""
    root, lines = _parse_xml(text)
    elements = root.findall(".//{*}query")
    if root.tag.rpartition("}")[2] != "kbpslotfill" or not elements:
        message = "The file holds no slot-filling queries."
        raise BadInputError(message, "Put a <query> element for each inside <kbpslotfill>.", lines[root])
    for element in elements:
        try:
            yield lines[element], _parse_query(element, file, lines[element], report)
        except BadInputError as error:
            report.error(file, lines[element], error.message, error.remedy)


def _parse_xml(text: str) -> tuple[Element, dict[Element, int]]:
    # XML allows nothing before its declaration, but a blank line there is easily typed.
    trimmed = text.lstrip()
    skipped = locate_line(text, len(text) - len(trimmed)) - 1
    builder = _LocatingBuilder()
    try:
        builder.parser.feed(trimmed)
        root = builder.parser.close()
    except ParseError as error:
        remedy = "Look for an unclosed element, or an & or < that should be &amp; or &lt;."
        message = f"The XML is broken: {ErrorString(error.code)}."
        raise BadInputError(message, remedy, error.position[0] + skipped) from error
    except DefusedXmlException as error:
        line = builder.parser.parser.CurrentLineNumber + skipped
        raise BadInputError("The XML declares entities, which are never expanded.", "Write them out.", line) from error
    return root, {element: line + skipped for element, line in builder.lines.items()}


def _parse_query(element: Element, file: str, line: int, report: Report) -> Query:
    def read(tag: str) -> str:
        child = element.find(f"{{*}}{tag}")
        return "" if child is None else "".join(child.itertext()).strip()

    query_id, name, entity_type = element.get("id", "").strip(), read("name"), read("enttype").upper()
    limits.check_lengths(ids=(query_id, read("docid"), read("nodeid")), fields=(name, read("ignore")))
    if not query_id or not name:
        raise BadInputError("The query lacks its id or its name.", "Give it an id attribute and a <name> element.")
    if re.search(r"[\s:,]", query_id):
        message = f"The query id {quote(query_id)} holds a space, colon or comma, which runs and keys cannot carry."
        raise BadInputError(message, "Rename the query.")
    if entity_type not in ENTITY_TYPES:
        message = f"Query {query_id} has the entity type {quote(entity_type)}."
        raise BadInputError(message, f"Give it an <enttype>, one of {', '.join(ENTITY_TYPES)}.")

    offsets = read("beg"), read("end")
    beg, end = map(int, offsets) if all(map(_OFFSET.fullmatch, offsets)) else (None, None)
    if beg is None and any(offsets):
        message = f"The offsets of query {query_id} were left out."
        report.warn(file, line, message, "Give both <beg> and <end> as whole numbers.")
    ignore = tuple(read("ignore").lower().split())
    return Query(query_id, name, entity_type, read("docid"), beg, end, read("nodeid"), ignore)
