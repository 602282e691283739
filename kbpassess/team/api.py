from typing import Any

from rest_framework import serializers
from rest_framework.response import Response

from kbpassess.api.conventions import Call, Paged, operation, route
from kbpassess.desk.kinds import find_kind
from kbpassess.evaluations.models import Evaluation, Role
from kbpassess.team import checks, practice, requests, returns, sharing


class AssignmentFilters(serializers.Serializer):
    q = serializers.CharField(required=False, help_text="Part of an id, a name or a user name.")
    unassigned = serializers.BooleanField(required=False, help_text="If true, only those that nobody has.")


@operation(Role.ADMIN, reply=requests.SharingChoice)
def read_sharing(call: Call) -> Evaluation:
    return call.evaluation


@operation(Role.ADMIN, body=requests.SharingChoice, reply=requests.SharingChoice)
def set_sharing(call: Call) -> Evaluation:
    """Say whether assignments count, and what happens to unassigned work."""
    sharing.set_sharing(call.evaluation, **call.body)
    return call.evaluation


@operation(Role.ADMIN, filters=AssignmentFilters, reply=Paged(sharing.Unit))
def list_assignments(call: Call) -> list[sharing.Unit]:
    """Every query, or in linking every document, with the person who has it."""
    return sharing.filter_units(sharing.list_units(call.evaluation), **call.filters)


@operation(Role.ADMIN, body=requests.NewAssignment)
def assign(call: Call) -> None:
    sharing.assign(call.evaluation, **call.body)


@operation(Role.ADMIN, body=requests.Deal)
def deal_out(call: Call) -> None:
    """Deal all that is unassigned to these people, so that each has about as many items waiting."""
    sharing.deal_out(call.evaluation, **call.body)


@operation(Role.ADMIN, reply=Paged(sharing.Hold))
def list_leases(call: Call) -> list[sharing.Hold]:
    return sharing.list_holds(call.evaluation)


@operation(Role.ADMIN)
def release_lease(call: Call, pk: int) -> None:
    """Free an item or a kit, named by its own id, whoever holds it."""
    sharing.release_hold(call.evaluation, pk)


@operation(Role.ADMIN, reply=Paged(returns.Return))
def list_returns(call: Call) -> list[returns.Return]:
    return returns.list_returns(call.evaluation)


@operation(Role.ADMIN, body=requests.NewReturn, reply=returns.Return, status=201)
def send_work_back(call: Call) -> returns.Return:
    """Set all of a person's verdicts aside, so that their items are judged again."""
    returns.send_work_back(call.member, **call.body)
    return next(sent for sent in returns.list_returns(call.evaluation) if sent.person == call.body["person"])


@operation(Role.ADMIN)
def restore_work(call: Call, pk: int) -> None:
    """Undo a return."""
    returns.restore_work(call.member, pk)


@operation(Role.ADMIN, reply=checks.Plan)
def read_plan(call: Call) -> checks.Plan:
    return checks.describe_plan(call.evaluation)


@operation(Role.ADMIN, body=requests.PlanChange, reply=checks.Plan)
def change_plan(call: Call) -> checks.Plan:
    """Set the percentage of items that are judged twice, and the percentage of a queue that is hidden checks."""
    checks.set_plan(call.evaluation, **call.body)
    return checks.describe_plan(call.evaluation)


@operation(Role.ADMIN, reply=Paged(checks.CheckRow))
def list_checks(call: Call) -> list[checks.CheckRow]:
    return checks.list_checks(call.evaluation)


@operation(Role.ADMIN, body=requests.NewChecks)
def mark_checks(call: Call) -> None:
    checks.mark_checks(call.evaluation, **call.body)


@operation(Role.ADMIN, body=requests.CheckPick, reply=checks.Plan)
def pick_checks(call: Call) -> checks.Plan:
    """Add hidden checks, with each sort of verdict equally often as far as they last."""
    checks.pick_checks(call.evaluation, **call.body)
    return checks.describe_plan(call.evaluation)


@operation(Role.ADMIN)
def unmark_check(call: Call, pk: int) -> None:
    checks.unmark_check(call.evaluation, pk)


@operation(Role.ASSESSOR, reply=dict[str, Any], responses={200: dict, 204: None})
def deal_exercise(call: Call) -> Response:
    """An item to practise on, shaped as `next/` gives it; 204 when none is left."""
    held = practice.deal_practice(call.member, count=1)
    return Response(find_kind(call.evaluation).describe_item(call.member, held[0])) if held else Response(status=204)


@operation(Role.ASSESSOR, body=practice.PracticeAnswer, reply=practice.Feedback)
def answer_exercise(call: Call) -> practice.Feedback | None:
    """Answer in practice, and learn the known verdict. Nothing enters the key."""
    practice.PracticeAnswer(data=call.body).submit(call.member)
    return practice.give_feedback(call.member)


urlpatterns = [
    route("sharing/", "api-sharing", get=read_sharing, put=set_sharing),
    route("assignments/", "api-assignments", get=list_assignments, post=assign),
    route("assignments/deal/", "api-deal-out", post=deal_out),
    route("leases/", "api-leases", get=list_leases),
    route("leases/<int:pk>/", "api-lease", delete=release_lease),
    route("returns/", "api-returns", get=list_returns, post=send_work_back),
    route("returns/<int:pk>/", "api-return", delete=restore_work),
    route("checks/plan/", "api-check-plan", get=read_plan, patch=change_plan),
    route("checks/", "api-checks", get=list_checks, post=mark_checks),
    route("checks/pick/", "api-pick-checks", post=pick_checks),
    route("checks/<int:pk>/", "api-check", delete=unmark_check),
    route("practice/", "api-practice", get=deal_exercise, post=answer_exercise),
]
