"""Everything that an assessor is shown about a kit or a response. Nothing here reads a run."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from django.db.models import BigIntegerField, QuerySet, prefetch_related_objects
from django.http import Http404
from django.shortcuts import get_object_or_404

from kbpassess.assessment import passages
from kbpassess.assessment.classes import EquivalenceClass, list_classes, list_known_fillers, suggest_class
from kbpassess.compiled import compiled
from kbpassess.desk.passages import Excerpt, Paragraph
from kbpassess.evaluations.material import load_documents, load_query
from kbpassess.evaluations.models import Membership, Slot
from kbpassess.pool.hops import find_entity
from kbpassess.pool.models import Kit, Response
from kbpassess.ranking.models import Proposal
from kbpassess.work.blinds import veil
from kbpassess.work.decisions import find_authority
from kbpassess.work.outcomes import may_overrule
from validation.evidence import Evidence, list_cited_documents, locate_evidence
from validation.layouts import Mark
from validation.records import Query, Verdict


@dataclass
class Subject:
    """A kit with its entity and slot. Each part is read when a template first asks for it."""

    member: Membership
    kit: Kit

    def __post_init__(self) -> None:
        self.kit.evaluation = self.member.evaluation

    @cached_property
    def query(self) -> Query:
        return load_query(self.member.evaluation, self.kit.query)

    @cached_property
    def slot(self) -> Slot:
        return self._find_slot(self.kit.slot)

    @cached_property
    def first_slot(self) -> Slot | None:
        """At hop 1, the slot that the parents fill."""
        if not self.kit.hop:
            return None
        name = self.kit.responses.exclude(parent=None).values_list("parent__kit__slot", flat=True).first()
        return self._find_slot(name) if name else None

    def _find_slot(self, name: str) -> Slot:
        slot = next(iter(_read_slots(self.member.evaluation_id, name)), None)
        return slot or Slot(name=name, label=name, claim=f"{{entity}}, {name}: {{filler}}")

    @cached_property
    def introduction(self) -> list[Paragraph]:
        return self.introduce(self.query)

    def introduce(self, query: Query) -> list[Paragraph]:
        return passages.introduce(query, load_documents(self.member.evaluation, [query.docid]).get(query.docid, ""))

    @cached_property
    def known_fillers(self) -> list[str]:
        return list_known_fillers(self.kit)

    @property
    def has_known(self) -> bool:
        """Whether the year has such a verdict at all."""
        return Verdict.REDUNDANT in self.member.evaluation.layout.verdicts

    @property
    def offers_known(self) -> bool:
        has_known_class = any(aspect.startswith("known:") for aspect in self.kit.outcome)
        return self.member.evaluation.always_offer_known or has_known_class or bool(self.known_fillers)

    @property
    def offers_ignore(self) -> bool:
        return Verdict.IGNORED in self.member.evaluation.layout.verdicts

    @property
    def marks(self) -> list[tuple[Mark, str]]:
        return [(mark, "") for mark in self.member.evaluation.layout.marks]

    @cached_property
    def unseen(self) -> set[int]:
        """The responses that the member has yet to judge blind, which no list of classes may show."""
        if not self.member.evaluation.has_blinds:
            return set()
        judged = {response.pk: response for response in self.kit.responses.exclude(verdict="")}
        return {pk for pk in veil(self.member, judged.values()) if not judged[pk].verdict}

    @property
    def classes(self) -> list[EquivalenceClass]:
        return list_classes(self.kit, without=self.unseen)

    def make_cards(self, responses: Iterable[Response], *, veiled: bool = True) -> list["Card"]:
        cited = {response: list_cited_documents(response.to_record()) for response in responses}
        if self.kit.hop:
            prefetch_related_objects(list(cited), "parent__kit")
        if veiled:
            veil(self.member, cited)
        texts = load_documents(self.member.evaluation, (docid for docids in cited.values() for docid in docids))
        return [
            Card(self, r, {docid: texts[docid] for docid in docids if docid in texts}) for r, docids in cited.items()
        ]


@dataclass
class Card:
    """A response with the text of the documents that it cites."""

    subject: Subject
    response: Response
    texts: dict[str, str]

    @property
    def task(self) -> Response:
        return self.response

    @cached_property
    def query(self) -> Query:
        return find_entity(self.subject.query, self.response)

    @cached_property
    def introduction(self) -> list[Paragraph]:
        return self.subject.introduce(self.query)

    @property
    def claim(self) -> list[tuple[str, str]]:
        return _word_claim(self.subject.slot, self.query.name, self.response.filler)

    @property
    def parent_claim(self) -> list[tuple[str, str]]:
        slot = self.subject.first_slot
        return _word_claim(slot, self.subject.query.name, self.query.name) if slot and self.response.parent else []

    @cached_property
    def evidence(self) -> Evidence:
        return locate_evidence(self.response.to_record(), self.query, self.texts)

    @property
    def excerpts(self) -> list[Excerpt]:
        return passages.excerpt_documents(self.evidence, self.texts)

    @property
    def snippet(self) -> list[Paragraph]:
        return passages.cut_snippet(self.evidence, self.texts)

    @cached_property
    def classes(self) -> list[EquivalenceClass]:
        return list_classes(self.subject.kit, without={self.response.pk, *self.subject.unseen}, beside=self.response)

    @cached_property
    def suggestion(self) -> EquivalenceClass | None:
        current = [eclass for eclass in self.classes if eclass.number == self.response.eclass]
        return current[0] if current else suggest_class(self.response.filler, self.classes)

    @property
    def confidence(self) -> float | None:
        if not self.subject.member.evaluation.show_confidence:
            return None
        try:
            return self.response.proposal.confidence
        except Proposal.DoesNotExist:
            return None

    @property
    def marks(self) -> list[tuple[Mark, str]]:
        """Each mark, with its code where the standing verdict's was chosen rather than implied."""
        layout, response = self.subject.member.evaluation.layout, self.response
        implied = layout.default_marks(response.to_record(), Verdict(response.verdict)) if response.verdict else {}
        chosen = dict(response.marks.items() - implied.items())
        return [(mark, chosen.get(mark.name, "")) for mark in layout.marks]

    @property
    def may_judge(self) -> bool:
        member = self.subject.member
        return may_overrule(self.response.outcome, user_id=member.user_id, authority=find_authority(member))


def _word_claim(slot: Slot, entity: str, filler: str) -> list[tuple[str, str]]:
    """Return the claim as pieces of text, each with its role."""
    values = {"{entity}": entity, "{filler}": filler}
    parts = re.split(r"(\{entity\}|\{filler\})", slot.claim)
    return [(values[part], part[1:-1]) if part in values else (part, "") for part in parts if part]


def find_card(member: Membership, pk: int) -> Card:
    # An address may hold a number that would overflow SQLite.
    for response in _read_pooled(member.evaluation_id, pk) if pk <= BigIntegerField.MAX_BIGINT else []:
        return Subject(member, response.kit).make_cards([response])[0]
    raise Http404("No Response matches the given query.")


def find_subject(member: Membership, pk: int) -> Subject:
    return Subject(member, get_object_or_404(Kit, evaluation=member.evaluation, id=pk))


@compiled
def _read_pooled(evaluation: int, pk: int) -> QuerySet[Response]:
    return Response.objects.filter(Response.IN_POOL, evaluation=evaluation, pk=pk).select_related("kit")


@compiled
def _read_slots(evaluation: int, name: str) -> QuerySet[Slot]:
    return Slot.objects.filter(evaluation=evaluation, name=name)
