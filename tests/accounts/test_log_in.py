from django.test import Client
from django.urls import reverse

from tests.cast import PASSWORD


def log_in(name, password):
    return Client().post(reverse("login"), {"username": name, "password": password}).status_code


def test_a_new_installation_says_how_to_make_the_first_account(db, request):
    assert "./run invite" in Client().get(reverse("login")).text
    request.getfixturevalue("assessor")
    assert "./run invite" not in Client().get(reverse("login")).text


def test_five_wrong_passwords_lock_that_name_only(assessor, colleague):
    assert log_in("asa", PASSWORD) == 302
    assert [log_in(name, "guess") for name in ["asa", " asa", "asa ", "asa", "asa"]] == [200, 200, 200, 200, 429]
    assert log_in("asa", PASSWORD) == 429
    assert log_in("col", PASSWORD) == 302


def test_only_admins_and_organisers_create_evaluations(admin, assessor, outsider):
    for person in (assessor, outsider):
        assert person.client.post("/new/", {"name": "mine"}).status_code == 403
    for name in ["quill", "a b", ".."]:
        assert admin.client.post("/new/", {"name": name}).context["form"].errors
    assert admin.client.post("/new/", {"name": "mine"}, follow=True).context["member"].is_admin
