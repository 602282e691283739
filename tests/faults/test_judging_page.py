"""The judging page in Chromium, through a real outage: PostgreSQL crashes, or SQLite's disk fills."""

from contextlib import contextmanager
from types import SimpleNamespace

import pytest

from tests.browser.conftest import chromium  # noqa: F401
from tests.faults.services import stopped

pytestmark = pytest.mark.faults


@contextmanager
def break_database(rig):
    """Yield what the page should say."""
    if rig.postgres:
        with stopped(rig.postgres):
            yield "out of service"
    else:
        rig.disk.require()
        rig.empty_sqlite_log()
        with rig.disk.filled():
            yield "disk is full"


def test_the_page_names_the_outage_and_sends_its_verdicts_afterwards(rig, request):
    expect = pytest.importorskip("playwright.sync_api").expect
    from tests.browser.desk import decide, open_queue, wait_until_saved

    evaluation = rig.open_evaluation().load()
    with request.getfixturevalue("chromium").new_context(base_url=rig.installation.url) as profile:
        profile.add_cookies([{"name": "kbpassess_session", "value": rig.session, "url": rig.installation.url}])
        page = open_queue(profile.new_page(), SimpleNamespace(path=f"/e/{evaluation.name}"))
        wait_until_saved(page)
        with break_database(rig) as words:
            decide(page, "w")
            decide(page, "x")
            expect(page.locator("#connection")).to_contain_text(words)
            expect(page.locator("#connection")).to_contain_text("(2) is kept in this browser")
        wait_until_saved(page)
        expect(page.locator("#connection")).to_be_hidden()
    tally = evaluation.get("pool/tally/")
    assert (tally["wrong"], tally["inexact"]) == (1, 1)
