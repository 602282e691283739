"""What a name's spelling, and the words on either side of it, say about the kind of thing that it names.

The tables are counted from a large knowledge base, whose texts name its own entries, so they need no labels.
"""

import gzip
import json
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files

import numpy as np

from linking.names import make_key

FAMILIES = {
    "person": ["person"],
    "team": ["team"],
    "organisation": ["organisation", "school", "band"],
    "country": ["country"],
    "place": ["region", "town", "constituency"],
    "site": ["landform", "facility"],
    "work": ["work", "vehicle"],
    "event": ["event"],
    "language": ["language"],
    "other": ["list", ""],
}
FAMILY_OF_KIND = {kind: family for family, kinds in FAMILIES.items() for kind in kinds}

SCALE = 10
"""The table holds whole numbers: log-ratios times this."""


def list_cues(before: Sequence[str], after: Sequence[str]) -> list[str]:
    """`before` runs backwards from the name."""
    left, right = ([_generalise(token) for token in (*side[:2], "", "")] for side in (before, after))
    return [f"{left[0]} _", f"{left[1]} {left[0]} _", f"_ {right[0]}", f"_ {right[0]} {right[1]}"]


def list_spellings(name: str) -> list[str]:
    words = make_key(name.partition(", ")[0]).split() or [""]
    shape = "capitals" if name.isupper() else min(len(words), 4)
    ends = [f"first:{words[0]}", f"last:{words[-1]}"] if len(words) > 1 else []
    return [f"shape:{shape}", f"ending:{words[-1][-3:]}", *ends, *(f"inner:{word}" for word in words[1:-1][:3])]


def weigh_cues(cues: Iterable[str]) -> dict[str, float]:
    table = _read_table()
    total = np.sum([[0] * len(FAMILIES), *(table[cue] for cue in cues if cue in table)], axis=0) / SCALE
    return dict(zip(FAMILIES, total.tolist(), strict=True))


def _generalise(token: str) -> str:
    return "0" if token[:1].isdigit() else token.lower()


@cache
def _read_table() -> dict[str, list[int]]:
    table: dict[str, list[int]] = json.loads(
        gzip.decompress(files("linking").joinpath("data/cues.json.gz").read_bytes())
    )
    return table
