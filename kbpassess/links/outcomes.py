"""The link that stands for each mention: a person's, else the gold's, else the linker's."""

from collections.abc import Iterator
from enum import StrEnum
from typing import Any, NamedTuple

from kbpassess.evaluations.models import Evaluation
from kbpassess.links.mentions import select_mentions
from kbpassess.links.models import CLUSTER, Mention
from kbpassess.work.models import Authority
from kbpassess.work.outcomes import DISPUTED, VERDICT
from linking import records
from linking.records import NIL, UNKNOWN_TYPE, Choice, Link, Proposal, is_nil


class Source(StrEnum):
    PERSON = "person"
    DISPUTED = "disputed"
    """People differ and no admin has ruled. It stands as the first of them decided."""
    IMPORT = "import"
    MODEL = "model"
    NONE = "none"
    """Neither decided nor linked yet. It stands as NIL."""


class Standing(NamedTuple):
    mention: records.Mention
    link: Link
    source: Source
    cluster_source: Source | None
    """Who put it in its NIL cluster."""


def resolve_links(evaluation: Evaluation) -> Iterator[Standing]:
    """Yield every mention, each with a type and each NIL in a cluster. One query, so it is one moment's key."""
    proposed = ("suggestion__link", "suggestion__type", "suggestion__confidence")
    placed = ("placing__cluster__code", "placing__gold", "placing__is_held")
    mentions = select_mentions(evaluation).order_by("pk")
    rows = list(mentions.values_list("pk", "outcome", "genre", *proposed, *placed, *Mention.RECORD))
    for pk, outcome, genre, link, type_, confidence, code, gold, is_held, *record in rows:
        if decided := read_decision(outcome, genre):
            standing = decided._replace(type=decided.type or type_ or UNKNOWN_TYPE, confidence=1.0)
        else:
            standing = Link(link or NIL, type_ or UNKNOWN_TYPE, confidence or 0.0, genre)
        placer = None
        if is_nil(standing.link):
            cluster, placer = _find_cluster(pk, standing.link, code, gold, is_held=is_held)
            standing = standing._replace(link=cluster)
        source = Source.DISPUTED if DISPUTED in outcome else find_source(outcome, is_linked=bool(link))
        mention = records.Mention._make(record)
        yield Standing(mention, standing._replace(mention_type=mention.mention_type), source, placer)


def _find_cluster(pk: int, given: str, code: str | None, gold: str | None, *, is_held: bool) -> tuple[str, Source]:
    """Until a worker has seen a mention, it is in the cluster that the gold gives it, or else in one of its own."""
    if code and is_held:
        return code, Source.PERSON
    if given != NIL and (given != gold or code in (None, given)):
        return given, Source.IMPORT
    return (code, Source.MODEL) if code else (f"{NIL}M{pk}", Source.NONE)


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
    """Return the decided links. One that is in dispute is nothing to score against or to learn from."""
    settled = select_mentions(evaluation).filter(verdict__gt="").exclude(outcome__has_key=DISPUTED)
    rows = settled.order_by("pk").values_list("query_id", "outcome", "genre")
    return {query: link for query, outcome, genre in rows.iterator() if (link := read_decision(outcome, genre))}


def load_forecasts(evaluation: Evaluation) -> dict[str, Proposal]:
    """Return, for the decided mentions, what the linker proposed while it could not know the answer."""
    decided = select_mentions(evaluation).filter(verdict__gt="", suggestion__forecast__isnull=False).order_by("pk")
    rows: Iterator[Any] = decided.values_list("query_id", "suggestion__forecast").iterator()
    return {
        query_id: Proposal(link, type_, confidence, name, choices=tuple(Choice(*choice) for choice in choices))
        for query_id, (link, type_, confidence, name, choices) in rows
    }
