import pytest
from playwright.sync_api import expect

from tests.browser.desk import press, wait_until_saved

pytestmark = pytest.mark.browser


def test_a_pane_that_cannot_be_loaded_says_so_and_shows_nothing_stale(family):
    page = family.join()
    page.goto(f"{family.path}/kits/")
    page.get_by_role("link", name="Children").click()
    wait_until_saved(page)
    evidence, document = page.locator("#evidence-pane"), page.locator("#document-text")
    expect(evidence).not_to_be_empty()

    page.route("**/*", lambda route: route.abort() if "hx-request" in route.request.headers else route.fallback())
    press(page, "d")
    expect(document).to_have_text("This could not be loaded. The server does not answer.")
    press(page, "Escape", "ArrowDown")
    expect(evidence).to_have_text("This could not be loaded. The server does not answer.")

    page.unroute("**/*")
    press(page, "ArrowUp")
    expect(evidence).to_contain_text("three children")

    page.context.clear_cookies()
    press(page, "d")
    expect(document).to_have_text("This could not be loaded. Your log-in has ended.")
