"""N-Triples, line by line."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kbpassess.formats.problems import BadInputError, Report, quote
from kbpassess.formats.streams import Member

_NODE = r"<[^<>\s]*>|_:[^\s<]*[^\s<.]"
_LITERAL = r'"([^"\\]*(?:\\.[^"\\]*)*)"(?:@([A-Za-z][-A-Za-z0-9]*)|\^\^<[^<>\s]*>)?'
# A fourth term names the graph in N-Quads, which DBpedia also publishes.
_TRIPLE = re.compile(rf"({_NODE})\s*<([^<>\s]*)>\s*(?:({_NODE})|{_LITERAL})\s*(?:(?:{_NODE})\s*)?\.\s*(?:#.*)?")
SIGN = re.compile(r'^[ \t]*(?:<\w+:[^<>\s]*>|_:\S+)[ \t]*<\w+:[^<>\s]*>[ \t]*[<"_]|\A\s*@prefix\s', re.MULTILINE)

_ESCAPE = re.compile(r"\\(?:u([0-9A-Fa-f]{4})|U(000[0-9A-Fa-f]{5}|0010[0-9A-Fa-f]{4})|(.))")
_ESCAPED = {"t": "\t", "n": "\n", "r": "\r", "b": " ", "f": " "}


class Triple(NamedTuple):
    """`language` is None if `value` is a node, and empty for a literal that has none. IRIs have no brackets."""

    subject: str
    predicate: str
    value: str
    language: str | None


def read_triples(member: Member, report: Report) -> Iterator[Triple]:
    for number, line in member.read_lines(report):
        if match := _TRIPLE.fullmatch(line):
            subject, predicate, node, literal, language = match.groups()
            value, language = (node.strip("<>"), None) if node else (literal, (language or "").lower())
            yield Triple(_unescape(subject.strip("<>")), _unescape(predicate), _unescape(value), language)
        elif line.lower().startswith(("@prefix", "@base", "prefix ")):
            remedy = "Convert it to N-Triples, with one whole triple on each line."
            raise BadInputError("The file is Turtle, with prefixes.", remedy, number)
        elif not line.startswith("#"):
            remedy = "Write <subject> <predicate>, then an <object> or a quoted text, then a full stop."
            report.error(member.name, number, f"The line is not a triple: {quote(line)}.", remedy)


def _unescape(text: str) -> str:
    if "\\" in text:
        # Older dumps write a character beyond U+FFFF as two surrogates, which a pass through UTF-16 joins.
        text = _ESCAPE.sub(_expand, text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text.replace("\0", " ")


def _expand(match: re.Match[str]) -> str:
    return _ESCAPED.get(match[3], match[3]) if match[3] else chr(int(match[1] or match[2], 16))
