import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.browser.desk import decide, open_queue, press, read_item
from tests.installation import SAMPLE

pytestmark = pytest.mark.browser

PAGES = ["", "kits/", "history/", "guidelines/", "guidelines/edit/", "files/", "pool/", "scores/", "export/"]
PAGES += ["people/", "jobs/", "settings/", "model/", "progress/", "replay/", "validation/"]


def test_axe_finds_no_serious_fault_on_any_page_in_light_or_dark(sample):
    page = sample.load(SAMPLE.with_name("first-judgments.tsv")).join("admin")
    faults = {}

    def inspect(name):
        page.wait_for_load_state("networkidle")
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            for violation in Axe().run(page).response["violations"]:
                if violation["impact"] in ("serious", "critical"):
                    faults[name, scheme, violation["id"]] = violation["nodes"][0]["html"]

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
    for path in [*PAGES, f"items/{item}/", "kits/second-pass/"]:
        page.goto(f"{sample.path}/{path}")
        inspect(path)
    page.goto(f"{sample.path}/files/")
    page.get_by_role("link", name=SAMPLE.name).click()
    inspect("upload report")
    page.context.clear_cookies()
    page.goto("/")
    inspect("log-in")
    assert faults == {}
