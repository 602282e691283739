"""Requests that are too large, or nested too deeply."""

from django.conf import settings


def test_json_past_a_limit_is_refused(admin):
    def send(body):
        return admin.client.post(admin.url("sync"), body, content_type="application/json").json()["detail"]

    assert send("[" * 100_000) == "The request is nested too deeply."
    assert send({"more": "a" * settings.DATA_UPLOAD_MAX_MEMORY_SIZE}) == "The request is too large."
