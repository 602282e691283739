"""What an admin can do with a case. `rule`, `uphold` and `reopen` are actions, to be run by `perform`."""

import json

from kbpassess.assessment.classes import ClassChoice, mark_known, move
from kbpassess.assessment.verdicts import judge
from kbpassess.errors import Conflict, UnknownItem
from kbpassess.evaluations.models import Membership
from kbpassess.pool.models import Response
from kbpassess.quality.cases import RULINGS, UPHELD, Case, Reason, find_case, select_items
from kbpassess.review.corrections import link_mention
from kbpassess.work.decisions import Change, decide
from kbpassess.work.models import Action, Task, fingerprint
from kbpassess.work.opinions import send_back
from kbpassess.work.outcomes import DISPUTED, FLAG, VERDICT
from validation.records import RIGHT, Verdict


def rule(
    action: Action,
    *,
    item: int,
    verdict: str,
    signature: str = "",
    eclass: ClassChoice | None = None,
    marks: dict[str, str] | None = None,
    entity_type: str = "",
) -> None:
    """Decide an item over everyone else. For a mention, `verdict` is the link."""
    task, case = _open_case(action, item, signature)
    if action.evaluation.is_linking:
        link_mention(action, item=item, link=verdict, entity_type=entity_type)
    else:
        judge(action, items=[item], verdict=verdict, eclass=eclass, marks=marks)
        if verdict in RIGHT:
            _bring_peers_along(action, case, verdict)
    decide(action, _lower_flag(task))


def uphold(action: Action, *, item: int, signature: str = "") -> None:
    """Make the standing verdict the admin's own, and let the inconsistencies around it stand as they now are."""
    task, case = _open_case(action, item, signature)
    if not case.findings:
        raise Conflict("This item has no open case. Someone may have just settled it.")
    changes = _lower_flag(task)
    if standing := task.outcome.get(VERDICT):
        verdict = {name: value for name, value in standing.items() if name not in ("by", "authority")}
        signatures = [finding.signature for finding in case.findings if finding.signature]
        changes.append(Change(item, VERDICT, verdict | {UPHELD: [*standing.get(UPHELD, ()), *signatures]}))
    decide(action, changes)


def reopen(action: Action, *, item: int, note: str, signature: str = "") -> None:
    """Send an item back to be judged afresh. The note answers any flag."""
    task, _ = _open_case(action, item, signature)
    decide(action, _lower_flag(task))
    send_back(action, items=[item], note=note)


def sign_case(task: Task, case: Case) -> str:
    """Fingerprint what an admin is shown, so that a ruling cannot settle something that they never saw."""
    latest = task.decisions.order_by("-pk").values_list("pk", flat=True).first()
    return fingerprint(json.dumps([latest, task.outcome, [f.signature for f in case.findings]], sort_keys=True))


def find_last_ruling(member: Membership) -> Action | None:
    """Return the latest thing that this admin did with a case and has not undone."""
    own = member.evaluation.actions.filter(user=member.user, kind__in=[*RULINGS, reopen.__name__], undone_by=None)
    return own.order_by("pk").last()


def _open_case(action: Action, item: int, signature: str) -> tuple[Task, Case]:
    task = select_items(action.evaluation).filter(pk=item).first()
    if task is None:
        raise UnknownItem(item)
    case = find_case(action.evaluation, task)
    if signature not in ("", sign_case(task, case)):
        raise Conflict("This item changed since you saw it. Look again, then decide.")
    return task, case


def _lower_flag(task: Task) -> list[Change]:
    return [Change(task.pk, FLAG, None)] if FLAG in task.outcome else []


def _bring_peers_along(action: Action, case: Case, verdict: str) -> None:
    """An inconsistency lies between several responses, so a ruling on one of them has to reach the others."""
    ruled = Response.objects.get(pk=case.item)
    if citations := Response.objects.filter(pk__in=case.list_peers(Reason.TWO_CLASSES)):
        strays = [citation.pk for citation in citations if citation.eclass != ruled.eclass]
        if strays:
            move(action, items=strays, eclass=ruled.eclass)
    peers = Response.objects.filter(pk__in=case.list_peers(Reason.MIXED_CLASS)).exclude(pk=ruled.pk)
    if members := [peer for peer in peers if peer.eclass == ruled.eclass]:
        # A member that is in dispute has a case of its own, which this must not settle unseen.
        others = (member for member in members if member.verdict != verdict and DISPUTED not in member.outcome)
        decide(action, [Change(other.pk, VERDICT, {"label": verdict, "marks": other.marks}) for other in others])
        mark_known(action, kit=ruled.kit_id, eclass=ruled.eclass, known=verdict == Verdict.REDUNDANT)
