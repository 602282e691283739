"""The values that readers, the linker, the measures and the database pass to one another."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

NIL = "NIL"
"""The link of a mention that the knowledge base lacks. With a suffix, it names a cluster of such mentions."""

TYPES = ("PER", "ORG", "GPE", "LOC", "FAC")
UNKNOWN_TYPE = "UKN"

MENTION_TYPES = ("NAM", "NOM")
"""A name, or a common noun phrase such as "the poet". Only the files of EDL tell them apart."""


def is_nil(link: str) -> bool:
    return link.startswith(NIL)


@dataclass(frozen=True, slots=True)
class Entry:
    """An entry of a knowledge base. Only the id and name are needed.

    `title` is the name with any qualifier, as in "Dremmel (river)". `anchors` counts the texts of links to it.
    `relations` are pairs of a predicate and another entry's id; `facts` pair a predicate with plain text.
    """

    id: str
    name: str
    title: str = ""
    text: str = ""
    type: str = ""
    aliases: tuple[str, ...] = ()
    anchors: Mapping[str, int] = field(default_factory=dict)
    relations: tuple[tuple[str, str], ...] = ()
    facts: tuple[tuple[str, str], ...] = ()


class Mention(NamedTuple):
    """A linking query. `beg` and `end` are both included, and None where the year gives no offsets."""

    id: str
    name: str
    docid: str
    beg: int | None = None
    end: int | None = None
    mention_type: str = ""


class Link(NamedTuple):
    """What a run or a key says of a mention: an entry's id, NIL, or a NIL cluster. The rest may be missing."""

    link: str
    type: str = ""
    confidence: float | None = None
    genre: str = ""
    mention_type: str = ""


class LinkRun(NamedTuple):
    """A system's links, by mention id."""

    name: str
    links: Mapping[str, Link]


class Variant(NamedTuple):
    """A fuller name for a mention. `kind` is a key of `reformulation.KINDS`."""

    kind: str
    name: str


class Choice(NamedTuple):
    """A candidate as a reviewer sees it: its chance of being right, and what matched, in words."""

    entry: str
    chance: float
    evidence: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Proposal:
    """A linker's answer. `link` is an entry's id or bare NIL, and `confidence` the chance that it is right, either way.

    `name` is the mention's name after reformulation. `choices` are the best few candidates, best first, for NIL too.
    """

    link: str
    type: str
    confidence: float
    name: str
    variants: tuple[Variant, ...] = ()
    choices: tuple[Choice, ...] = ()
