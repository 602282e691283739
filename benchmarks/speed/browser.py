"""The judging page in Chromium."""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle, islice

import click
from playwright.sync_api import Page, sync_playwright

from benchmarks.speed.client import PAGES
from benchmarks.speed.site import Site

KEYS = 50
KEY_SECONDS = 0.2

# A timer set in an animation frame runs once that frame has been painted.
_WATCH = """
window.laps = [];
const findItem = () => document.querySelector("#stage [data-item]")?.dataset.item;
addEventListener("keydown", (event) => {
  const before = findItem();
  const look = () => {
    if (findItem() && findItem() !== before) setTimeout(() => laps.push(performance.now() - event.timeStamp));
    else requestAnimationFrame(look);
  };
  requestAnimationFrame(look);
}, true);
"""
_WEIGH = """() => performance.getEntriesByType("resource")
  .filter(({ name }) => /\\.(js|css)$/.test(new URL(name).pathname))
  .reduce((sum, { decodedBodySize }) => sum + decodedBodySize, 0)"""


@contextmanager
def open_judging(site: Site) -> Iterator[Page]:
    address = f"http://127.0.0.1:{site.port}"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=os.environ.get("CHROMIUM") or shutil.which("chromium"))
        # The page's policy would refuse the functions that wait for it.
        context = browser.new_context(viewport={"width": 1440, "height": 900}, bypass_csp=True)
        context.add_cookies([{"name": "kbpassess_session", "value": site.assessors[-1].session, "url": address}])
        context.add_init_script(_WATCH)
        page = context.new_page()
        page.goto(f"{address}{PAGES}judge/")
        page.wait_for_selector("#stage [data-item]")
        yield page


def weigh_page(page: Page) -> int:
    """Return the bytes of script and style that the page loaded, uncompressed."""
    return int(page.evaluate(_WEIGH))


def time_keys(page: Page, delay_ms: int) -> list[float]:
    """Press a key at a steady beat, or as soon as the next item is there if it comes later."""
    conditions = {"offline": False, "latency": delay_ms, "downloadThroughput": -1, "uploadThroughput": -1}
    network = page.context.new_cdp_session(page)
    network.send("Network.enable")
    network.send("Network.emulateNetworkConditions", conditions)
    page.evaluate("laps = []")
    before = _count_judged(page)
    for number, key in enumerate(islice(cycle("cwxw"), KEYS)):
        due = time.monotonic() + KEY_SECONDS
        page.keyboard.press(key)
        page.wait_for_function("(number) => laps.length > number", arg=number)
        time.sleep(max(0, due - time.monotonic()))
    page.get_by_text("All saved").wait_for()
    network.detach()
    if _count_judged(page) - before != KEYS:
        raise click.ClickException("Some key presses gave no verdict.")
    return list(page.evaluate("laps"))


def _count_judged(page: Page) -> int:
    return int(page.get_attribute("#judged", "data-count") or 0)
