"""Time indexing, linking and search. PATH holds kb/ and dev/. Each command runs cold, in a process of its own."""

import os
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path

import click

from benchmarks.commands import pools_argument, run_command, scratch_home
from kbpassess.formats.bases import find_base
from kbpassess.formats.indexing import ensure_index
from kbpassess.formats.links.linking_set import read_linking
from kbpassess.home import open_home
from linking.base.index import KnowledgeBase
from linking.records import Mention

_INDEX = "import sys, pathlib, benchmarks.linking_speed as speed; speed.index_base(pathlib.Path(sys.argv[1]))"
_NAMES_TYPED, _HITS = 150, 10


@click.command(help=__doc__)
@pools_argument
def main(path: Path) -> None:
    with scratch_home() as scratch:
        print_speed(path, scratch)


def print_speed(path: Path, scratch: Path) -> None:
    """The home folder must be empty, and is left holding the index."""
    figures = _time_indexing(path)
    base, mentions = KnowledgeBase(index_base(path)), read_linking(path / "dev").mentions
    linked = run_command("link", path / "dev", "--kb", path / "kb", "--out", scratch / "links.tab")
    laps = _time_search(base, mentions)
    figures |= {
        "entries": base.size,
        "linking, queries a second (target 200)": len(mentions) / linked.seconds,
        "search, median ms": statistics.median(laps),
        "search, p95 ms (target 30)": statistics.quantiles(laps, n=20)[-1],
    }
    click.echo("figure\tvalue")
    for name, value in figures.items():
        click.echo(f"{name}\t{round(value, 1)}")


def index_base(path: Path) -> Path:
    files = find_base(path / "kb")
    if files is None:
        raise click.ClickException(f"{path / 'kb'} holds no knowledge base.")
    return ensure_index(files, open_home(), lambda share, step: None)


def _time_indexing(path: Path) -> dict[str, float]:
    started = time.perf_counter()
    with subprocess.Popen([sys.executable, "-c", _INDEX, path], cwd=Path(__file__).parents[1]) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise click.ClickException("Indexing failed.")
    return {
        "indexing, s (target 90)": time.perf_counter() - started,
        "indexing, CPU s": usage.ru_utime + usage.ru_stime,
        "indexing, peak MB (target 2000)": usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024),
    }


def _time_search(base: KnowledgeBase, mentions: Sequence[Mention]) -> list[float]:
    """Type some of the queries' names a letter at a time."""
    names, laps = sorted({mention.name for mention in mentions}), []
    for name in random.Random(0).sample(names, min(_NAMES_TYPED, len(names))):
        for size in range(1, len(name) + 1):
            started = time.perf_counter()
            base.search(name[:size], _HITS)
            laps.append(1000 * (time.perf_counter() - started))
    return laps


if __name__ == "__main__":
    main()
