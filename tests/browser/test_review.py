import json

import pytest
from playwright.sync_api import expect

from tests.browser.desk import decide, open_queue, press, read_item, wait_until_saved
from tests.installation import SAMPLE

pytestmark = pytest.mark.browser


def list_decided(page, site):
    """Return the mention, link and type of each row of the person's history, oldest first."""
    wait_until_saved(page)
    page.goto(f"{site.path}/review/history/")
    rows = [row.locator("th, td").all_inner_texts() for row in page.locator("tbody tr").all()]
    return [(row[1], row[3], row[4]) for row in reversed(rows)]


@pytest.fixture
def namesakes(site, tmp_path):
    """Two documents that each mention one name twice, and a base in which two entries have it."""
    folder = tmp_path / "namesakes"
    (folder / "kb").mkdir(parents=True)
    entries = [("E1", "Varn", "GPE"), ("E2", "Varn", "ORG"), ("E3", "Cunfes", "PER"), ("E4", "Cunfes Hall", "FAC")]
    files = {
        "kb/entries.jsonl": [{"id": id_, "name": name, "type": type_} for id_, name, type_ in entries],
        "docs.jsonl": [{"id": docid, "text": "Varn won. Varn lost."} for docid in "AB"],
    }
    for name, rows in files.items():
        (folder / name).write_text("\n".join(map(json.dumps, rows)))
    queries = (
        f'<query id="{docid}{beg}"><name>Varn</name><docid>{docid}</docid><beg>{beg}</beg><end>{beg + 3}</end></query>'
        for docid in "AB"
        for beg in (0, 10)
    )
    (folder / "queries.xml").write_text(f"<kbpentlink>{''.join(queries)}</kbpentlink>")
    return site.load(folder)


def test_links_that_a_worker_proposed_are_reviewed_by_keyboard_and_survive_a_reload(site):
    page = site.load(SAMPLE.with_name("harbour-links") / "docs.sgm").join("admin")
    page.goto(f"{site.path}/files/")
    page.set_input_files("#files", [SAMPLE.with_name("harbour-links") / f for f in ("queries.xml", "kb/entries.jsonl")])
    page.get_by_role("button", name="Upload").click()
    page.wait_for_url("**/files/*/")
    page.goto(f"{site.path}/")
    page.locator("#start").click(timeout=60_000)
    expect(page.locator(".entry.proposed")).to_be_visible()
    wait_until_saved(page)

    page.route("**/sync/", lambda route: route.abort())
    proposed = page.locator(".entry.proposed").get_attribute("data-title")
    first = decide(page, "c")
    press(page, "t", "t", "d")
    expect(page.locator("#document-text mark.mention").first).to_be_visible()
    second = decide(page, "n")
    page.reload()
    expect(page.locator("#saved")).to_have_text("Saving 2…")
    page.unroute("**/sync/")
    decided = list_decided(page, site)
    assert (decided[0][:2], decided[1]) == ((first, proposed), (second, "NIL", "ORG"))


def test_search_takes_no_letter_for_a_command_and_no_enter_for_a_stale_result(namesakes):
    page = open_queue(namesakes.join(), namesakes, "review")
    item, _ = read_item(page)
    results, held = page.locator("#search-results li"), []
    page.keyboard.press("/")
    expect(results.first).to_contain_text("Varn")
    page.route("**/search/*", lambda route: held.append(route))
    page.keyboard.type("cunfe")
    page.keyboard.press("Enter")
    expect(results).to_have_count(0)
    page.unroute("**/search/*")
    page.keyboard.type("s")
    expect(results).to_have_count(2)
    assert read_item(page)[0] == item
    page.keyboard.press("ArrowDown")
    decide(page, "Enter")
    assert list_decided(page, namesakes) == [("Varn", "Cunfes Hall", "FAC")]

    page.locator("tbody a").click()
    wait_until_saved(page)
    press(page, "t", "n")
    expect(page.locator(".offer")).to_be_visible()
    press(page, "a")
    assert list_decided(page, namesakes) == [("Varn", "NIL", "PER")] * 2


def test_a_correction_spreads_to_like_mentions_and_one_undo_takes_that_back(namesakes):
    page = open_queue(namesakes.join(), namesakes, "review")
    press(page, "t")
    decide(page, "2")
    expect(page.locator(".offer")).to_contain_text("1 mention in the same document")
    expect(page.locator(".offer")).to_contain_text("3 mentions in 2 documents")
    second = read_item(page)
    press(page, "e")
    expect(page.locator("#stage")).to_contain_text("Nothing is waiting")
    page.reload()
    expect(page.locator("#judged")).to_have_text("4")
    press(page, "u")
    assert read_item(page) == second
    assert list_decided(page, namesakes) == [("Varn", "Varn", "PER")]
