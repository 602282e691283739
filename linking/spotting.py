"""Finds the names in a text. The papers run a name tagger; we take runs of capitalised words."""

import re
from collections.abc import Iterator

from linking.names import Range

TOKEN = re.compile(r"['’]s\b|\w+|[^\w\s]")
CAPITALISED = r"(?:(?:[A-Z]\.){1,4}|(?:St|Mt|Ft)\.|[^\W\d_a-zß-ÿ][\w&]*(?:['’-][^\W\d_a-z]\w+|-\w+)*)"

_TAG = re.compile(r"<[^<>]{1,300}>")
_SPACE = r"(?: {1,3}|[ \r]{0,2}\n {0,3})"
_JOINER = rf"(?:(?:of|for|the|de|la|van|von|der|bin|al|&){_SPACE}){{0,2}}"
_OPENER = (
    "The|A|An|In|On|At|As|By|For|From|With|But|And|When|While|After|Before|If|Although|However|During|Since|Then|This|"
    "It|He|She|They|His|Her|Its|Mr|Mrs|Ms|Dr|Sir|Prof|Lord|Lady|Rev|Gen|Sen|Rep|Gov|Col|Capt|Lt|Yesterday|Today|Later"
)
_NAME = re.compile(
    rf"(?<![\w-])(?![a-z]|(?:{_OPENER})\b(?!\.[A-Z])){CAPITALISED}(?:{_SPACE}{_JOINER}{CAPITALISED}){{0,7}}"
)


def blank_tags(text: str) -> str:
    """Put spaces in place of markup, which keeps every offset."""
    return _TAG.sub(lambda tag: " " * len(tag[0]), text)


def spot_names(text: str) -> Iterator[tuple[str, Range]]:
    return ((" ".join(found[0].split()), found.span()) for found in _NAME.finditer(text))
