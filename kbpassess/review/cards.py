"""Everything that a reviewer is shown about a mention. Nothing here reads a run."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from django.shortcuts import get_object_or_404

from kbpassess.bases.opening import open_base
from kbpassess.desk.passages import Excerpt, excerpt_document
from kbpassess.errors import Refusal
from kbpassess.evaluations.material import load_documents
from kbpassess.evaluations.models import Membership
from kbpassess.links.models import Mention
from kbpassess.review.entries import Option, choose_type, find_proposal, list_types, make_option
from kbpassess.work.blinds import veil
from kbpassess.work.decisions import find_authority
from kbpassess.work.outcomes import may_overrule
from linking.names import Range, find_phrase
from linking.records import NIL, Choice, Proposal
from validation.evidence import ENTITY

if TYPE_CHECKING:
    from linking.base.index import KnowledgeBase

MENTION = "mention"
MOST_OPTIONS = 9
"""One for each digit."""


@dataclass
class Card:
    """Each part is read when a template first asks for it. With no `base`, `problem` says why."""

    member: Membership
    mention: Mention
    base: "KnowledgeBase | None"
    problem: str

    @property
    def task(self) -> Mention:
        return self.mention

    @cached_property
    def proposal(self) -> Proposal | None:
        return find_proposal(self.mention)

    @cached_property
    def text(self) -> str | None:
        return load_documents(self.member.evaluation, [self.mention.docid]).get(self.mention.docid)

    @cached_property
    def span(self) -> Range | None:
        from linking.reformulation import locate

        return locate(self.mention.to_record(), self.text or "")

    @cached_property
    def variants(self) -> list[tuple[str, str]]:
        """The fuller names, each with how it was found."""
        from linking.reformulation import KINDS

        return [(name, KINDS[kind]) for kind, name in self.proposal.variants] if self.proposal else []

    def excerpt(self, *, whole: bool = False) -> Excerpt | None:
        if self.text is None:
            return None
        marks = [(ENTITY, span) for name, _ in self.variants for span in find_phrase(self.text, name)]
        marks = sorted(marks) + ([(MENTION, self.span)] if self.span else [])
        return excerpt_document(self.mention.docid, self.text, marks, whole=whole)

    @cached_property
    def options(self) -> list[Option]:
        """The proposed entry, then the runners-up, with any entry that a person chose from outside them."""
        if self.base is None:
            return []
        choices = {choice.entry: choice for choice in self.proposal.choices} if self.proposal else {}
        links = list(dict.fromkeys([self.proposed, *choices]))[: MOST_OPTIONS - 1]
        entries = (
            self.base.get(link) for link in dict.fromkeys([*links, self.mention.verdict]) if link not in ("", NIL)
        )
        options = (make_option(self.base, entry, self.mention) for entry in entries if entry)
        return [self._explain(option, choices[option.id]) if option.id in choices else option for option in options]

    @property
    def proposed(self) -> str:
        return self.proposal.link if self.proposal else ""

    @property
    def accepted(self) -> Option | None:
        """The proposed entry. A base that was replaced since may lack it."""
        return next((option for option in self.options if option.id == self.proposed), None)

    @property
    def decided(self) -> Option | None:
        return next((option for option in self.options if option.id == self.mention.verdict), None)

    @property
    def nil_type(self) -> str:
        return choose_type(self.mention, None)

    @property
    def types(self) -> list[str]:
        return list_types(self.base)

    @property
    def confidence(self) -> float | None:
        return self.proposal.confidence if self.proposal and self.member.evaluation.show_confidence else None

    @property
    def may_judge(self) -> bool:
        return may_overrule(self.mention.outcome, user_id=self.member.user_id, authority=find_authority(self.member))

    def _explain(self, option: Option, choice: Choice) -> Option:
        chance = choice.chance if self.member.evaluation.show_confidence else None
        return option._replace(evidence=choice.evidence, chance=chance)


def find_card(member: Membership, pk: int) -> Card:
    mention = find_mention(member, pk)
    veil(member, [mention])
    try:
        base = open_base(member.evaluation)
    except Refusal as refusal:
        return Card(member, mention, None, str(refusal))
    return Card(member, mention, base, "" if base else "This evaluation has no knowledge base yet.")


def find_mention(member: Membership, pk: int) -> Mention:
    # Here `pk` is the link to the task, whose lookup, unlike that of `id`, lets a huge number overflow SQLite.
    return get_object_or_404(Mention.objects.select_related("suggestion"), evaluation=member.evaluation, id=pk)
