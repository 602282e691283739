"""Finds the pages by following links, and the API's lists in its schema, and times them."""

import html
import re
import statistics
import time
from collections.abc import Iterator
from urllib.parse import parse_qs, urldefrag, urljoin, urlsplit

import click

from benchmarks.speed.client import API, NAME, PAGES, Client

ROUNDS = 3


def find_pages(client: Client) -> list[str]:
    """Return one address of each shape. Those that differ only in ids or in the values of filters count once."""
    found, waiting, shapes = [], ["/", PAGES], set()
    for path in waiting:
        address = urlsplit(path)
        shape = re.sub(r"\d+", "0", address.path), *sorted(parse_qs(address.query))
        if shape in shapes or not address.path.endswith("/"):  # The others are downloads.
            continue
        shapes.add(shape)
        reply = client.send("GET", path)
        if reply.status >= 400:
            raise click.ClickException(f"{path} answered {reply.status}.")
        found.append(path)
        links = re.findall(r'(?:href|hx-get|data-document)="([^"]+)"', reply.body.decode())
        targets = (urldefrag(urljoin(path, html.unescape(link))).url for link in links)
        waiting.extend(target for target in targets if target.startswith(PAGES))
    return found


def find_lists(client: Client) -> list[str]:
    """Return every address that answers GET with no argument. The others are for linking, or want a filter."""
    calls = client.call("GET", "/api/v1/schema/")["paths"]
    paths = [path.replace("{name}", NAME) for path, methods in calls.items() if "get" in methods]
    plain = [path for path in paths if "{" not in path and path.startswith(API)]
    return [path for path in plain if client.send("GET", path).status not in (400, 404)]


def find_slowest(client: Client, paths: list[str], verdicts: Iterator[object]) -> str:
    """Give a verdict before each round, so that nothing is served from a cache that judging would have emptied."""
    laps: dict[str, list[float]] = {path: [] for path in paths}
    for _ in range(ROUNDS):
        next(verdicts)
        for path in paths:
            started = time.perf_counter()
            if (status := client.send("GET", path).status) >= 400:
                raise click.ClickException(f"{path} answered {status}.")
            laps[path].append(1000 * (time.perf_counter() - started))
    ranked = sorted(((statistics.median(times), path) for path, times in laps.items()), reverse=True)
    for ms, path in ranked[:8]:
        click.echo(f"    {ms:,.0f} ms {path}", err=True)
    ms, path = ranked[0]
    return f"{ms:,.0f} ms (`{path.removeprefix(API).removeprefix(PAGES) or 'overview'}`), of {len(paths)}"
