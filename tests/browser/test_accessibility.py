import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.browser.desk import decide, open_queue, press, read_item
from tests.installation import SAMPLE

pytestmark = pytest.mark.browser

SHARED_PAGES = ["", "guidelines/", "files/", "export/", "dashboard/", "dashboard/coverage/", "releases/"]
SHARED_PAGES += ["scores/", "scores/compare/", "scores/parts/", "scores/errors/"]
SHARED_PAGES += ["assignments/", "checks/", "practice/", "agreement/", "assessors/", "my-record/", "adjudication/"]
PAGES = [*SHARED_PAGES, "kits/", "history/", "guidelines/edit/", "pool/", "people/", "jobs/", "settings/"]
PAGES += ["delete/"]
PAGES += ["model/", "progress/", "replay/", "validation/", "releases/changes/", "slots/", "slots/new/"]
LINK_PAGES = [*SHARED_PAGES, "review/", "review/history/", "linker/", "links/"]
CLUSTER_PAGES = ["clusters/", "clusters/quick/", "clusters/next/"]

# Only colours differ between the schemes, so the second needs only the rules that look at them.
SCHEMES = {"light": {}, "dark": {"runOnly": ["color-contrast", "link-in-text-block"]}}
RUN_AXE = "async options => (await axe.run({resultTypes: ['violations'], ...options})).violations"


def find_faults(page, name):
    page.wait_for_load_state("networkidle")
    page.evaluate(Axe().axe_script)
    faults = {}
    for scheme, options in SCHEMES.items():
        page.emulate_media(color_scheme=scheme)
        # The API reference follows the scheme by script, which hears of the change at the next frame.
        page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
        page.wait_for_function("() => !document.getAnimations().some(a => a instanceof CSSTransition)")
        for violation in page.evaluate(RUN_AXE, options):
            if violation["impact"] in ("serious", "critical"):
                faults[name, scheme, violation["id"]] = violation["nodes"][0]["html"]
    return faults


def test_axe_finds_no_serious_fault_on_any_linking_page(site):
    folder = SAMPLE.with_name("harbour-links")
    page = site.load(folder, "--without-key").join("admin")
    page.goto(f"{site.path}/review/")
    faults = find_faults(page, "queue")
    for path in CLUSTER_PAGES:
        page.goto(f"{site.path}/{path}")
        faults |= find_faults(page, path)
    press(page, "f")
    page.locator("#merge-with-text").fill("a")
    page.locator("#merge-with-results li").first.wait_for()
    faults |= find_faults(page, "finding a cluster")
    site.load(folder)
    for path in LINK_PAGES:
        page.goto(f"{site.path}/{path}")
        faults |= find_faults(page, path)
    page.locator("tbody a").first.click()
    faults |= find_faults(page, "mention")
    assert faults == {}


def test_axe_finds_no_serious_fault_on_any_page_in_light_or_dark(sample):
    page = sample.load(SAMPLE.with_name("first-judgments.tsv")).join("admin")
    faults = {}

    def inspect(name):
        faults.update(find_faults(page, name))

    inspect("evaluations")
    decide(open_queue(page, sample), "c")
    item, _ = read_item(page)
    inspect("queue")
    for key in "d?gf":
        press(page, key)
        inspect(f"dialog {key}")
        press(page, "Escape")
    press(page, "o")
    page.wait_for_url("**/kits/*/")
    inspect("kit")
    for path in [*PAGES, f"items/{item}/", f"adjudication/{item}/", "kits/second-pass/"]:
        page.goto(f"{sample.path}/{path}")
        inspect(path)
    page.goto(f"{sample.path}/files/")
    page.get_by_role("link", name=SAMPLE.name).click()
    inspect("upload report")
    page.goto("/accounts/tokens/")
    page.get_by_role("button", name="Make token").click()
    inspect("tokens")
    page.goto("/api/v1/")
    page.locator(".opblock").first.wait_for()
    inspect("API reference")
    page.context.clear_cookies()
    page.goto("/")
    inspect("log-in")
    assert faults == {}
