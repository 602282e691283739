import pytest
from playwright.sync_api import expect

from tests.browser.test_accessibility import find_faults

pytestmark = pytest.mark.browser


def test_from_spreadsheets_to_judging_by_keyboard(site, tmp_path):
    files = {
        "docs.csv": "id,text\nd1,Petrel calls at Tarn.",
        "alder.csv": "subject,relation,object,doc\nPetrel,calls at,Tarn,d1",
        "birch.csv": "Vessel,relation,Guess,doc\nPetrel,calls at,Tarn,d1",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    page = site.load(tmp_path / "docs.csv").join("admin")
    page.goto(f"{site.path}/files/")
    page.set_input_files("#files", [tmp_path / "alder.csv", tmp_path / "birch.csv"])
    page.get_by_role("button", name="Upload").click()
    page.wait_for_url("**/columns/", timeout=60_000)
    assert find_faults(page, "preview") == {}

    expect(page.get_by_label("Vessel")).to_be_focused()
    for key in ("e", "Tab", "Tab", "f", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("link", name="Start judging")).to_be_focused(timeout=60_000)
    expect(page.locator("main")).to_contain_text("Added 2 runs")
    page.keyboard.press("Enter")
    expect(page.locator("main")).to_contain_text("Petrel — calls at: Tarn")
