"""The responses of a slot-filling evaluation: as items, in kits, and merged into the admin's pool."""

from typing import NamedTuple

from rest_framework import serializers

from kbpassess.api.conventions import Call, Described, Paged, operation, route
from kbpassess.api.history import Event, OwnVerdict, describe_events, describe_own
from kbpassess.assessment.cards import find_card, find_subject
from kbpassess.assessment.descriptions import describe_decision
from kbpassess.assessment.history import select_history
from kbpassess.assessment.kits import STATES, KitList, KitSummary, rank_kit
from kbpassess.assessment.second_pass import is_confirmed, sign_kit
from kbpassess.desk.history import list_events
from kbpassess.desk.requests import IdField
from kbpassess.evaluations.models import Role, TaskType
from kbpassess.pool.models import VERDICT_LABELS, Response, Run
from kbpassess.reports import answers
from kbpassess.reports.summary import Tally, tally_pool
from kbpassess.work.blinds import lift_veil, load_veiled
from validation.records import Span


class Searching(serializers.Serializer):
    q = serializers.CharField(required=False, help_text="Part of a filler or of an entity's name.")


class PoolFilters(Searching):
    state = serializers.ChoiceField(list(answers.STATES), required=False)
    slot = serializers.CharField(required=False)
    run = IdField(required=False)


class KitFilters(Searching):
    state = serializers.ChoiceField(
        list(STATES), required=False, help_text="With unjudged responses, or awaiting the second pass."
    )


class HistoryFilters(Searching):
    verdict = serializers.ChoiceField([verdict.value for verdict in VERDICT_LABELS], required=False)


class Item(serializers.ModelSerializer):
    query = serializers.CharField()
    slot = serializers.CharField(source="kit.slot")

    class Meta:
        model = Response
        fields = ["id", "kit", "parent", "query", "slot", *Response.CITATION]


class Citation(NamedTuple):
    id: int
    docid: str
    verdict: str | None
    runs: list[str]


class Answer(NamedTuple):
    entity: str
    slot: str
    filler: str
    confidence: float | None
    reason: str
    citations: list[Citation]


class KitRow(NamedTuple):
    id: int
    query: str
    slot: str
    hop: int
    total: int
    unjudged: int
    awaits_second_pass: bool


class EquivalenceClass(NamedTuple):
    id: int
    known: bool
    fillers: list[str]
    items: list[int]


class KitItem(NamedTuple):
    id: int
    filler: str
    docid: str
    parent: int | None


class KitDetail(NamedTuple):
    id: int
    entity: str
    slot: str
    known_fillers: list[str]
    items: list[KitItem]
    classes: list[EquivalenceClass]
    signature: str
    is_confirmed: bool


class Evidence(NamedTuple):
    spans: dict[str, list[Span]]
    notes: list[str]
    missing: list[str]
    documents: dict[str, str]
    confidence: float | None


class Record(NamedTuple):
    verdict: str | None
    runs: dict[str, float | None]
    events: list[Event]


@operation(Role.ASSESSOR, task=TaskType.SLOTS, reply=Tally)
def tally_responses(call: Call) -> Tally:
    """A response that is blind for you counts with your own answer, or as unjudged."""
    return tally_pool(call.evaluation, load_veiled(call.member).values())


@operation(Role.ADMIN, task=TaskType.SLOTS, filters=PoolFilters, reply=Paged(Answer))
def list_answers(call: Call) -> Described:
    """Responses merged across runs and citations, the most trusted first."""
    rows = answers.select_answers(call.evaluation, call.filters)
    return Described(rows, lambda page: map(_describe_answer, answers.describe_answers(call.evaluation, page)))


@operation(Role.ASSESSOR, task=TaskType.SLOTS, filters=KitFilters, reply=Paged(KitRow))
def list_kits(call: Call) -> Described:
    """A kit is the responses to one query and slot. They come in the order in which the queue would reach them."""
    kits = KitList(call.member)
    return Described(kits.select(call.filters), lambda page: map(_describe_kit, kits.summarise(page)))


@operation(Role.ASSESSOR, task=TaskType.SLOTS, reply=KitDetail)
def show_kit(call: Call, pk: int) -> KitDetail:
    """Its items, likeliest first, and its classes. `signature` goes back with the action `confirm`."""
    subject = find_subject(call.member, pk)
    kit, signature = subject.kit, sign_kit(subject.kit, subject.unseen)  # Signed before it is read, as for the board.
    items = [KitItem(response.pk, response.filler, response.docid, response.parent_id) for response in rank_kit(kit)]
    classes = [EquivalenceClass(c.number, c.known, c.fillers, [m.pk for m in c.members]) for c in subject.classes]
    confirmed = is_confirmed(kit, signature)
    return KitDetail(pk, subject.query.name, kit.slot, subject.known_fillers, items, classes, signature, confirmed)


@operation(Role.ASSESSOR, task=TaskType.SLOTS, reply=Item)
def show_item(call: Call, pk: int) -> Response:
    """A response's claim and citation, without leasing it. Its kit has the classes."""
    return find_card(call.member, pk).response


@operation(Role.ASSESSOR, task=TaskType.SLOTS, reply=Evidence)
def show_evidence(call: Call, pk: int) -> Evidence:
    """The cited documents, and the spans to mark in them by role. Offsets count code points and include `end`."""
    card = find_card(call.member, pk)
    return Evidence(card.evidence.spans, card.evidence.notes, card.evidence.missing, card.texts, card.confidence)


@operation(Role.ADMIN, task=TaskType.SLOTS, reply=Record)
def show_record(call: Call, pk: int) -> Record:
    """The standing verdict, the runs that gave the response with their confidence, and who decided what."""
    lift_veil(call.member, pk)
    response = find_card(call.member, pk).response
    runs = dict(response.lines.filter(run__state=Run.State.CURRENT).values_list("run__name", "confidence"))
    return Record(response.key_verdict, runs, describe_events(list_events(response, describe_decision)))


@operation(Role.ASSESSOR, task=TaskType.SLOTS, filters=HistoryFilters, reply=Paged(OwnVerdict))
def list_own_verdicts(call: Call) -> Described:
    """Your latest verdict on each item, newest first. `request_id` is the `target` for the action `undo`."""
    decisions = select_history(call.member, call.filters)
    return Described(decisions, lambda page: (describe_own(d, d.task.response.filler) for d in page))


def _describe_answer(answer: answers.Answer) -> Answer:
    cited = [Citation(r.pk, r.docid, r.key_verdict, [run.name for run in runs]) for r, runs in answer.citations]
    return Answer(answer.entity, answer.best.kit.slot, answer.best.filler, answer.confidence, answer.reason, cited)


def _describe_kit(row: KitSummary) -> KitRow:
    return KitRow(row.kit.pk, *row.kit.pair, row.kit.hop, row.total, row.unjudged, row.awaits_second_pass)


urlpatterns = [
    route("pool/", "api-pool", get=list_answers),
    route("pool/tally/", "api-tally", get=tally_responses),
    route("kits/", "api-kits", get=list_kits),
    route("kits/<int:pk>/", "api-kit", get=show_kit),
    route("responses/mine/", "api-own-verdicts", get=list_own_verdicts),
    route("responses/<int:pk>/", "api-response", get=show_item),
    route("responses/<int:pk>/evidence/", "api-evidence", get=show_evidence),
    route("responses/<int:pk>/record/", "api-response-record", get=show_record),
]
