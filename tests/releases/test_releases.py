from hashlib import sha256

import pytest

from kbpassess.accounts.credentials import issue_token
from kbpassess.releases.reading import compare_releases
from tests.links import marsh


def download(admin, release, file):
    return admin.read("release-file", release.pk, file).content


def test_a_release_downloads_the_same_after_the_key_has_changed(evaluation, admin, ids):
    admin.judge(ids["Ivo Vesk"])
    exported = admin.download().encode()
    admin.post("releases", name="v1")
    admin.judge(ids["Ivo Vesk"], "wrong")
    release = evaluation.releases.get()
    assert download(admin, release, "key.tsv") == exported != admin.download().encode()
    manifest = download(admin, release, "SHA256SUMS")
    assert f"{sha256(exported).hexdigest()}  key.tsv\n".encode() in manifest
    assert (release.checksum, release.author) == (sha256(manifest).hexdigest(), admin.user)
    assert "unjudged responses left out" in release.cautions[0]
    assert [(d.before, d.after) for _, d in admin.read("release-changes").context["page"]] == [("correct", "wrong")]


def test_open_disagreements_need_a_tick_and_are_recorded(evaluation, admin, assessor, colleague, ids):
    assessor.judge(ids["Bram Osk"])
    assessor.judge(ids["Ivo Vesk"])
    colleague.judge(ids["Ivo Vesk"], "wrong")
    assert "confirm that the release may hold" in admin.post("releases", name="v1").text
    assert not evaluation.releases.exists()
    assert "1 open disagreement" in admin.post("releases", name="v1", accept_disagreements="on").text


@pytest.mark.parametrize(("name", "reason"), [("v1", "already"), ("../v2", "Use letters"), ("", "required")])
def test_a_bad_or_used_name_is_refused(evaluation, admin, ids, name, reason):
    admin.judge(ids["Ivo Vesk"])
    admin.post("releases", name="v1")
    assert reason in str(admin.post("releases", name=name).context["form"].errors)
    assert evaluation.releases.count() == 1


def test_the_form_says_what_a_release_would_leave_out(evaluation, admin, ids):
    unjudged = admin.read("releases").context["unjudged"]
    admin.judge(ids["Ivo Vesk"])
    assert f"{unjudged - 1} unjudged responses will be left out" in admin.read("releases").text


def test_an_empty_key_is_not_released(empty, admin):
    assert "The key is empty" in admin.post("releases", name="v1").text
    assert "Nothing to compare" in admin.read("release-changes").text


def test_another_evaluation_cannot_reach_a_release(evaluation, admin, other_admin, ids):
    admin.judge(ids["Ivo Vesk"])
    admin.post("releases", name="v1")
    address = other_admin.url("release-file", evaluation.releases.get().pk, "key.tsv")
    assert other_admin.client.get(address).status_code == 404


def test_links_are_released_and_compared(empty, admin, assessor):
    marsh.upload(admin, marsh.FILES)
    admin.post("releases", name="v1")
    assert download(admin, empty.releases.get(), "links.tab").decode() == admin.download("links.tab")
    assert empty.releases.get().cautions == ["5 links only proposed by the linker."]
    marsh.correct(assessor, "EL2", "E3")
    admin.post("releases", name="v2")
    assert [(d.query, d.before, d.after) for d in compare_releases(empty, old="v1", new="v2")] == [("EL2", "E2", "E3")]


def test_the_api_makes_and_compares_releases(evaluation, admin, ids):
    admin.judge(ids["Ivo Vesk"])
    made = admin.call("api-releases", {"name": "v1"})
    assert (made.status_code, admin.call("api-releases", {"name": "v1"}).status_code) == (201, 409)
    admin.judge(ids["Ivo Vesk"], "inexact")
    headers = {"Authorization": f"Token {issue_token(admin.user)}"}
    changes = admin.client.get(admin.url("api-release-changes"), {"old": "v1"}, headers=headers).json()
    assert [(row["change"], row["after"]) for row in changes["results"]] == [("verdict", "inexact")]
    manifest = admin.client.get(admin.url("api-release-file", made.json()["id"], "SHA256SUMS"), headers=headers)
    assert sha256(manifest.content).hexdigest() == made.json()["checksum"]
