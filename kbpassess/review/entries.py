"""Entries of the knowledge base as a reviewer sees them, and the type that choosing one gives a mention."""

from typing import TYPE_CHECKING, NamedTuple

from django.utils.text import Truncator

from kbpassess.links.models import Mention
from kbpassess.work.outcomes import VERDICT
from linking.records import NIL, TYPES, UNKNOWN_TYPE, Entry, Proposal

if TYPE_CHECKING:
    from linking.base.index import KnowledgeBase

_DESCRIPTION_CHARACTERS = 400
_RELATIONS = 5


class Option(NamedTuple):
    """`evidence` and `chance` are the linker's, where it had the entry among its choices."""

    id: str
    title: str
    type: str
    description: str
    relations: list[tuple[str, str]]
    evidence: tuple[str, ...] = ()
    chance: float | None = None


def make_option(base: "KnowledgeBase", entry: Entry, mention: Mention | None = None) -> Option:
    """Without a mention to take it from, an unknown type is left empty."""
    type_ = choose_type(mention, entry) if mention else _read_type(entry)
    description = Truncator(entry.text[: 2 * _DESCRIPTION_CHARACTERS]).chars(_DESCRIPTION_CHARACTERS)
    return Option(entry.id, entry.title or entry.name, type_, description, base.name_relations(entry, _RELATIONS))


def find_proposal(mention: Mention) -> Proposal | None:
    return mention.suggestion.to_record() if hasattr(mention, "suggestion") else None


def choose_type(mention: Mention, entry: Entry | None) -> str:
    """Return the type that was decided or proposed with this link; else the entry's; else the mention's so far."""
    proposal, decided = find_proposal(mention), mention.outcome.get(VERDICT, {})
    given = [(decided.get("label"), decided.get("type"))] + ([(proposal.link, proposal.type)] if proposal else [])
    types = [type_ for link, type_ in given if link == (entry.id if entry else NIL)]
    types += [entry and _read_type(entry), *(type_ for _, type_ in given)]
    return next(filter(None, types), UNKNOWN_TYPE)


def list_types(base: "KnowledgeBase | None") -> list[str]:
    return base.types if base else list(TYPES)


def _read_type(entry: Entry) -> str:
    return "" if entry.type == UNKNOWN_TYPE else entry.type
