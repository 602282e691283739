"""Count linking/data/cues.json.gz from the knowledge base at PATH. It reads no labelled mention."""

import gzip
import json
from collections import Counter, defaultdict
from pathlib import Path

import click
import numpy as np

import linking
from benchmarks.commands import pools_argument
from kbpassess.formats.bases import find_base
from kbpassess.formats.problems import Report
from linking.base.lead import infer_kind
from linking.cues import FAMILIES, FAMILY_OF_KIND, SCALE, list_cues, list_spellings
from linking.names import make_key
from linking.records import Entry
from linking.spotting import TOKEN, spot_names

FEWEST_CONTEXTS, FEWEST_SPELLINGS = 40, 12
MOST_OF_A_NAME = 50
"""Else the few most famous names would speak for their whole family."""


@click.command(help=__doc__)
@pools_argument
def main(path: Path) -> None:
    if (base := find_base(path)) is None:
        raise click.ClickException(f"There is no knowledge base at {path}.")
    entries = list(base.read(Report(), lambda share, step: None))
    families = [FAMILY_OF_KIND[infer_kind(entry.text)] for entry in entries]
    spellings = Counter(
        (cue, family) for e, family in zip(entries, families, strict=True) for cue in list_spellings(e.name)
    )
    table = tabulate(spellings, FEWEST_SPELLINGS) | tabulate(count_contexts(entries, families), FEWEST_CONTEXTS)
    target = Path(linking.__file__).parent / "data" / "cues.json.gz"
    target.write_bytes(gzip.compress(json.dumps(table, separators=(",", ":"), sort_keys=True).encode(), mtime=0))
    click.echo(f"{target}\t{len(table):,} cues\t{target.stat().st_size:,} bytes")


def count_contexts(entries: list[Entry], families: list[str]) -> Counter[tuple[str, str]]:
    """A name in a text is taken to mean the entry that has it for its whole title."""
    family_of = {make_key(entry.title or entry.name): family for entry, family in zip(entries, families, strict=True)}
    counts, seen = Counter[tuple[str, str]](), Counter[str]()
    for entry in entries:
        for name, (start, stop) in spot_names(entry.text):
            key = make_key(name)
            if start > 5 and key in family_of and seen[key] < MOST_OF_A_NAME:
                seen[key] += 1
                before, after = entry.text[max(start - 40, 0) : start], entry.text[stop : stop + 40]
                counts.update(
                    (cue, family_of[key]) for cue in list_cues(TOKEN.findall(before)[::-1], TOKEN.findall(after))
                )
    return counts


def tabulate(counts: Counter[tuple[str, str]], fewest: int) -> dict[str, list[int]]:
    """Return log(P(family | cue) / P(family)), drawn towards 0 for rare cues."""
    rows: dict[str, Counter[str]] = defaultdict(Counter)
    for (cue, family), count in counts.items():
        rows[cue][family] = count
    matrix = np.array([[row[family] for family in FAMILIES] for row in rows.values()])
    prior, totals = matrix.sum(axis=0) / matrix.sum(), matrix.sum(axis=1, keepdims=True)
    ratios = np.rint(SCALE * np.log((matrix + 10 * prior) / (totals + 10) / prior)).astype(int)
    return {cue: row for cue, row, total in zip(rows, ratios.tolist(), totals[:, 0], strict=True) if total >= fewest}


if __name__ == "__main__":
    main()
