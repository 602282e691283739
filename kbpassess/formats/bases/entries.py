"""What every format of knowledge base asks of an entry."""

import re

from kbpassess.formats import limits
from kbpassess.formats.links.rows import NIL_SPELLING
from kbpassess.formats.problems import BadInputError, quote
from linking.records import is_nil

_UNFIT = re.compile(r"[\s\x00-\x1f]")


def check_entry(entry_id: str, name: str) -> None:
    if not entry_id or not name:
        raise BadInputError("The entry lacks its id or its name.", "Give every entry both.")
    if is_nil(entry_id) or NIL_SPELLING.fullmatch(entry_id):
        message = f"A link to the id {quote(entry_id)} would be taken for NIL."
        raise BadInputError(message, "Give the entry an id that does not begin with NIL.")
    if _UNFIT.search(entry_id):
        message = f"The id {quote(entry_id)} holds white space, which a file of links cannot carry."
        raise BadInputError(message, "Write _ in its place.")
    if len(entry_id) > limits.ID_LENGTH or len(name) > limits.FIELD_LENGTH:
        limits.check_lengths(ids=(entry_id,), fields=(name,))


def drop_qualifier(title: str) -> str:
    """Turn "Dremmel (river)" into "Dremmel"."""
    name, bracket, _ = title.rpartition(" (")
    return name if name and bracket and title.endswith(")") else title
