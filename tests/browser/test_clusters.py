import pytest
from playwright.sync_api import expect

from tests.browser.desk import decide, open_queue, press, read_item, wait_until_saved
from tests.installation import SAMPLE

pytestmark = pytest.mark.browser


@pytest.fixture
def page(site):
    return site.load(SAMPLE.with_name("harbour-links"), "--without-key").join()


def test_the_board_splits_labels_links_merges_and_confirms_by_keyboard(site, page):
    open_queue(page, site, "clusters/next")
    board, columns = page.url, page.locator("section[data-column]")
    count = columns.count()
    press(page, "l")
    page.keyboard.type("the first\n")
    labelled = columns.filter(has=page.locator("h2", has_text="the first"))
    expect(labelled).to_have_count(1)
    press(page, "n")
    expect(columns).to_have_count(count + 1)
    press(page, "u")
    expect(columns).to_have_count(count)

    press(page, "/")
    page.keyboard.type("Orvia")
    expect(page.locator("#search-results li").first).to_contain_text("Orvia")
    press(page, "Enter")
    expect(labelled).to_have_count(0)
    press(page, "u")
    expect(labelled).to_have_count(1)

    press(page, "f")
    page.keyboard.type("Kelderness Lobster")
    expect(page.locator("#merge-with-results li")).to_have_count(1)
    press(page, "Enter")
    expect(page.locator("#columns")).to_contain_text("under other names")
    expect(page.locator("#columns[data-working]")).to_have_count(0)
    press(page, "Enter")
    page.wait_for_url(lambda url: not url.startswith(board))
    page.goto(board)
    expect(page.locator("#columns")).to_contain_text(f"Confirmed by {page.username}")


def test_quick_mode_answers_undoes_and_skips(site, page):
    open_queue(page, site, "clusters/quick")
    first, _ = read_item(page)
    expect(page.locator("#stage .source")).to_have_count(2)
    decide(page, "y")
    press(page, "u")
    assert read_item(page)[0] == first
    decide(page, "n")
    decide(page, "s")
    wait_until_saved(page)
    expect(page.locator("#problems")).to_be_empty()
    page.reload()
    expect(page.locator("#judged")).to_have_text("1")
