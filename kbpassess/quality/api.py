from rest_framework import serializers

from kbpassess.api.conventions import Call, Paged, operation, route
from kbpassess.evaluations.models import Role
from kbpassess.quality.cases import Reason
from kbpassess.quality.dossiers import Dossier, compile_dossier, open_item
from kbpassess.quality.figures import Figures, read_figures
from kbpassess.quality.listing import CaseRow, CaseRows, filter_cases
from kbpassess.quality.records import Record, read_record
from kbpassess.quality.requests import CaseRequest, Reopening, Ruling, Upholding


class CaseFilters(serializers.Serializer):
    reason = serializers.ChoiceField([reason.value for reason in Reason], required=False)
    q = serializers.CharField(required=False, help_text="Words of an entity, a filler or a mention.")
    slot = serializers.CharField(required=False, help_text="Slot filling only.")
    person = serializers.CharField(required=False, help_text="The user name of someone who judged the item.")


@operation(Role.ADMIN, reply=Figures)
def show_figures(call: Call) -> Figures:
    """Agreement overall, by slot or type and by pair, and each person's pace and accuracy.

    In a large evaluation a job works them out: while `is_stale`, ask again.
    """
    return read_figures(call.evaluation)


@operation(Role.ASSESSOR, reply=Record)
def show_record(call: Call) -> Record:
    """Your own record. Its rates change only in steps."""
    return read_record(call.member)


@operation(Role.ADMIN, filters=CaseFilters, reply=Paged(CaseRow))
def list_cases(call: Call) -> CaseRows:
    """The items that await a ruling, the most pressing first."""
    return CaseRows(call.evaluation, filter_cases(call.evaluation, call.filters))


@operation(Role.ADMIN, reply=Dossier)
def show_case(call: Call, pk: int) -> Dossier:
    """Any item's verdicts and whole history. Its `reasons` are empty unless it awaits a ruling."""
    return compile_dossier(call.evaluation, *open_item(call.member, pk))


@operation(Role.ADMIN, body=Ruling, reply=Dossier)
def rule(call: Call) -> Dossier:
    """Decide an item over everyone else, and take down its flag."""
    return _settle(call, Ruling)


@operation(Role.ADMIN, body=Upholding, reply=Dossier)
def uphold(call: Call) -> Dossier:
    """Close a case, leaving things as they stand."""
    return _settle(call, Upholding)


@operation(Role.ADMIN, body=Reopening, reply=Dossier)
def reopen(call: Call) -> Dossier:
    """Send an item back to be judged afresh, with a note."""
    return _settle(call, Reopening)


def _settle(call: Call, shape: type[CaseRequest]) -> Dossier:
    shape(data=call.request.data).submit(call.member)
    return compile_dossier(call.evaluation, *open_item(call.member, call.body["item"]))


urlpatterns = [
    route("quality/", "api-quality", get=show_figures),
    route("my-record/", "api-my-record", get=show_record),
    route("cases/", "api-cases", get=list_cases),
    route("cases/<int:pk>/", "api-case", get=show_case),
    route("cases/rule/", "api-rule", post=rule),
    route("cases/uphold/", "api-uphold", post=uphold),
    route("cases/reopen/", "api-reopen", post=reopen),
]
