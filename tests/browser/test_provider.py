"""A browser also holds a redirect after a form to the content policy, which no other client does."""

import pytest

from tests.browser.conftest import PASSWORD
from tests.browser.test_accessibility import find_faults
from tests.installation import install
from tests.provider import CLIENT_ID, CLIENT_SECRET, run_provider

pytestmark = pytest.mark.browser


@pytest.fixture
def server(tmp_path):
    with run_provider() as provider, install(tmp_path) as installation:
        values = {"ISSUER": provider.issuer, "CLIENT_ID": CLIENT_ID, "CLIENT_SECRET": CLIENT_SECRET, "NAME": "Lab ID"}
        installation.environment |= {f"KBPASSESS_OIDC_{name}": value for name, value in values.items()}
        installation.serve("serve", "--no-workers")
        yield installation


def test_joining_connecting_and_being_turned_away(server, open_page):
    page, faults = open_page(), {}

    def go_through_provider(link, subject, heading):
        page.get_by_role("link", name=link).click()
        page.get_by_label("Subject").fill(subject)
        page.get_by_role("button", name="Authorise").click()
        page.get_by_role("heading", name=heading).wait_for()
        faults.update(find_faults(page, heading))

    page.goto("/")
    go_through_provider("Log in with Lab ID", "noor", "That did not work")
    page.goto(server.find_in_log(r"/join/\w+/")[0])
    go_through_provider("Join with Lab ID", "noor", "Choose your name")
    page.get_by_role("button", name="Create account").click()
    page.locator("summary", has_text="noor").wait_for()

    page.goto(server.run("user", "ivo").stdout.strip().removeprefix("http://127.0.0.1:8000"))
    for field in page.locator("[type=password]").all():
        field.fill(PASSWORD)
    page.get_by_role("button", name="Set password").click()
    page.locator("summary", has_text="ivo").wait_for()
    page.goto("/accounts/password/")
    go_through_provider("Connect to Lab ID", "ivo", "Connect to Lab ID")
    page.get_by_role("button", name="Connect").click()
    page.get_by_text("You can now log in as ivo.").wait_for()
    assert faults == {}
