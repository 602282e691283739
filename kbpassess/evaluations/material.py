"""Reads an evaluation's slots, queries and documents as plain records."""

from collections.abc import Iterable
from itertools import islice

from django.db.models import QuerySet

from kbpassess.compiled import compiled
from kbpassess.evaluations import models
from kbpassess.evaluations.models import Document, Evaluation
from validation.records import Pair, Query
from validation.scoring import list_asked_pairs
from validation.slots import Slot


def load_slots(evaluation: Evaluation) -> dict[str, Slot]:
    return {slot.name: slot.to_record() for slot in evaluation.slots.order_by("pk")}


def load_queries(evaluation: Evaluation) -> dict[str, Query]:
    return {query.key: query.to_record() for query in evaluation.queries.order_by("pk")}


def select_documents(evaluation: Evaluation | int) -> QuerySet[Document]:
    return Document.objects.filter(evaluation=evaluation, state=Document.State.CURRENT)


def load_documents(evaluation: Evaluation, docids: Iterable[str]) -> dict[str, str]:
    """Return the text of those documents that the evaluation has."""
    texts: dict[str, str] = {}
    remaining = iter(set(docids))
    while batch := list(islice(remaining, 900)):
        texts.update(_read_texts(evaluation.pk, batch))
    return texts


def load_listed_pairs(evaluation: Evaluation) -> list[Pair]:
    return list(evaluation.listed_pairs.order_by("pk").values_list("query", "slot"))


def load_asked_pairs(evaluation: Evaluation) -> list[Pair]:
    """Return the pairs of slots.txt, or else all that the queries ask. Empty until either is uploaded."""
    if listed := load_listed_pairs(evaluation):
        return listed
    asked = {slot.name: slot.to_record() for slot in evaluation.slots.filter(asked=True).order_by("pk")}
    return list_asked_pairs(load_queries(evaluation).values(), asked)


def load_query(evaluation: Evaluation, key: str) -> Query:
    """Return the query, or a stand-in named by its id while the queries are still to be uploaded."""
    query = next(iter(_read_queries(evaluation.pk, key)), None)
    return query.to_record() if query else Query(id=key, name=key, entity_type="")


def load_names(evaluation: Evaluation, pairs: Iterable[Pair]) -> dict[Pair, tuple[str, str]]:
    """Return the entity's name and the slot's label for each pair on a page."""
    wanted = set(pairs)
    names = dict(evaluation.queries.filter(key__in={query for query, _ in wanted}).values_list("key", "name"))
    labels = dict(evaluation.slots.values_list("name", "label"))
    return {(query, slot): (names.get(query, query), labels.get(slot, slot)) for query, slot in wanted}


@compiled
def _read_queries(evaluation: int, key: str) -> QuerySet[models.Query]:
    return models.Query.objects.filter(evaluation=evaluation, key=key)


@compiled
def _read_texts(evaluation: int, docids: list[str]) -> "QuerySet[Document, tuple[str, str]]":
    return select_documents(evaluation).filter(docid__in=docids).values_list("docid", "text")
