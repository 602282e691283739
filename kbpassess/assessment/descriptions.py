"""Responses and their decisions, as the API and the history give them."""

from typing import Any

from kbpassess.assessment.cards import Subject
from kbpassess.assessment.classes import NEW, list_classes, read_responses, suggest_class
from kbpassess.evaluations.models import Membership
from kbpassess.pool.hops import find_entity
from kbpassess.pool.models import CLASS, VERDICT_LABELS, name_known
from kbpassess.work.blinds import veil
from kbpassess.work.models import Decision
from kbpassess.work.outcomes import VERDICT
from validation.records import Verdict


def describe_item(member: Membership, pk: int) -> dict[str, Any]:
    [response] = read_responses(member.evaluation_id, [pk])
    subject = Subject(member, response.kit)
    classes = (
        list_classes(response.kit, without={pk, *subject.unseen}, beside=response) if response.kit.last_class else []
    )
    suggestion = suggest_class(response.filler, classes)
    return {
        "id": response.pk,
        **response.to_record()._asdict(),
        "entity": find_entity(subject.query, response).name,
        "parent": response.parent
        and {"id": response.parent.pk, "entity": subject.query.name, "slot": response.parent.kit.slot},
        "classes": [{"id": eclass.number, "fillers": eclass.fillers, "known": eclass.known} for eclass in classes],
        "suggested_class": suggestion and suggestion.number,
    }


def describe_outcomes(member: Membership, judgment: dict[str, Any]) -> list[dict[str, Any]]:
    judged = read_responses(member.evaluation_id, judgment["items"])
    veiled = veil(member, judged)
    for response in judged:
        if response.pk in veiled and response.verdict in member.evaluation.layout.classed:
            # The class that an ordinary item would have got.
            chosen = judgment.get("eclass")
            classes = list_classes(response.kit, beside=response)
            equal = (c.number for c in classes if response.folded in (m.folded for m in c.members))
            new = response.kit.last_class + 1
            response.outcome[CLASS] = new if chosen == NEW else chosen or next(equal, new)
            response.kit.outcome[name_known(response.eclass)] = response.verdict == Verdict.REDUNDANT
    return [{"id": r.pk, "verdict": r.key_verdict, "class": r.eclass or None} for r in judged]


def describe_decision(decision: Decision) -> str:
    value: Any = decision.value
    if decision.aspect == VERDICT:
        marks = ", ".join(f"{name} {code}" for name, code in value["marks"].items())
        return VERDICT_LABELS[value["label"]] + (f" ({marks})" if marks else "")
    return f"Put in class {value}" if value else "Taken out of its class"
