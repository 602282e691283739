"""Measure speed on copies of the pool at PATH, joined into one, and print the table of docs/benchmarks.md.

Each figure also goes to standard error as it comes. A part that fails is reported there, and the others go on.
"""

import tempfile
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import click

from benchmarks.commands import pools_argument
from benchmarks.speed.parts import PARTS, Bench, time_large
from benchmarks.speed.peers import time_peers
from benchmarks.speed.pools import multiply
from benchmarks.speed.site import SetUp, open_site
from benchmarks.speed.table import Table

LARGE_FACTOR = 20
PEER_ITEMS = 50_000

_FOLDER = click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path)


class Failures(list[str]):
    @contextmanager
    def note(self, name: str) -> Iterator[None]:
        try:
            yield
        except Exception:  # One failure must not cost the figures of a long run.
            traceback.print_exc()
            self.append(name)


@click.command(help=__doc__)
@pools_argument
@click.option("--copies", type=click.IntRange(1, 100), default=3, show_default=True)
@click.option("--part", "parts", type=click.Choice(list(PARTS)), multiple=True, help="May be repeated. Default: all.")
@click.option("--default/--no-default", default=True, help="Whether to measure the default set-up.")
@click.option("--production", nargs=2, metavar="POSTGRES_URL REDIS_URL", help="Also on these, in a scratch database.")
@click.option("--peers", nargs=2, type=_FOLDER, metavar="SCRIPTS ENVIRONMENTS", help="Run ASReview and Potato too.")
@click.option("--million", is_flag=True, help=f"Also on a pool {LARGE_FACTOR} times as large.")
@click.option("--port", type=click.IntRange(1024, 65534), default=8220, show_default=True)
def main(
    path: Path,
    copies: int,
    parts: tuple[str, ...],
    default: bool,
    production: tuple[str, str] | None,
    peers: tuple[Path, Path] | None,
    million: bool,
    port: int,
) -> None:
    set_ups = [SetUp("Default", port)] if default else []
    set_ups += [SetUp("PostgreSQL and Redis", port, *production)] if production else []
    table, failures, rivals = Table(), Failures(), None
    scratch = Path(click.get_current_context().with_resource(tempfile.TemporaryDirectory(prefix="kbpassess-pools-")))

    @cache
    def make_pool(factor: int) -> Path:
        return multiply(path, scratch / str(factor), factor * copies)

    def measure(set_up: SetUp) -> None:
        with open_site(set_up, make_pool(1)) as site:
            bench = Bench(site, rivals, make_pool)
            for name in (name for name in PARTS if name in (parts or PARTS)):
                with failures.note(f"{name} ({set_up.name})"):
                    for row in PARTS[name](bench):
                        table.add(set_up.name, *row)
        if million:
            with open_site(set_up, make_pool(LARGE_FACTOR)) as large:
                for row in time_large(large, bench):
                    table.add(set_up.name, *row)

    try:
        if peers:
            with failures.note("peers"):
                rivals = time_peers(*peers, PEER_ITEMS, port)
                click.echo(rivals.description, err=True)
        for set_up in set_ups:
            with failures.note(set_up.name):
                measure(set_up)
    finally:
        click.echo(table.write() + (f"\n\n{rivals.description}" if rivals else ""))
    if failures:
        raise click.ClickException(f"These failed: {', '.join(failures)}.")


if __name__ == "__main__":
    main()
