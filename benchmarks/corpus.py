"""Time and peak memory of importing a generated corpus, of which one run cites a thousand documents."""

import gzip
import json
import os
import random
import subprocess
import sys
import tarfile
import time
import zipfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import click

from benchmarks.commands import KBPASSESS, scratch_home

Documents = Iterator[tuple[str, str]]

CITED = 1000
_SYLLABLES = ("ka", "lo", "mi", "ren", "tor", "vel", "su", "an", "dre", "pol")


def generate(count: int) -> Documents:
    """Yield documents of about 300 characters."""
    chance = random.Random(0)
    words = ["".join(chance.choices(_SYLLABLES, k=3)) for _ in range(5000)]
    for number in range(count):
        docid = f"D{number:07}"
        yield docid, f'<DOC id="{docid}">\nBo Tarn is 40. {" ".join(chance.choices(words, k=30))}\n</DOC>'


def write_markup(folder: Path, documents: Documents) -> None:
    with (folder / "docs.sgm").open("w") as file:
        file.writelines(f"{text}\n" for _, text in documents)


def write_json(folder: Path, documents: Documents) -> None:
    with gzip.open(folder / "docs.jsonl.gz", "wt", compresslevel=1) as file:
        file.writelines(json.dumps({"id": docid, "text": text}) + "\n" for docid, text in documents)


def write_folder(folder: Path, documents: Documents) -> None:
    (folder / "docs").mkdir()
    for docid, text in documents:
        (folder / "docs" / f"{docid}.sgm").write_text(text)


def write_tgz(folder: Path, documents: Documents) -> None:
    with gzip.open(folder / "corpus.tgz", "wb", compresslevel=1) as file:
        for docid, text in documents:  # TarFile would keep a record of each.
            info = tarfile.TarInfo(f"docs/{docid}.sgm")
            info.size = len(text)
            file.write(info.tobuf() + text.encode() + bytes(-info.size % tarfile.BLOCKSIZE))
        file.write(bytes(tarfile.RECORDSIZE))


def write_zip(folder: Path, documents: Documents) -> None:
    with zipfile.ZipFile(folder / "corpus.zip", "w") as archive:
        for docid, text in documents:
            archive.writestr(f"docs/{docid}.sgm", text)


FORMS: dict[str, Callable[[Path, Documents], None]] = {
    "sgm": write_markup,
    "jsonl.gz": write_json,
    "folder": write_folder,
    "tgz": write_tgz,
    "zip": write_zip,
}


def write_evaluation(folder: Path, form: str, count: int) -> None:
    folder.mkdir()
    FORMS[form](folder, generate(count))
    query = '<query id="Q1"><name>Bo Tarn</name><enttype>PER</enttype></query>'
    (folder / "queries.xml").write_text(f"<kbpslotfill>{query}</kbpslotfill>")
    cited = (f"D{number * count // CITED:07}" for number in range(CITED))
    lines = (f"Q1\tper:title\twren1\t{docid}:20-33\t40\t{docid}:31-32\t1\n" for docid in cited)
    (folder / "wren1.tsv").write_text("".join(lines))


@click.command(help=__doc__)
@click.argument("forms", nargs=-1, type=click.Choice(list(FORMS)))
@click.option("--documents", default=2_000_000, type=click.IntRange(min=CITED))
def main(forms: tuple[str, ...], documents: int) -> None:
    click.echo("form\tseconds\tprocessor seconds\tpeak MB\thome MB")
    for form in forms or FORMS:
        with scratch_home() as scratch:
            # In a process of its own, because a child's peak memory starts from its parent's.
            with ProcessPoolExecutor(1) as writer:
                writer.submit(write_evaluation, scratch / "files", form, documents).result()
            started = time.perf_counter()
            command = subprocess.Popen([*KBPASSESS, "import", "corpus", scratch / "files"], stdout=sys.stderr)
            _, status, usage = os.wait4(command.pid, 0)
            if status:
                raise click.ClickException("The import failed.")
            home = sum(file.stat().st_size for file in (scratch / "home").rglob("*"))
            seconds = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
            figures = *seconds, usage.ru_maxrss / 2**10, home / 2**20
            click.echo("\t".join([form, *(f"{figure:.0f}" for figure in figures)]))


if __name__ == "__main__":
    main()
