"""Compare the `score` command with the official scorers, on a pool's own key and on that key imported and exported.

PATH is an evaluation folder with an `expected-scores.tsv`, or a folder of such folders. That file has a header, and
the columns run, precision, recall, f1, anydoc_precision, anydoc_recall and anydoc_f1.
"""

import csv
from pathlib import Path

import click

from benchmarks.commands import pools_argument, run_command, scratch_home

MEASURES = ("precision", "recall", "f1")
MODES = {"strict": ("", []), "anydoc": ("anydoc_", ["--anydoc"])}
TOLERANCE = 0.00005  # Equal to four decimals.


@click.command(help=__doc__)
@pools_argument
def main(path: Path) -> None:
    tables = sorted(path.rglob("expected-scores.tsv"))
    if not tables:
        raise click.ClickException(f"There is no expected-scores.tsv under {path}.")
    click.echo("pool\tkey\tmode\truns\tequal\tlargest_difference\tseconds")
    results = []
    for table in tables:
        with scratch_home() as exported:
            run_command("import", "pool", table.parent)
            run_command("export", "pool", exported / "out")
            results += [compare(table, mode, key) for key in (None, exported / "out") for mode in MODES]
    if not all(results):
        raise click.ClickException("Some scores differ from the official ones.")


def compare(table: Path, mode: str, key: Path | None) -> bool:
    prefix, flags = MODES[mode]
    output, seconds, *_ = run_command("score", table.parent, *flags, *(["--key", key] if key else []))
    expected, actual = read_scores(table.read_text(encoding="utf-8"), prefix), read_scores(output, "")
    if expected.keys() != actual.keys():
        raise click.ClickException(f"{table}: the runs differ: {sorted(expected.keys() ^ actual.keys())}")
    gaps = [max(abs(a - b) for a, b in zip(expected[run], actual[run], strict=True)) for run in expected]
    equal = sum(gap < TOLERANCE for gap in gaps)
    source = "exported" if key else "original"
    click.echo(f"{table.parent.name}\t{source}\t{mode}\t{len(gaps)}\t{equal}\t{max(gaps):.1e}\t{seconds:.2f}")
    return equal == len(gaps)


def read_scores(text: str, prefix: str) -> dict[str, list[float]]:
    rows = csv.DictReader(text.splitlines(), delimiter="\t")
    # The official scorers print NaN for 0/0, where ours prints 0.
    return {row["run"]: [float(row[prefix + name].replace("NaN", "0")) for name in MEASURES] for row in rows}


if __name__ == "__main__":
    main()
