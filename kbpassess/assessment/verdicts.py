"""What an assessor can do with a response. Each function is one action, to be run by `perform`."""

from kbpassess.assessment.classes import (
    ClassChoice,
    assign_classes,
    find_kit,
    find_responses,
    list_known_only_by,
    matches_known_filler,
)
from kbpassess.desk.actions import hold_reopened
from kbpassess.errors import Refusal
from kbpassess.pool.models import CLASS, Kit, Response, name_known
from kbpassess.work.blinds import route_verdicts
from kbpassess.work.decisions import Change, decide, retract
from kbpassess.work.leases import release
from kbpassess.work.models import Action
from kbpassess.work.outcomes import VERDICT, may_overrule
from validation.layouts import Layout
from validation.records import Verdict


def judge(
    action: Action,
    *,
    items: list[int],
    verdict: str,
    eclass: ClassChoice | None = None,
    marks: dict[str, str] | None = None,
) -> None:
    """Record a verdict on responses of one kit. It is kept even if the lease has run out or a colleague was first."""
    kit, responses = find_responses(action, items)
    layout = action.evaluation.layout
    if verdict not in layout.verdicts:
        raise Refusal(f"A {layout.year} key has no verdict “{verdict}”.")
    changes = route_verdicts(
        action,
        {r: {"label": verdict, "marks": _choose_marks(layout, r, Verdict(verdict), marks or {})} for r in responses},
    )
    judged = {change.task for change in changes if change.aspect == VERDICT}
    standing = [
        r
        for r in responses
        if r.pk in judged and may_overrule(r.outcome, user_id=action.user_id, authority=action.authority)
    ]
    if standing:
        changes += _classify(kit, standing, Verdict(verdict), eclass)
    decide(action, changes)
    release(items, user_id=action.user_id)


def undo(action: Action, *, target: str) -> None:
    """Take back one's own action. An item that this reopens is held, so that it can be judged again."""
    touched = retract(action, target)
    class_uncovered(action, touched)
    hold_reopened(action, touched)


def class_uncovered(action: Action, touched: list[int]) -> None:
    """A colleague's verdict that now stands was given no class while it was overruled."""
    classed = Response.objects.filter(pk__in=touched, verdict__in=action.evaluation.layout.classed)
    for response in classed.exclude(outcome__has_key=CLASS):
        decide(action, _classify(find_kit(action, response.kit_id), [response], Verdict(response.verdict), None))


def _classify(kit: Kit, responses: list[Response], verdict: Verdict, choice: ClassChoice | None) -> list[Change]:
    known: dict[int, bool | None] = dict.fromkeys(list_known_only_by(kit, responses))
    layout = kit.evaluation.layout
    if verdict in layout.classed or (verdict is Verdict.INEXACT and choice):
        last_before = kit.last_class
        changes = assign_classes(kit, responses, choice)
        for response, change in zip(responses, changes, strict=True):
            may_be_known = change.value > last_before and Verdict.REDUNDANT in layout.verdicts
            if verdict is Verdict.REDUNDANT or (may_be_known and matches_known_filler(kit, response)):
                known[change.value] = True
    else:
        changes = [Change(response.pk, CLASS, None) for response in responses if CLASS in response.outcome]
    return changes + [Change(kit.pk, name_known(number), value) for number, value in known.items()]


def _choose_marks(layout: Layout, response: Response, verdict: Verdict, chosen: dict[str, str]) -> dict[str, str]:
    allowed = {mark.name: mark.choices for mark in layout.marks}
    for name, code in chosen.items():
        if code not in allowed.get(name, ()):
            raise Refusal(f"A {layout.year} key has no {name} mark “{code}”.")
    marks = layout.default_marks(response.to_record(), verdict)
    if verdict in (Verdict.WRONG, Verdict.IGNORED):  # In LDC's keys these fill every column.
        return marks
    unsupported = [name for name in marks if "W" in allowed[name] and chosen.get("justification") == "W"]
    return marks | chosen | dict.fromkeys(unsupported, "W")
