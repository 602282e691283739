"""How common each English stem is, and what it is about. `data/README.md` says where that comes from."""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from linking.arrays import Floats

TERMS_A_TEXT = 40
"""The distinct stems of a typical text that the shares were counted in."""


class Lexicon(NamedTuple):
    """`shares` and `topics` have a row for each of `places`, and a last row for unknown stems."""

    places: dict[str, int]
    shares: Floats
    topics: Floats


@cache
def load_lexicon() -> Lexicon:
    with files("linking").joinpath("data/lexicon.npz").open("rb") as file, np.load(file) as stored:
        stems, topics = stored["stems"].tobytes().decode().split("\n"), stored["topics"].astype(np.float32)
        shares = np.append(stored["shares"].astype(float), 1e-5)
    return Lexicon({stem: at for at, stem in enumerate(stems)}, shares, np.vstack([topics, np.zeros_like(topics[0])]))
