import pytest
from playwright.sync_api import expect

from tests.browser.desk import open_queue, press, wait_until_saved

pytestmark = pytest.mark.browser

TEXT = "Galim 🎻 נוסדה על ידי נועה ברקאי ולצידה 👩🏽‍🔧 איתן צורית, בשנת 2016."


def test_a_right_to_left_document_is_marked_and_an_answer_is_added_from_it(site, tmp_path):
    folder = tmp_path / "own"
    (folder / "docs").mkdir(parents=True)
    (folder / "docs" / "d1.txt").write_text(TEXT, encoding="utf-8")
    (folder / "run.csv").write_text("entity,slot,filler,document\nGalim,founder,נועה ברקאי,d1\n", encoding="utf-8")
    page = open_queue(site.load(folder).join(), site)
    entity, filler = (page.locator(f"#stage .passage mark.{role}") for role in ("entity", "filler"))
    expect(filler).to_have_text("נועה ברקאי")
    assert entity.bounding_box()["x"] > filler.bounding_box()["x"]

    press(page, "d")
    page.locator("#document-text [data-start]", has_text="איתן").evaluate(
        """({ firstChild: text }) =>
            getSelection().setBaseAndExtent(text, text.data.indexOf(","), text, text.data.indexOf("איתן"))"""
    )
    expect(page.locator("#added-filler")).to_have_value("איתן צורית")
    press(page, "a", "Enter")
    expect(page.locator("#said")).to_have_text("Added: “\u2068איתן צורית\u2069”")
    wait_until_saved(page)
    [row] = site.read_key()
    assert row[3:5] == ["איתן צורית", f"d1:{TEXT.index('איתן')}-{TEXT.index(',') - 1}"]
