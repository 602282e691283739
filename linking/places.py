"""Countries, their adjectives, states and cities, by name. `data/README.md` credits the sources."""

import gzip
import re
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from linking.names import make_key

_DIVISION = r"(?:state|province|prefecture|oblast|region|territory|commonwealth|canton|governorate)"
_TITLED = {
    "state": re.compile(rf"{_DIVISION} of (.+)|(.+) {_DIVISION}"),
    "city": re.compile(r"(?:city|town) of (.+)|(.+) city"),
}


class Place(NamedTuple):
    """`kind` is country, adjective, state or city. `country` is an ISO 3166 code. Only some cities have a `state`."""

    kind: str
    country: str
    state: str = ""


@lru_cache(maxsize=1 << 16)
def find_places(name: str) -> tuple[Place, ...]:
    """Return what a name may stand for: countries, adjectives, states, then cities, the most populous first."""
    key = make_key(name)
    if places := _look_up(key):
        return places
    for kind, pattern in _TITLED.items():
        if match := pattern.fullmatch(key):
            return tuple(place for place in _look_up(match[1] or match[2]) if place.kind == kind)
    # "Paris, Texas" is the Paris that lies in what follows the comma.
    first, _, rest = name.partition(",")
    around = {place.country for place in _look_up(make_key(rest.rpartition(",")[2]))}
    return tuple(place for place in _look_up(make_key(first)) if place.country in around)


def identify_country(name: str) -> str:
    """Return the code of the country that has this name, alias or adjective, or ""."""
    return next((place.country for place in find_places(name) if place.kind in ("country", "adjective")), "")


def find_countries(name: str) -> frozenset[str]:
    """Return the country that is named, or else every country with a state or city of the name."""
    places = find_places(name)
    # Mexico is also a town in the Philippines, but Georgia is as often the state as the country.
    kinds = ("country", "adjective", "state") if identify_country(name) else ("state", "city")
    return frozenset(place.country for place in places if place.kind in kinds)


def name_country(code: str) -> list[str]:
    """Return the country's usual name, then its others."""
    row = _read_table("countries").get(code)
    return row.split("\t") if row else []


def _look_up(key: str) -> tuple[Place, ...]:
    row = _read_table("places").get(key)
    return tuple(Place(*cell.split(":")) for cell in row.split("\t")) if row else ()


@cache
def _read_table(name: str) -> dict[str, str]:
    """Rows stay unparsed until they are asked for, which keeps loading quick."""
    text = gzip.decompress(files("linking").joinpath(f"data/{name}.tsv.gz").read_bytes()).decode()
    return dict(line.split("\t", 1) for line in text.splitlines())
