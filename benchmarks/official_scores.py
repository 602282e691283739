"""Compare the `score` command with the official scorers, strict and with --anydoc.

Usage: python benchmarks/official_scores.py PATH

PATH is an evaluation folder with an `expected-scores.tsv`, or a folder of such folders. That file has a header, and
the columns run, precision, recall, f1, anydoc_precision, anydoc_recall and anydoc_f1.
"""

import csv
import subprocess
import sys
import time
from pathlib import Path

import click

MEASURES = ("precision", "recall", "f1")
MODES = {"strict": ("", []), "anydoc": ("anydoc_", ["--anydoc"])}
TOLERANCE = 0.00005  # Equal to four decimals.


@click.command(help=__doc__)
@click.argument("path", type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path))
def main(path: Path) -> None:
    tables = sorted(path.rglob("expected-scores.tsv"))
    if not tables:
        raise click.ClickException(f"There is no expected-scores.tsv under {path}.")
    click.echo("pool\tmode\truns\tequal\tlargest_difference\tseconds")
    results = [compare(table, mode) for table in tables for mode in MODES]
    if not all(results):
        raise click.ClickException("Some scores differ from the official ones.")


def compare(table: Path, mode: str) -> bool:
    prefix, flags = MODES[mode]
    command = [sys.executable, "-m", "kbpassess", "score", str(table.parent), *flags]
    started = time.perf_counter()
    result = subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True, text=True, check=False)
    seconds = time.perf_counter() - started
    if result.returncode:
        raise click.ClickException(result.stderr)

    expected, actual = read_scores(table.read_text(encoding="utf-8"), prefix), read_scores(result.stdout, "")
    if expected.keys() != actual.keys():
        raise click.ClickException(f"{table}: the runs differ: {sorted(expected.keys() ^ actual.keys())}")
    gaps = [max(abs(a - b) for a, b in zip(expected[run], actual[run], strict=True)) for run in expected]
    equal = sum(gap < TOLERANCE for gap in gaps)
    click.echo(f"{table.parent.name}\t{mode}\t{len(gaps)}\t{equal}\t{max(gaps):.1e}\t{seconds:.2f}")
    return equal == len(gaps)


def read_scores(text: str, prefix: str) -> dict[str, list[float]]:
    rows = csv.DictReader(text.splitlines(), delimiter="\t")
    # The official scorers print NaN for 0/0, where ours prints 0.
    return {row["run"]: [float(row[prefix + name].replace("NaN", "0")) for name in MEASURES] for row in rows}


if __name__ == "__main__":
    main()
