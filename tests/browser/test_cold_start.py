import pytest
from playwright.sync_api import expect

from tests.browser.desk import decide, open_queue, press, read_item, wait_until_saved
from tests.cold_start import ColdStart

pytestmark = pytest.mark.browser


def test_both_hops_are_judged_by_keyboard(site, tmp_path):
    files = ColdStart()
    files.runs = [files.build_run("alder_1", "boy", "una", "bo", "una_12", "bo_61")]
    page = open_queue(site.load(files.write(tmp_path / "cold", with_key=False)).join(), site)

    for _ in range(4):
        _, filler = read_item(page)
        if filler == "12":
            expect(page.locator("#stage .parent")).to_contain_text("Marta Quill")
            expect(page.locator("#stage h1")).to_contain_text("Una")
        if filler == "her boy":
            press(page, "m")
        decide(page, {"Una": "x", "Bo Tarn": "w"}.get(filler, "c"))
    expect(page.get_by_text("Nothing is waiting to be judged")).to_be_visible()
    wait_until_saved(page)

    rows = {row[3]: row for row in site.read_key()}
    marks = {filler: "".join(row[5:7]) for filler, row in rows.items()}
    assert marks == {"her boy": "CNOM", "Una": "XNAM", "Bo Tarn": "W0", "12": "CNAM"}
    assert rows["12"][8] == f"{rows['Una'][8]}:1"
