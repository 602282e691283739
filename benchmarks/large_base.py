"""Pad PATH/kb with generated entries, then index both bases and link PATH/dev against each.

Every step runs in a new process, and has no other. The full size needs 15 GB in the temporary folder.
"""

import resource
import shutil
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import fmean
from typing import TypeVar

import click
import orjson

from benchmarks.commands import pools_argument, scratch_home
from benchmarks.linking_speed import index_base
from benchmarks.padding import Padding
from kbpassess.formats.bases import find_base
from kbpassess.formats.links.linking_set import read_linking
from kbpassess.formats.problems import Report
from linking.base.index import KnowledgeBase
from linking.chunks import link_in_chunks
from linking.methods.catalogue import DEFAULT
from linking.records import NIL, is_nil

Figures = dict[str, float]
Result = TypeVar("Result")


@click.command(help=__doc__)
@pools_argument
@click.option("--size", type=click.IntRange(1), default=8_000_000, show_default=True, help="Entries in the large base.")
def main(path: Path, size: int) -> None:
    with scratch_home() as scratch:
        _run_apart(_pad, path / "kb", scratch / "kb", size)
        folders, columns = zip(*(_run_apart(_index, base) for base in (path, scratch)), strict=True)
        # One straight after the other, so that both meet the same load on the machine.
        for folder, column in zip(folders, columns, strict=True):
            column |= _run_apart(_link, folder, path / "dev")
    small, large = columns
    click.echo("figure\tsmall\tlarge\tratio")
    for name in small:
        click.echo(f"{name}\t{round(small[name], 3)}\t{round(large[name], 3)}\t{large[name] / small[name]:.2f}")


def _run_apart(step: Callable[..., Result], *arguments: object) -> Result:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        result = pool.submit(step, *arguments).result()
    click.echo(f"{time.strftime('%X')} {step.__name__.lstrip('_')}: {result}", err=True)
    return result


def _pad(real: Path, padded: Path, size: int) -> int:
    files = find_base(real)
    if files is None:
        raise click.ClickException(f"{real} holds no knowledge base.")
    padding = Padding(files.read(Report()))
    padded.mkdir()
    for file in real.iterdir():
        shutil.copyfile(file, padded / file.name)
    with padded.joinpath("generated.jsonl").open("wb") as out:
        entries = padding.generate(size - padding.real_size)
        out.writelines(orjson.dumps(entry, option=orjson.OPT_APPEND_NEWLINE) for entry in entries)
    return size


def _index(path: Path) -> tuple[Path, Figures]:
    clock, processor = time.perf_counter(), time.process_time()
    folder = index_base(path)
    return folder, {
        "indexing, s": time.perf_counter() - clock,
        "indexing, CPU s": time.process_time() - processor,
        "indexing, peak MB (target 4000)": _measure_peak(),
        "index, MB": sum(file.stat().st_size for file in folder.rglob("*")) / 1e6,
        "entries": KnowledgeBase(folder).size,
    }


def _link(folder: Path, queries: Path) -> Figures:
    dev = read_linking(queries, needs_gold=True)
    clock, processor = time.perf_counter(), time.process_time()
    chunks = link_in_chunks(KnowledgeBase(folder), dev.mentions, dev.documents, method=DEFAULT)
    links = {mention: proposal.link for chunk in chunks for mention, proposal in chunk.items()}
    figures = {
        "queries a second (target ratio 0.5)": len(links) / (time.perf_counter() - clock),
        "queries a CPU second": len(links) / (time.process_time() - processor),
        "linking, peak MB": _measure_peak(),
    }
    answers = {mention: NIL if is_nil(gold.link) else gold.link for mention, gold in dev.gold.items()}
    for name, nils in {"accuracy": (False, True), "on entries": (False,), "on NIL": (True,)}.items():
        figures[name] = fmean(links[key] == answer for key, answer in answers.items() if is_nil(answer) in nils)
    return figures


def _measure_peak() -> float:
    """In megabytes, with the pages of the index that were mapped."""
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


if __name__ == "__main__":
    main()
