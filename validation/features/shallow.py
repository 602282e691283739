"""Features of the filler's own spelling."""

import re

from linking.names import is_normalised_date
from linking.scripts import is_caseless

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
    if is_caseless(filler):
        return "caseless word"
    words = filler.split() or [""]
    if filler.isupper() and len(words) == 1:
        return "acronym"
    kind = "name" if words[0][:1].isupper() and words[-1][:1].isupper() else "phrase"
    return f"{kind} of {min(len(words), 4)}"
