"""Members and invitations."""

from typing import NamedTuple

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied

from kbpassess.accounts.credentials import make_password_path
from kbpassess.api.conventions import Call, Paged, operation, route
from kbpassess.evaluations import models, people
from kbpassess.evaluations.models import Membership, Role


class Person(serializers.ModelSerializer):
    username = serializers.CharField(source="user.username", read_only=True)
    last_login = serializers.DateTimeField(source="user.last_login", read_only=True, allow_null=True)

    class Meta:
        model = Membership
        fields = ["id", "username", "role", "last_login"]


class Invitation(serializers.ModelSerializer):
    role = serializers.ChoiceField(Role.choices, default=Role.ASSESSOR.value)

    class Meta:
        model = models.Invitation
        fields = ["id", "label", "role", "expires_at"]
        read_only_fields = ["expires_at"]


class Link(NamedTuple):
    url: str


@operation(Role.ADMIN, reply=Paged(Person))
def list_people(call: Call) -> QuerySet[Membership]:
    return call.evaluation.members.select_related("user").order_by("role", "user__username")


@operation(Role.ADMIN, body=Person, reply=Person)
def change_role(call: Call, pk: int) -> Membership:
    return people.set_role(evaluation=call.evaluation, user=_find(call, pk).user, **call.body)


@operation(Role.ADMIN)
def remove_person(call: Call, pk: int) -> None:
    """Their verdicts stay in the key."""
    people.remove_member(_find(call, pk))


@operation(Role.ADMIN, reply=Link, status=201)
def reset_password(call: Call, pk: int) -> Link:
    """Make a link that sets the person's password, once."""
    user = _find(call, pk).user
    if not people.may_reset_password(admin=call.user, user=user):
        raise PermissionDenied(f"{user.username} has access beyond your evaluations.")
    return _make_link(call, make_password_path(user))


@operation(Role.ADMIN, reply=Paged(Invitation))
def list_invitations(call: Call) -> QuerySet[models.Invitation]:
    return people.select_open_invitations(call.evaluation)


@operation(Role.ADMIN, body=Invitation, reply=Link, status=201)
def invite(call: Call) -> Link:
    """Make a link that admits one person. It cannot be shown again."""
    return _make_link(call, people.invite(evaluation=call.evaluation, **call.body))


@operation(Role.ADMIN)
def revoke_invitation(call: Call, pk: int) -> None:
    get_object_or_404(call.evaluation.invitations, pk=pk).delete()


def _find(call: Call, pk: int) -> Membership:
    return get_object_or_404(call.evaluation.members, pk=pk)


def _make_link(call: Call, path: str) -> Link:
    return Link(people.complete_link(call.request, path))


urlpatterns = [
    route("people/", "api-people", get=list_people),
    route("people/<int:pk>/", "api-person", put=change_role, delete=remove_person),
    route("people/<int:pk>/password/", "api-reset-password", post=reset_password),
    route("invitations/", "api-invitations", get=list_invitations, post=invite),
    route("invitations/<int:pk>/", "api-invitation", delete=revoke_invitation),
]
