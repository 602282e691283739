"""The link that stands for each mention: a person's, else the gold's, else the linker's."""

from collections.abc import Iterator
from enum import StrEnum
from typing import Any, NamedTuple

from kbpassess.evaluations.models import Evaluation
from kbpassess.links.mentions import select_mentions
from kbpassess.links.models import CLUSTER, Mention
from kbpassess.work.models import Authority
from kbpassess.work.outcomes import VERDICT
from linking import records
from linking.nils import cluster_nils
from linking.records import NIL, UNKNOWN_TYPE, Choice, Link, Proposal


class Source(StrEnum):
    PERSON = "person"
    IMPORT = "import"
    MODEL = "model"
    NONE = "none"
    """Neither decided nor linked yet. It stands as NIL."""


class Standing(NamedTuple):
    mention: records.Mention
    link: Link
    source: Source


def resolve_links(evaluation: Evaluation) -> Iterator[Standing]:
    """Yield every mention, each with a type and each NIL in a cluster. One query, so it is one moment's key."""
    proposed = ("suggestion__link", "suggestion__type", "suggestion__confidence", "suggestion__name")
    rows = select_mentions(evaluation).order_by("pk").values_list("outcome", "genre", *proposed, *Mention.RECORD)
    standings, names = [], []
    for outcome, genre, link, type_, confidence, name, *record in rows.iterator():
        mention = records.Mention._make(record)
        if decided := read_decision(outcome, genre):
            standing = decided._replace(type=decided.type or type_ or UNKNOWN_TYPE, confidence=1.0)
        else:
            standing = Link(link or NIL, type_ or UNKNOWN_TYPE, confidence or 0.0, genre)
        standings.append(Standing(mention, standing, find_source(outcome, is_linked=link is not None)))
        names.append(name or mention.name)
    links = cluster_nils([standing.link for standing in standings], names)
    return (standing._replace(link=link) for standing, link in zip(standings, links, strict=True))


def read_decision(outcome: dict[str, Any], genre: str = "") -> Link | None:
    """Return what people or the gold links decided, with nothing of the linker's filled in."""
    if VERDICT not in outcome:
        return None
    label = outcome[VERDICT]["label"]
    return Link(outcome.get(CLUSTER, NIL) if label == NIL else label, outcome[VERDICT].get("type", ""), None, genre)


def find_source(outcome: dict[str, Any], *, is_linked: bool) -> Source:
    if VERDICT in outcome:
        return Source.IMPORT if outcome[VERDICT]["authority"] == Authority.IMPORT else Source.PERSON
    return Source.MODEL if is_linked else Source.NONE


def load_decisions(evaluation: Evaluation) -> dict[str, Link]:
    rows = select_mentions(evaluation).filter(verdict__gt="").order_by("pk").values_list("query_id", "outcome", "genre")
    return {query: link for query, outcome, genre in rows.iterator() if (link := read_decision(outcome, genre))}


def load_forecasts(evaluation: Evaluation) -> dict[str, Proposal]:
    """Return, for the decided mentions, what the linker proposed while it could not know the answer."""
    decided = select_mentions(evaluation).filter(verdict__gt="", suggestion__forecast__isnull=False).order_by("pk")
    rows: Iterator[Any] = decided.values_list("query_id", "suggestion__forecast").iterator()
    return {
        query_id: Proposal(link, type_, confidence, name, choices=tuple(Choice(*choice) for choice in choices))
        for query_id, (link, type_, confidence, name, choices) in rows
    }
