import pytest
from django.test import Client
from django.utils import timezone

from kbpassess.accounts.models import User
from kbpassess.evaluations.people import invite_first_organiser
from tests.cast import PASSWORD, read_key


def sign_up(path, name="new"):
    return Client().post(path, {"username": name, "password1": PASSWORD, "password2": PASSWORD}, follow=True)


@pytest.mark.parametrize("role", ["assessor", "admin"])
def test_an_invitation_admits_one_person_in_its_role(admin, role):
    path = admin.take_link("people", role=role)
    assert sign_up(path, "ada").context["form"].errors
    assert sign_up(path).context["member"].role == role
    assert sign_up(path, "second").status_code == 404


def test_nobody_signs_up_without_a_live_invitation(empty, admin):
    expired = admin.take_link("people", role="assessor")
    empty.invitations.update(expires_at=timezone.now())
    revoked = admin.take_link("people", role="assessor")
    admin.post("revoke-invitation", empty.invitations.latest("pk").pk)
    assert {sign_up(path).status_code for path in [expired, revoked, "/join/guess/"]} == {404}
    assert User.objects.count() == 1


def test_an_account_accepts_by_posting_and_never_loses_its_role(empty, admin, outsider):
    path = admin.take_link("people", role="assessor")
    outsider.client.get(path)
    assert not outsider.user.memberships.exists()
    outsider.client.post(path)
    admin.client.post(admin.take_link("people", role="assessor"))
    assert dict(empty.members.values_list("user__username", "role")) == {"ada": "admin", "oto": "assessor"}


def test_the_first_organiser_takes_over_evaluations_that_have_no_admin(empty, other_admin):
    stale, path = invite_first_organiser(), invite_first_organiser()
    assert sign_up(stale).status_code == 404
    assert [member.evaluation for member in sign_up(path).context["memberships"]] == [empty]
    assert invite_first_organiser() is None


@pytest.mark.parametrize("route", ["change-role", "remove-person"])
def test_the_last_admin_cannot_go(empty, admin, assessor, route):
    assert "only admin" in admin.post(route, admin.member.pk, role="assessor").text
    admin.post("change-role", assessor.member.pk, role="admin")
    admin.post(route, admin.member.pk, role="assessor")
    assert [member.user for member in empty.members.filter(role="admin")] == [assessor.user]


def test_a_removed_member_loses_access_and_leaves_their_verdicts(evaluation, admin, assessor, ids):
    assessor.judge(ids["Zed"], "wrong")
    admin.post("remove-person", assessor.member.pk)
    assert assessor.call("api-next").status_code == 404
    assert read_key(evaluation) == {"Zed": ("wrong", 0)}


def test_a_password_link_works_once(admin, assessor, client):
    path = admin.take_link("reset-password", assessor.member.pk)
    client.post(client.get(path).url, dict.fromkeys(["new_password1", "new_password2"], "another long one"))
    assert User.objects.get(username="asa").check_password("another long one")
    assert not Client().get(path).context["validlink"]


def test_no_password_link_opens_more_than_the_admin_has(admin, assessor, colleague, other_admin):
    other_admin.evaluation.members.create(user=assessor.user, role="assessor")
    User.objects.filter(pk=colleague.user.pk).update(is_organiser=True)
    for person in (assessor, colleague):
        assert admin.take_link("reset-password", person.member.pk) is None
