"""Time the commands, the judging loop and the pages on the pool at PATH, and on several copies of it joined.

The last column, large over small, shows what grows with the pool. DATABASE_URL and CELERY_BROKER_URL apply as
usual; give them an empty database.
"""

import http.client
import json
import re
import shutil
import socket
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import cycle, islice
from pathlib import Path
from typing import Any
from urllib.parse import urlencode, urlsplit
from uuid import uuid4

import click

from benchmarks.commands import KBPASSESS, pools_argument, run_command, scratch_home
from kbpassess.cli.database import open_database

JUDGMENTS = 600
PAGES = ("", "pool/", "kits/", "history/", "scores/", "export/", "model/")


class Client:
    """One kept-alive connection to the server on loopback, with its cookies."""

    def __init__(self, port: int) -> None:
        self._connection = http.client.HTTPConnection("127.0.0.1", port, timeout=120)
        self._cookies: dict[str, str] = {}

    def send(self, method: str, path: str, body: str | None = None, **headers: str) -> str:
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        headers["Cookie"] = "; ".join(f"{name}={value}" for name, value in self._cookies.items())
        self._connection.request(method, path, body, headers | {"X-CSRFToken": self._cookies.get("kbpassess_csrf", "")})
        reply = self._connection.getresponse()
        text = reply.read().decode()
        self._cookies |= dict(c.split(";")[0].split("=") for c in reply.headers.get_all("Set-Cookie", []))
        if reply.status >= 400:
            raise click.ClickException(f"{path} answered {reply.status}.")
        return reply.headers.get("Location", text)

    def call(self, path: str, token: str, **body: object) -> Any:
        headers = {"Authorization": f"Token {token}", "Content_Type": "application/json"}
        return json.loads(self.send("POST", path, json.dumps(body), **headers))

    def log_in(self, link: str) -> None:
        form = self.send("GET", urlsplit(link).path)
        self.send("GET", form)
        body = urlencode(dict.fromkeys(["new_password1", "new_password2"], uuid4().hex))
        self.send("POST", form, body, Content_Type="application/x-www-form-urlencoded")


@click.command(help=__doc__)
@pools_argument
@click.option("--copies", type=click.IntRange(1, 100), default=4, show_default=True)
def main(path: Path, copies: int) -> None:
    with scratch_home() as scratch:
        small = measure("small", path, scratch)
        large = measure("large", multiply(path, scratch / "large", copies), scratch)
    click.echo("measure\tsmall\tlarge\tlarge/small")
    for name, value in small.items():
        click.echo(f"{name}\t{value:,.1f}\t{large[name]:,.1f}\t{large[name] / value:.2f}")


def multiply(source: Path, target: Path, copies: int) -> Path:
    """Write a pool with each query repeated under new ids."""
    (target / "runs").mkdir(parents=True)
    shutil.copyfile(source / "docs.sgm", target / "docs.sgm")
    queries = "".join(re.findall(r"<query .*?</query>", (source / "queries.xml").read_text("utf-8"), re.DOTALL))
    repeated = "".join(queries.replace('<query id="', f'<query id="C{copy}') for copy in range(copies))
    (target / "queries.xml").write_text(f"<kbpslotfill>{repeated}</kbpslotfill>", "utf-8")
    for file in [source / "slots.txt", *(source / "runs").iterdir()]:
        lines = file.read_bytes().splitlines(keepends=True)
        (target / file.relative_to(source)).write_bytes(
            b"".join(b"C%d%s" % (c, x) for c in range(copies) for x in lines)
        )
    rows = [row.split(b"\t", 1) for row in (source / "key.tsv").read_bytes().splitlines(keepends=True)]
    (target / "key.tsv").write_bytes(b"".join(b"%s\tC%d%s" % (n, c, rest) for n, rest in rows for c in range(copies)))
    return target


def measure(name: str, folder: Path, scratch: Path) -> dict[str, float]:
    imported = run_command("import", name, folder, "--without-key")
    size = re.findall(r"has ([\d,]+) pooled", imported.output)[0]
    figures = {"responses": float(size.replace(",", "")), "import and rank, s": imported.seconds}
    token = run_command("user", name, "--evaluation", name, "--role", "admin", "--token").output.strip()
    with serve() as client:
        laps, api = [], f"/api/v1/evaluations/{name}"
        item = client.call(f"{api}/next/", token)
        for verdict in islice(cycle(["correct", "wrong", "wrong"]), JUDGMENTS):
            started = time.perf_counter()
            client.call(f"{api}/judgments/", token, item=item["id"], verdict=verdict, request_id=str(uuid4()))
            item = client.call(f"{api}/next/", token)
            laps.append(1000 * (time.perf_counter() - started))
        figures["judge + next while refitting, median ms"] = statistics.median(laps)
        figures["judge + next while refitting, p95 ms"] = statistics.quantiles(laps, n=20)[-1]
        client.log_in(run_command("user", name).output.strip())
        if "with 0 verdicts" in client.send("GET", f"/e/{name}/pool/"):
            raise click.ClickException("No refit ran during the judging, so its timings would flatter.")
        while 'hx-trigger="every' in client.send("GET", f"/e/{name}/scores/"):
            time.sleep(1)  # A job works the scores out. Until it ends, the page shows only its progress.
        for page in PAGES:
            figures[f"page /{page}, median ms"] = statistics.median(
                time_page(client, f"/e/{name}/{page}") for _ in range(5)
            )
    figures["export, s"] = run_command("export", name, scratch / f"{name}-key").seconds
    return figures | time_refits(name, folder)


def time_refits(name: str, folder: Path) -> dict[str, float]:
    """Time a worker's refit, from reading the verdicts to storing the order: as judged so far, then with the key."""
    open_database()
    from kbpassess.evaluations.models import Evaluation
    from kbpassess.ranking.ranking import rank

    def time_refit() -> float:
        started = time.perf_counter()
        rank(Evaluation.objects.get(name=name), lambda share, step: None, whole=False)
        return time.perf_counter() - started

    figures = {"build the strategy and refit, s": time_refit()}
    figures["refit and re-rank, median ms"] = 1000 * statistics.median(time_refit() for _ in range(5))
    lines = (folder / "key.tsv").read_bytes().splitlines(keepends=True)
    with tempfile.TemporaryDirectory() as scratch:
        key = Path(scratch, "key.tsv")
        key.write_bytes(b"".join(lines[: len(lines) * 9 // 10]))
        run_command("import", name, key)
    time_refit()  # An import may call for a new build.
    figures["the same with 90% judged, median ms"] = 1000 * statistics.median(time_refit() for _ in range(5))
    return figures


def time_page(client: Client, path: str) -> float:
    started = time.perf_counter()
    client.send("GET", path)
    return 1000 * (time.perf_counter() - started)


@contextmanager
def serve() -> Iterator[Client]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with subprocess.Popen([*KBPASSESS, "serve", f"--port={port}"], stdout=subprocess.DEVNULL) as server:
        try:
            for _ in range(300):
                with suppress(OSError):
                    Client(port).send("GET", "/healthz")
                    break
                time.sleep(0.1)
            time.sleep(3)  # The workers start after the server answers.
            yield Client(port)
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
