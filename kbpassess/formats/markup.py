"""Parsing XML with the line of each element, and without expanding entities."""

from collections.abc import Iterator
from contextlib import contextmanager
from xml.etree.ElementTree import Element, ParseError, TreeBuilder
from xml.parsers.expat import ErrorString

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from kbpassess.formats import limits
from kbpassess.formats.problems import BadInputError
from kbpassess.formats.text import locate_line


class LocatingBuilder(TreeBuilder):
    """Remembers each element's line, which ElementTree forgets. `skipped` lines came before what it is fed."""

    def __init__(self) -> None:
        super().__init__()
        self._parser = DefusedXMLParser(target=self)
        self._expat = self._parser.parser
        self.lines: dict[Element, int] = {}
        self.skipped = 0
        self._depth = 0

    @property
    def line(self) -> int:
        return int(self._expat.CurrentLineNumber) + self.skipped

    def start(self, tag: str, attrs: dict[str, str], /) -> Element:
        self._depth += 1
        if self._depth > limits.XML_DEPTH:
            message = f"The XML is nested over {limits.XML_DEPTH} elements deep."
            raise BadInputError(message, "Look for elements that are never closed.", self.line)
        if len(self.lines) >= limits.LINES:
            raise BadInputError(f"The XML has over {limits.LINES:,} elements.", "Split it into smaller files.")
        element = super().start(tag, attrs)
        self.lines[element] = self.line
        return element

    def end(self, tag: str, /) -> Element:
        self._depth -= 1
        return super().end(tag)

    def feed(self, data: str | bytes) -> None:
        with self._explain_errors():
            self._parser.feed(data)

    def finish(self) -> Element:
        with self._explain_errors():
            root: Element = self._parser.close()
        return root

    @contextmanager
    def _explain_errors(self) -> Iterator[None]:
        try:
            yield
        except ParseError as error:
            remedy = "Look for an unclosed element, or an & or < that should be &amp; or &lt;."
            message = f"The XML is broken: {ErrorString(error.code)}."
            raise BadInputError(message, remedy, error.position[0] + self.skipped) from error
        except DefusedXmlException as error:
            message = "The XML declares entities, which are never expanded."
            raise BadInputError(message, "Write them out.", self.line) from error
        except LookupError as error:
            raise BadInputError("The XML declares an unknown encoding.", "Save it in UTF-8.", self.line) from error


def parse_xml(text: str) -> tuple[Element, dict[Element, int]]:
    # XML allows nothing before its declaration, but a blank line there is easily typed.
    trimmed = text.lstrip()
    builder = LocatingBuilder()
    builder.skipped = locate_line(text, len(text) - len(trimmed)) - 1
    builder.feed(trimmed)
    return builder.finish(), builder.lines


def strip_namespace(tag: str) -> str:
    return tag.rpartition("}")[2]


def read_child(element: Element, tag: str) -> str:
    child = element.find(f"{{*}}{tag}")
    return "" if child is None else "".join(child.itertext()).strip()
