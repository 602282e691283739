"""Answers that an assessor finds in a document and no run gave."""

from kbpassess.assessment.classes import find_responses
from kbpassess.assessment.verdicts import judge
from kbpassess.errors import Refusal
from kbpassess.evaluations.material import load_documents, load_query
from kbpassess.evaluations.models import Evaluation, Slot
from kbpassess.pool.hops import find_entity, follow_parents
from kbpassess.pool.models import Kit
from kbpassess.pool.responses import store_responses
from kbpassess.work.models import Action
from linking.names import Range, find_mentions, find_phrase
from validation.evidence import widen
from validation.markup import read_range
from validation.records import Query, Span, Verdict


def list_asked_slots(evaluation: Evaluation, query: Query, kit: Kit) -> list[Slot]:
    slots = list(evaluation.slots.order_by("pk"))
    if evaluation.layout.is_cold_start:
        return [slot for slot in slots if slot.name == kit.slot]
    if listed := set(evaluation.listed_pairs.filter(query=query.id).values_list("slot", flat=True)):
        return [slot for slot in slots if slot.name in listed]
    fitting = (
        slot for slot in slots if not query.entity_type or slot.to_record().entity_type in ("", query.entity_type)
    )
    return [slot for slot in fitting if slot.asked and slot.name not in query.ignore]


def add_answer(
    action: Action, *, item: int, slot: str, docid: str, filler: str, selection: list[int] | None = None
) -> None:
    """Add a correct answer about the entity of `item`, citing the selected characters or else the filler's own."""
    evaluation = action.evaluation
    kit, (beside,) = find_responses(action, [item])
    query = find_entity(load_query(evaluation, kit.query), beside)
    if slot not in [asked.name for asked in list_asked_slots(evaluation, query, kit)]:
        raise Refusal(f"{query.name} is not asked about {slot}.")
    text = load_documents(evaluation, [docid]).get(docid, "")
    filler = " ".join(filler.split())
    found = [(selection[0], selection[1])] if selection else find_phrase(text, filler)
    at = next((span for span in found if span[1] <= len(text) and read_range(text, span)), None)
    if at is None:
        raise Refusal(f"“{filler}” was not added: it is not in {docid}. Select its words in the document.")

    def cite(span: Range) -> Span:
        return Span(docid, span[0], span[1] - 1)

    mentions = find_mentions(text, query.name, query.entity_type)
    entity = min(mentions, key=lambda span: abs(span[0] - at[0]), default=None)
    response = evaluation.layout.cite(
        query.id, slot, filler, at=cite(at), entity=entity and cite(entity), justification=cite(widen(text, at, 0))
    )
    items = store_responses(evaluation, evaluation.layout, [response])
    if kit.hop:  # Its class depends on its parent's.
        follow_parents(evaluation, items)
    judge(action, items=items, verdict=Verdict.CORRECT)
