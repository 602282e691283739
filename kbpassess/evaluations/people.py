"""Who belongs to an evaluation, and how they come to."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone

from kbpassess.accounts.models import User, digest_secret, make_secret
from kbpassess.errors import Refusal
from kbpassess.evaluations.models import Evaluation, Invitation, Membership, Role
from kbpassess.work.shares import NOBODY

INVITATION_LIFE = timedelta(days=14)


def invite(*, evaluation: Evaluation | None, role: str = Role.ADMIN, label: str = "") -> str:
    """Return the path of a new invitation. It cannot be shown again, since only its digest is kept."""
    secret, digest = make_secret()
    expires_at = timezone.now() + INVITATION_LIFE
    Invitation.objects.create(evaluation=evaluation, role=role, label=label, digest=digest, expires_at=expires_at)
    return reverse("invitation", args=[secret])


def invite_first_organiser() -> str | None:
    """Return an invitation for whoever starts the server, until somebody has accepted one."""
    if User.objects.filter(is_organiser=True).exists():
        return None
    Invitation.objects.filter(evaluation=None).delete()
    return invite(evaluation=None)


def find_invitation(secret: str) -> Invitation | None:
    valid = Invitation.objects.filter(expires_at__gt=timezone.now(), evaluation__deleted_at=None)
    return valid.filter(digest=digest_secret(secret)).first()


@transaction.atomic
def accept_invitation(*, invitation: Invitation, user: User) -> None:
    """Admit the user, saving them if they are new. An invitation never lowers a role."""
    deleted, _ = Invitation.objects.filter(pk=invitation.pk).delete()
    if not deleted:
        raise Refusal("This invitation has just been used. Ask for a new one.")
    user.is_organiser |= invitation.evaluation is None
    user.save()
    if invitation.evaluation is None:
        # Evaluations imported by command have nobody to invite people until now.
        for orphan in Evaluation.objects.exclude(members__role=Role.ADMIN):
            set_role(evaluation=orphan, user=user, role=Role.ADMIN)
    elif not invitation.evaluation.members.filter(user=user, role=Role.ADMIN).exists():
        set_role(evaluation=invitation.evaluation, user=user, role=invitation.role)


def set_role(*, evaluation: Evaluation, user: User, role: str) -> Membership:
    with evaluation.lock():
        if role != Role.ADMIN:
            _keep_an_admin(evaluation, leaving=user)
        return evaluation.members.update_or_create(user=user, defaults={"role": role})[0]


def remove_member(member: Membership) -> None:
    """End a membership. The person's decisions stay, and what they held or were assigned is free again."""
    with member.evaluation.lock():
        _keep_an_admin(member.evaluation, leaving=member.user)
        member.evaluation.leases.filter(user=member.user).delete()
        member.evaluation.tasks.filter(assignee=member.user_id).update(assignee=NOBODY)
        member.delete()


def may_reset_password(*, admin: User, user: User) -> bool:
    """A reset link opens the account, so it must open nothing that the admin could not open already."""
    administered = admin.memberships.filter(role=Role.ADMIN).values("evaluation")
    return not user.is_organiser and not user.memberships.exclude(evaluation__in=administered).exists()


def _keep_an_admin(evaluation: Evaluation, *, leaving: User) -> None:
    if list(evaluation.members.filter(role=Role.ADMIN).values_list("user", flat=True)) == [leaving.pk]:
        raise Refusal(f"{leaving.username} is the only admin of {evaluation}. Make someone else an admin first.")


def select_open_invitations(evaluation: Evaluation) -> QuerySet[Invitation]:
    return evaluation.invitations.filter(expires_at__gt=timezone.now()).order_by("pk")


def complete_link(request: HttpRequest, path: str) -> str:
    """Return the address at which other people reach a path of this server."""
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)
