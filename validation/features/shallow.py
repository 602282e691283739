"""Features of the filler's own spelling."""

import re

import numpy as np

from linking.arrays import Floats
from linking.names import fold, is_normalised_date, list_words
from validation.pool import Pool

_URL = re.compile(r"(?:https?://|www\.)\S+|[\w.-]+\.[a-z]{2,6}(?:/\S*)?")


def find_shape(filler: str) -> str:
    """Return a rough kind of filler, such as `date` or `name of 2`."""
    if is_normalised_date(filler):
        return "date"
    if filler.replace(",", "").isdigit():
        return "number"
    if _URL.fullmatch(filler):
        return "url"
    if any(character.isdigit() for character in filler):
        return "letters and digits"
    words = filler.split() or [""]
    if filler.isupper() and len(words) == 1:
        return "acronym"
    kind = "name" if words[0][:1].isupper() and words[-1][:1].isupper() else "phrase"
    return f"{kind} of {min(len(words), 4)}"


def describe_fillers(pool: Pool) -> dict[str, Floats]:
    rows = []
    for response in pool.responses:
        query = pool.queries.get(response.query)
        name = query.name if query else ""
        shared = set(list_words(name)) & set(list_words(response.filler))
        rows.append((np.log1p(response.filler.count(" ")), fold(name) == fold(response.filler), bool(shared)))
    names = ["words in the filler", "filler is the entity's name", "filler shares a word with the entity"]
    return dict(zip(names, np.array(rows, dtype=float).T, strict=True))
