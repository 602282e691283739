"""What a person does at the judging screens."""

from playwright.sync_api import expect

READING_MS = 270
"""Longer than the window in which a second press counts as a slip of the finger."""


def open_queue(page, site, screen="judge"):
    page.goto(f"{site.path}/{screen}/")
    wait_until_saved(page)
    return page


def read_item(page):
    """Return the id and filler on screen."""
    card = page.locator("#stage [data-item]")
    return card.get_attribute("data-item"), card.get_attribute("data-name")


def press(page, *keys):
    for key in keys:
        page.wait_for_timeout(READING_MS)
        page.keyboard.press(key)


def decide(page, key):
    """Press a key for the item on screen, and return its filler once the item has gone."""
    item, filler = read_item(page)
    press(page, key)
    expect(page.locator(f'#stage [data-item="{item}"]')).to_have_count(0)
    return filler


def wait_until_saved(page):
    expect(page.locator("#saved")).to_have_text("All saved")
    page.wait_for_load_state("networkidle")


def list_verdicts(site):
    """Return the filler and verdict of each row of a 2013 key."""
    return sorted((row[3], row[10]) for row in site.read_key())
