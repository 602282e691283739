"""Simulated assessors, each on a thread and a connection of their own."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.client import HTTPException
from itertools import cycle
from random import Random
from threading import Event
from uuid import uuid4

import click

from benchmarks.speed.client import API, PAGES, Client, Person
from benchmarks.speed.site import Site
from benchmarks.speed.table import describe_laps

VERDICTS = ("correct", "wrong", "wrong")

Loop = Callable[[Client], Iterator[list[int]]]
"""The first step fetches work, and each later one gives a verdict and fetches more. It yields the new items."""


def judge_by_api(client: Client) -> Iterator[list[int]]:
    for verdict in cycle(VERDICTS):
        item = client.call("POST", f"{API}next/")
        if item is None:
            raise click.ClickException("The pool ran out. Give it more --copies.")
        yield [item["id"]]
        client.call("POST", f"{API}judgments/", item=item["id"], verdict=verdict, request_id=str(uuid4()))


def judge_as_page(client: Client) -> Iterator[list[int]]:
    """Make the judging page's one call, which also renders the new cards."""
    hand: list[int] = []
    actions: list[dict[str, object]] = []
    for verdict in cycle(VERDICTS):
        reply = client.call("POST", f"{PAGES}sync/", user=client.person.id, actions=actions, cards=hand)
        if reply["refusals"] or not reply["held"]:
            raise HTTPException(f"The page was refused or dealt nothing: {reply['refusals']}")
        yield [card["id"] for card in reply["cards"]]
        item, *hand = reply["held"]
        actions = [{"type": "judge", "item": item, "verdict": verdict, "request_id": str(uuid4())}]


@dataclass
class Tally:
    laps: list[float] = field(default_factory=list)
    served: list[int] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    def describe(self) -> str:
        for error, times in Counter(self.errors).items():
            click.echo(f"{times} times: {error}", err=True)
        repeats = len(self.served) - len(set(self.served))
        return f"{describe_laps(self.laps)}; {len(self.errors)} errors and {repeats} repeats in {len(self.laps):,}"


@contextmanager
def keep_judging(site: Site, people: int, loop: Loop, *, pause: float = 0) -> Iterator[Tally]:
    """Have people judge until the block ends, each resting `pause` seconds on average before a verdict."""
    tally, stopping = Tally(), Event()

    def judge(client: Client, dice: Random) -> None:
        steps = loop(client)
        tally.served.extend(next(steps))
        while not stopping.wait(pause * dice.uniform(0.5, 1.5)):
            started = time.perf_counter()
            served = next(steps)
            tally.laps.append(1000 * (time.perf_counter() - started))
            tally.served.extend(served)

    def attend(person: Person) -> None:
        dice = Random(person.id)
        while not stopping.wait(pause * dice.random()):
            try:
                with site.connect(person) as client:
                    judge(client, dice)
            except (OSError, HTTPException) as error:
                tally.errors.append(str(error))

    with ThreadPoolExecutor(people) as threads:
        attending = threads.map(attend, site.assessors[:people])
        try:
            yield tally
        finally:
            stopping.set()
        list(attending)
