"""The measurements. Each part yields its rows, and can be run without the others."""

import statistics
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import click

from benchmarks.commands import run_command
from benchmarks.speed import browser, walking
from benchmarks.speed.client import API, NAME
from benchmarks.speed.crowd import judge_as_page, judge_by_api, keep_judging
from benchmarks.speed.peers import Peers
from benchmarks.speed.site import PATIENCE_SECONDS, Site
from benchmarks.speed.table import Row, describe_laps

Rows = Iterator[tuple[Row, str]]

JUDGMENTS = 600
FEWEST_LAPS = 60
HUMAN_PAUSE_SECONDS = 3


@dataclass
class Bench:
    """`make_pool` writes a pool that many times the size of the site's. `loop_ms` is known once that part has run."""

    site: Site
    peers: Peers | None
    make_pool: Callable[[int], Path]
    loop_ms: float | None = None


def report_import(bench: Bench) -> Rows:
    imported = bench.site.imported
    yield Row.SIZE, f"{bench.site.size:,}"
    yield Row.IMPORT, f"{imported.seconds:.1f} s, {imported.peak_mb:,.0f} MB"
    if bench.peers:
        fastest = min(bench.peers.asreview_import_seconds, bench.peers.potato_import_seconds)
        yield Row.IMPORT_RATIO, f"{fastest / imported.seconds:.1f}"


def time_loop(bench: Bench) -> Rows:
    bench.loop_ms, figure = _judge_while_refitting(bench.site)
    yield Row.LOOP, figure
    if bench.peers:
        yield Row.LOOP_RATIO, f"{bench.peers.asreview_ms / bench.loop_ms:.1f}"


def _judge_while_refitting(site: Site) -> tuple[float, str]:
    _warm_up(site)
    first, deadline = site.find_version(), time.monotonic() + PATIENCE_SECONDS
    with keep_judging(site, 1, judge_by_api) as tally:
        while not tally.errors and (len(tally.laps) < JUDGMENTS or site.find_version() < first + 2):
            if time.monotonic() > deadline:
                raise click.ClickException("No refit ran during the judging, so its timings would flatter.")
            time.sleep(0.5)
    figure = f"{tally.describe()}; {site.find_version() - first} refits"
    return statistics.median(tally.laps), figure


def _warm_up(site: Site) -> None:
    """The workers start after the server answers, and read the pool at their first refit."""
    with site.connect(site.assessors[0]) as client:
        list(islice(judge_by_api(client), 4))
    site.wait_for_jobs()


def time_paint(bench: Bench) -> Rows:
    _warm_up(bench.site)
    with browser.open_judging(bench.site) as page:
        yield Row.WEIGHT, f"{browser.weigh_page(page) / 1000:.0f} kB"
        yield Row.PAINT, describe_laps(browser.time_keys(page, 0))
        yield Row.PAINT_DELAYED, describe_laps(browser.time_keys(page, 150))


def time_crowds(bench: Bench) -> Rows:
    _warm_up(bench.site)
    with keep_judging(bench.site, 8, judge_by_api) as tally:
        time.sleep(6)
    yield Row.CLIENTS, tally.describe()
    with keep_judging(bench.site, 50, judge_as_page, pause=HUMAN_PAUSE_SECONDS) as tally:
        time.sleep(16)
    yield Row.ASSESSORS, tally.describe()


def time_pages(bench: Bench) -> Rows:
    site = bench.site
    site.import_half_the_key()
    with site.connect(site.admin) as admin, site.connect(site.assessors[0]) as assessor:
        walking.find_pages(admin)  # Some pages queue a job, and show only its progress until it ends.
        site.wait_for_jobs()
        pages, lists = walking.find_pages(admin), walking.find_lists(admin)
        verdicts = islice(judge_by_api(assessor), 1, None)
        yield Row.PAGE, walking.find_slowest(admin, pages, verdicts)
        yield Row.API, walking.find_slowest(admin, lists, verdicts)


def time_long_jobs(bench: Bench) -> Rows:
    site = bench.site

    def export() -> None:
        with site.connect(site.admin) as client:
            for file in ("key.tsv", "history.csv"):
                if client.send("GET", f"{API}export/{file}").status != 200:
                    raise click.ClickException(f"{file} was not exported.")

    def rank() -> None:
        model = site.ask("model/")
        site.ask("model/", "PUT", strategy=model["strategy"], aim=model["aim"])
        site.wait_for_jobs("rank")

    doubled = bench.make_pool(2)
    site.import_half_the_key()
    _warm_up(site)
    yield Row.DURING_EXPORT, _judge_during(site, export, least=FEWEST_LAPS)
    yield Row.DURING_RANK, _judge_during(site, rank, least=FEWEST_LAPS)
    yield Row.DURING_IMPORT, _judge_during(site, lambda: run_command("import", NAME, doubled, "--without-key"))


def _judge_during(site: Site, work: Callable[[], object], *, least: int = 0) -> str:
    """Do the work again until it has overlapped `least` verdicts, since a p95 of a handful says little."""
    seconds: list[float] = []
    with keep_judging(site, 4, judge_as_page, pause=0.25) as tally:
        while not seconds or len(tally.laps) + len(tally.errors) < least:
            started = time.perf_counter()
            work()
            seconds.append(time.perf_counter() - started)
    return f"{tally.describe()}; it took {statistics.median(seconds):.1f} s"


def time_starts(bench: Bench) -> Rows:
    site = bench.site
    site.wait_for_jobs()
    yield Row.HELP, f"{statistics.median(run_command('--help').seconds for _ in range(5)):.2f} s"
    started = time.perf_counter()
    site.stop()
    site.start()
    site.ask("next/", "POST")
    yield Row.RESTART, f"{time.perf_counter() - started:.1f} s"


def time_large(large: Site, small: Bench) -> Rows:
    imported = large.imported
    ratio = (imported.seconds / large.size) / (small.site.imported.seconds / small.site.size)
    yield Row.LARGE_SIZE, f"{large.size:,}"
    yield (
        Row.LARGE_IMPORT,
        f"{imported.seconds:,.0f} s, {ratio:.2f} times as long a response; {imported.peak_mb:,.0f} MB",
    )
    ms, figure = _judge_while_refitting(large)
    yield Row.LARGE_LOOP, (f"{ms / small.loop_ms:.2f} times; " if small.loop_ms else "") + figure
    yield Row.LARGE_MEMORY, f"{large.add_peaks():,.0f} MB"
    large.stop()
    large.import_half_the_key()
    exported = run_command("export", NAME, large.scratch / "export")
    yield Row.LARGE_EXPORT, f"{exported.seconds:,.0f} s, {exported.peak_mb:,.0f} MB"


# In the order that they run: later ones leave the pool half judged, and then doubled.
PARTS: dict[str, Callable[[Bench], Rows]] = {
    "import": report_import,
    "loop": time_loop,
    "paint": time_paint,
    "crowds": time_crowds,
    "starts": time_starts,
    "pages": time_pages,
    "during": time_long_jobs,
}
