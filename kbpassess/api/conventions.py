"""How an API route is written. One declaration gives its access check, parsing, paging, errors and schema.

    class NoteFilters(serializers.Serializer):
        author = serializers.CharField(required=False, help_text="A user name.")

    @operation(Role.ADMIN, filters=NoteFilters, reply=Paged(NoteRow))
    def list_notes(call: Call) -> QuerySet[Note]:
        '''The docstring describes the call in the schema.'''
        return call.evaluation.notes.filter(**call.filters).order_by("pk")

    @operation(Role.ADMIN, task=TaskType.SLOTS, body=NewNote, reply=NoteRow, status=201)
    def add_note(call: Call) -> Note:
        return write_note(call.member, **call.body)

    urlpatterns = [route("notes/", "api-notes", get=list_notes, post=add_note)]

Arguments in the address follow `call` by name. To fail, raise `Refusal` (400), `Conflict` (409) or `Http404`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, cast

from django.http import Http404
from django.http.response import HttpResponseBase
from django.urls import URLPattern, path
from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import PermissionDenied
from rest_framework.parsers import JSONParser, MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer
from rest_framework.views import APIView

from kbpassess.accounts.models import User
from kbpassess.api.replies import FILE, Described, Paged, PageFilters, present
from kbpassess.api.schema import describe_replies, name_subject
from kbpassess.errors import Refusal
from kbpassess.evaluations.access import find_member
from kbpassess.evaluations.models import Evaluation, Membership, Role, TaskType

__all__ = ["FILE", "Call", "Described", "Paged", "operation", "route"]


@dataclass(frozen=True)
class Call:
    """`filters` and `body` hold what their serializers validated, so an optional field that was left out is absent."""

    request: Request
    filters: dict[str, Any]
    body: dict[str, Any]
    membership: Membership | None

    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    @property
    def member(self) -> Membership:
        return cast(Membership, self.membership)

    @property
    def evaluation(self) -> Evaluation:
        return self.member.evaluation


class Operation(NamedTuple):
    act: Callable[..., Any]
    role: Role | None
    task: str | None
    filters: type[Serializer] | None
    body: type[Serializer] | None
    reply: Any
    status: int
    schema: dict[str, Any]


def operation(
    role: Role | None,
    *,
    task: str | None = None,
    filters: type[Serializer] | None = None,
    body: type[Serializer] | None = None,
    reply: Any = None,
    status: int = 200,
    **schema: Any,
) -> Callable[[Callable[..., Any]], Operation]:
    """Declare a call. Admins hold both roles, and with no `role` the route is outside any evaluation.

    It exists in evaluations of every task unless `task` is given. `reply` says what the function returns:
    a serializer class for a model or a dict; a NamedTuple, dataclass or other type, such as `list[Row]`, that is sent
    as it is; `Paged` of either, for a list, an ordered queryset or `Described`; `FILE` for a Django response;
    None for 204. Further arguments go to `extend_schema`.
    """
    return lambda act: Operation(act, role, task, filters, body, reply, 204 if reply is None else status, schema)


def route(address: str, name: str, *, takes_files: bool = False, **methods: Operation) -> URLPattern:
    """Serve an operation for each HTTP method, given as `get=`, `post=` and so on."""
    attributes: dict[str, Any] = {method: _make_handler(declared) for method, declared in methods.items()}
    attributes |= {"parser_classes": [MultiPartParser if takes_files else JSONParser], "__doc__": ""}
    view: type[APIView] = type(name, (APIView,), attributes)
    return path(address, view.as_view(), name=name)


def _make_handler(declared: Operation) -> Any:
    accepted = [form for form in (declared.filters, isinstance(declared.reply, Paged) and PageFilters) if form]

    def handle(view: APIView, request: Request, **arguments: Any) -> HttpResponseBase:
        member = _admit(declared, request, arguments.pop("name")) if declared.role else None
        _refuse_unknown_filters(request, accepted)
        filters = _read(declared.filters, request.query_params.dict())
        body = _read(declared.body, request.data) if declared.body else {}
        result = declared.act(Call(request, filters, body, member), **arguments)
        if isinstance(result, HttpResponseBase):
            return result
        return Response(present(declared.reply, result, request), declared.status)

    subject = name_subject(declared.act)
    access = {Role.ADMIN: "For admins.", Role.ASSESSOR: "For all members.", None: "For any user."}[declared.role]
    only = f" Only in {TaskType(declared.task).label} evaluations." if declared.task else ""
    described = {
        "operation_id": f"{subject}_{declared.act.__name__}",
        "tags": [subject],
        "summary": declared.act.__name__.replace("_", " ").capitalize(),
        "description": " ".join(f"{declared.act.__doc__ or ''} {access}{only}".split()),
        "parameters": accepted,
        "request": declared.body,
        "responses": describe_replies(declared.reply, declared.status),
    }
    options: dict[str, Any] = described | declared.schema
    return extend_schema(**options)(handle)


def _admit(declared: Operation, request: Request, name: str) -> Membership:
    member = find_member(request.user, name)
    if declared.role == Role.ADMIN and not member.is_admin:
        raise PermissionDenied("Only an admin of this evaluation may do that.")
    if declared.task not in (None, member.evaluation.task or TaskType.SLOTS):
        raise Http404(f"Only {TaskType(str(declared.task)).label} evaluations have this.")
    return member


def _refuse_unknown_filters(request: Request, accepted: list[Any]) -> None:
    """A misspelt filter would otherwise pass for one that matches everything."""
    known = [name for form in accepted for name in form().fields]
    if unknown := sorted(set(request.query_params) - set(known)):
        raise Refusal(f"There is no filter {unknown[0]!r}. This call takes {', '.join(known) or 'none'}.")


def _read(form: type[Serializer] | None, data: object) -> dict[str, Any]:
    if form is None:
        return {}
    reader = form(data=data)
    reader.is_valid(raise_exception=True)
    return dict(reader.validated_data)
