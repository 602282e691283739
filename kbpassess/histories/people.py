"""Who a history's names stand for. A name in a file proves nothing, so it never opens an account."""

from collections.abc import Iterable

from django.contrib.auth.hashers import make_password

from kbpassess.accounts.models import User
from kbpassess.evaluations.models import Evaluation
from kbpassess.formats.exports.history import NAME_LENGTH, Act
from kbpassess.work.models import Authority, fingerprint

STAND_IN = " (imported)"
"""Ends the name of a user who only stands for someone in a history. No account can be given a name with a space."""


def name_people(evaluation: Evaluation) -> dict[int, str]:
    """Name everyone who has acted. A stand-in gets its first name back, unless somebody else here has that."""
    users = User.objects.filter(pk__in=evaluation.actions.values("user")).values_list("pk", "username")
    people: dict[str, int] = {}
    for pk, username in sorted(users, key=lambda user: len(user[1])):
        bare = username.removesuffix(STAND_IN)
        people[username if bare in people else bare] = pk
    return {pk: name for name, pk in people.items()}


def find_people(evaluation: Evaluation, acts: Iterable[Act]) -> dict[str, User]:
    """Return a user for each name: the member who has it, or else a stand-in that cannot log in.

    People can undo and revise their own actions, so an assessor is never given those of an admin.
    """
    needs_admin: dict[str, bool] = {}
    for act in acts:
        if act.person:
            needs_admin[act.person] = needs_admin.get(act.person, False) or act.authority != Authority.ASSESSOR
    members = {member.user.username: member for member in evaluation.members.select_related("user")}
    earlier = {name: pk for pk, name in name_people(evaluation).items()}
    people = {}
    for name, is_needed in needs_admin.items():
        member = members.get(name)
        if member and (member.is_admin or not is_needed):
            people[name] = earlier.get(name, member.user_id)
        elif name in earlier and not (member and member.user_id == earlier[name]):
            people[name] = earlier[name]
        else:
            people[name] = _ensure_stand_in(name)
    users = User.objects.in_bulk(people.values())
    return {name: users[pk] for name, pk in people.items()}


def _ensure_stand_in(name: str) -> int:
    room = NAME_LENGTH - len(STAND_IN)
    short = name if len(name) <= room else name[: room - 8] + fingerprint(name)[:8]
    locked = {"is_active": False, "password": make_password(None)}
    return User.objects.get_or_create(username=short + STAND_IN, defaults=locked)[0].pk
