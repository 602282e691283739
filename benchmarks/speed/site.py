"""A scratch installation with a pool imported and the server running."""

import json
import os
import re
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch
from urllib.parse import urlsplit
from uuid import uuid4

import click
import psycopg

from benchmarks.commands import KBPASSESS, run_command, scratch_home
from benchmarks.speed.client import API, NAME, Client, Person

PATIENCE_SECONDS = 1800


class SetUp(NamedTuple):
    """Empty addresses stand for the defaults."""

    name: str
    port: int
    database: str = ""
    broker: str = ""


class Site:
    def __init__(self, port: int, pool: Path, scratch: Path) -> None:
        self.port, self.pool, self.scratch = port, pool, scratch
        self._failed: set[int] = set()
        run_command("user", "admin")  # The first command makes the tables, which is no part of an import.
        self.imported = run_command("import", NAME, pool, "--without-key")
        self.size = int(re.findall(r"has ([\d,]+) pooled", self.imported.output)[0].replace(",", ""))
        people = subprocess.check_output([sys.executable, "-m", "benchmarks.speed.people"])
        self.admin, *self.assessors = map(Person._make, json.loads(people))

    def start(self) -> None:
        socket.create_server(("127.0.0.1", self.port)).close()  # Fail here rather than measure another server.
        self._server = subprocess.Popen([*KBPASSESS, "serve", f"--port={self.port}"], stdout=subprocess.DEVNULL)
        while self._server.poll() is None:
            with suppress(ConnectionError), self.connect(self.admin) as client:
                client.send("GET", "/healthz")
                return
            time.sleep(0.02)
        raise click.ClickException("The server did not start.")

    def stop(self) -> None:
        self._server.terminate()
        self._server.wait()

    def connect(self, person: Person) -> closing[Client]:
        return closing(Client(self.port, person))

    def ask(self, path: str, method: str = "GET", **body: object) -> Any:
        """Call the evaluation's API as its admin."""
        with self.connect(self.admin) as client:
            return client.call(method, API + path, **body)

    def find_version(self) -> int:
        """Return the number of the latest order. Each refit adds one."""
        return int(self.ask("model/rankings/")["results"][0]["version"])

    def wait_for_jobs(self, kind: str = "") -> None:
        path, deadline = "jobs/?unfinished=true" + (kind and f"&kind={kind}"), time.monotonic() + PATIENCE_SECONDS
        while self.ask(path)["count"]:
            if time.monotonic() > deadline:
                raise click.ClickException("The jobs do not finish.")
            time.sleep(0.3)
        for job in self.ask("jobs/")["results"]:
            if job["state"] == "failed" and job["id"] not in self._failed:
                self._failed.add(job["id"])  # It fails this part, and not all that follow.
                raise click.ClickException(f"A job failed: {job['error']}")

    def import_half_the_key(self) -> None:
        half = self.scratch / "key.tsv"
        with (self.pool / "key.tsv").open("rb") as key, half.open("wb") as copy:
            # In blocks, because `multiply` writes the copies of a row side by side.
            copy.writelines(line for number, line in enumerate(key) if number // 100 % 2)
        run_command("import", NAME, half)

    def add_peaks(self) -> float:
        """Return the peak memory of the server plus that of each process under it, in MB."""
        return _add_peaks(self._server.pid)


@contextmanager
def open_site(set_up: SetUp, pool: Path) -> Iterator[Site]:
    with ExitStack() as stack:
        database = set_up.database and stack.enter_context(_make_database(set_up.database))
        stack.enter_context(patch.dict(os.environ, DATABASE_URL=database, CELERY_BROKER_URL=set_up.broker))
        site = Site(set_up.port, pool, stack.enter_context(scratch_home()))
        site.start()
        stack.callback(site.stop)
        yield site


@contextmanager
def _make_database(url: str) -> Iterator[str]:
    name, parts = f"kbpassess_speed_{uuid4().hex}", urlsplit(url)
    with psycopg.connect(url, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        try:
            yield f"{parts.scheme}://{parts.netloc}/{name}?{parts.query}"
        finally:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")


def _add_peaks(pid: int) -> float:
    process = Path(f"/proc/{pid}")
    children = [int(child) for file in process.glob("task/*/children") for child in file.read_text().split()]
    own = re.findall(r"VmHWM:\s+(\d+)", (process / "status").read_text())
    return sum(map(int, own)) / 1024 + sum(map(_add_peaks, children))
