"""Imports what sets the task: the year, the slots, the queries, the pairs to score and the known fillers."""

from collections.abc import Iterator
from dataclasses import asdict

from kbpassess.evaluations import material
from kbpassess.evaluations.models import Evaluation, KnownFiller, ListedPair, Query
from kbpassess.formats.contents import Contents
from kbpassess.slots.editing import add_tac_slots, store_slots
from kbpassess.slots.expecting import implies_tac_slots
from kbpassess.wording import count
from kbpassess.work.bulk import insert_rows


def publish(evaluation: Evaluation, contents: Contents) -> Iterator[str]:
    """Store these parts, and yield what changed."""
    yield from _publish_year(evaluation, contents)
    yield from _publish_slots(evaluation, contents)
    yield from _publish_queries(evaluation, contents)
    if contents.pairs and contents.pairs != material.load_listed_pairs(evaluation):
        evaluation.listed_pairs.all().delete()
        insert_rows(ListedPair, ["evaluation", "query", "slot"], ((evaluation.pk, *pair) for pair in contents.pairs))
        yield f"Set the {count(len(contents.pairs), 'pair')} of query and slot to judge and score."
    stored = set(evaluation.known_fillers.values_list("query", "slot", "filler"))
    if known := [row for row in dict.fromkeys((*pair, filler) for pair, filler in contents.known) if row not in stored]:
        insert_rows(KnownFiller, ["evaluation", "query", "slot", "filler"], ((evaluation.pk, *row) for row in known))
        yield f"Added {count(len(known), 'filler')} that the knowledge base already holds."


def _publish_year(evaluation: Evaluation, contents: Contents) -> Iterator[str]:
    if contents.year is None or contents.year == evaluation.year:
        return
    evaluation.year = contents.year
    evaluation.save(update_fields=["year"])
    if implies_tac_slots(contents, material.load_slots(evaluation)):
        add_tac_slots(evaluation, contents.year)
    if contents.key_files or len(contents.runs) > contents.table_runs:
        yield f"Recognised the layout of TAC KBP {contents.year}."


def _publish_slots(evaluation: Evaluation, contents: Contents) -> Iterator[str]:
    added, updated = store_slots(evaluation, contents.slots)
    if added:
        yield f"Added {count(added, 'slot')}."
    if updated:
        yield f"Changed {count(updated, 'slot')}. Every judgment is kept."


def _publish_queries(evaluation: Evaluation, contents: Contents) -> Iterator[str]:
    stored = material.load_queries(evaluation) if contents.queries else {}
    changed = [query for query in contents.queries if stored.get(query.id) != query]
    rows = [Query(evaluation=evaluation, key=values.pop("id"), **values) for values in map(asdict, changed)]
    Query.objects.bulk_create(
        rows,
        update_conflicts=True,
        unique_fields=["evaluation", "key"],
        update_fields=["name", "entity_type", "docid", "beg", "end", "nodeid", "ignore", "slots", "group"],
    )
    replaced = sum(query.id in stored for query in changed)
    if len(changed) > replaced:
        yield f"Added {count(len(changed) - replaced, 'query', 'queries')}."
    if replaced:
        yield f"Changed {count(replaced, 'query', 'queries')}."
