"""TAC's reference knowledge base of 2009 to 2014, in XML."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from kbpassess.formats import limits
from kbpassess.formats.bases.entries import check_entry, drop_qualifier
from kbpassess.formats.links.rows import clean_type
from kbpassess.formats.markup import LocatingBuilder, strip_namespace
from kbpassess.formats.problems import BadInputError, Report
from kbpassess.formats.streams import Member
from linking.records import Entry

SIGN = re.compile(r"\A\s*(?=<)(?s:.*?)<knowledge_base[\s>/]")

_CHUNK_BYTES = 2**16
# The base has no aliases as such, but its infoboxes give other names in these fields.
_NAME_FIELDS = re.compile(
    r"(?:(?:birth|full|real|nick|native|official|other|common|company|conventional_long|short)[ _]?)?names?"
    r"|alias(?:es)?|abbreviation|acronym|also[ _]known[ _]as",
    re.IGNORECASE,
)
_NAME_SEPARATOR = re.compile(r"[\n;]")


class _EntityBuilder(LocatingBuilder):
    """Hands over each entity as it ends, and keeps no tree."""

    def __init__(self) -> None:
        super().__init__()
        self.finished: list[tuple[int, Element]] = []
        self._open: list[Element] = []

    def start(self, tag: str, attrs: dict[str, str], /) -> Element:
        self._open.append(super().start(strip_namespace(tag), attrs))
        return self._open[-1]

    def end(self, tag: str, /) -> Element:
        element = super().end(strip_namespace(tag))
        self._open.pop()
        if element.tag == "entity" and self._open:
            self.finished.append((self.lines.get(element, 1), element))
            self._open[-1].remove(element)
            self.lines.clear()
        return element


def read_entities(member: Member, report: Report) -> Iterator[tuple[int, Entry]]:
    builder, stream = _EntityBuilder(), member.unpack()
    blank = stream.read(len(member.head) - len(member.head.lstrip()))
    builder.skipped, pending = blank.count(b"\n"), 0
    while chunk := stream.read(_CHUNK_BYTES):
        builder.feed(chunk)
        pending = 0 if builder.finished else pending + len(chunk)
        if pending > limits.ENTRY_LENGTH:
            message = f"No entity ends within {limits.ENTRY_LENGTH:,} bytes."
            raise BadInputError(message, "Look for an unclosed <entity> or CDATA section.", builder.line)
        yield from _take_entries(builder, member.name, report)
    builder.finish()
    yield from _take_entries(builder, member.name, report)


def _take_entries(builder: _EntityBuilder, file: str, report: Report) -> Iterator[tuple[int, Entry]]:
    finished, builder.finished = builder.finished, []
    for line, element in finished:
        try:
            yield line, _parse_entity(element)
        except BadInputError as error:
            report.error(file, line, error.message, error.remedy)


def _parse_entity(element: Element) -> Entry:
    """A fact's links to other entities become relations. Its text is kept too, unless those links are all of it."""
    entry_id, given = element.get("id", "").strip(), element.get("name", "").strip()
    title = element.get("wiki_title", "").replace("_", " ").strip() or given
    name = drop_qualifier(given or title)
    check_entry(entry_id, name)
    aliases, relations, facts = [drop_qualifier(title)], [], []
    for fact in element.iter("fact"):
        predicate, text = fact.get("name", "").strip(), "".join(fact.itertext())
        links = [link for link in fact.iter("link") if link.get("entity_id", "").strip()]
        relations += [(predicate, link.attrib["entity_id"].strip()) for link in links]
        if _count_letters(text) > sum(_count_letters("".join(link.itertext())) for link in links):
            facts.append((predicate, " ".join(text.split())))
        if _NAME_FIELDS.fullmatch(predicate):
            aliases += [" ".join(alias.split()) for alias in _NAME_SEPARATOR.split(text)]
    return Entry(
        entry_id,
        name,
        title,
        "\n".join("".join(text.itertext()) for text in element.iter("wiki_text")).strip(),
        clean_type(element.get("type", "")),
        tuple(alias for alias in dict.fromkeys(aliases) if alias and alias != name),
        relations=tuple(dict.fromkeys(relations)),
        facts=tuple(facts),
    )


def _count_letters(text: str) -> int:
    return sum(map(str.isalnum, text))
