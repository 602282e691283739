"""How much is read. Each limit is far above a TAC pool, and keeps a bad file from exhausting the server."""

from kbpassess.formats.problems import BadInputError, quote

MEGABYTE = 2**20

# Of the files that are read whole, which are all but the documents and the knowledge base.
FILE_BYTES = 512 * MEGABYTE
TOTAL_BYTES = 2048 * MEGABYTE
FILES = 200_000

# A larger collection is a corpus, of which only the cited documents are kept.
WHOLE_DOCUMENTS = 100_000
WHOLE_LENGTH = 256 * MEGABYTE

EXPANSION = 200  # How many times its own size an archive may unpack to, beyond TOTAL_BYTES.
INDEX_BYTES = 256 * MEGABYTE  # A zip's list of files, which the standard library holds in memory.
XML_DEPTH = 100
NESTING = 6  # Layers of zip, tar and gzip around a file. A tgz is two.
LINES = 5_000_000
ENTRY_LENGTH = 64 * MEGABYTE  # One line, one document, or one entry of a knowledge base.
WORKBOOK_BYTES = 128 * MEGABYTE  # Unpacked.
CELLS = 5_000_000  # In one sheet.
COLUMNS = 1_000  # Keys of JSON Lines.
ID_LENGTH = 200
FIELD_LENGTH = 10_000


def check_lengths(*, ids: tuple[str, ...], fields: tuple[str, ...] = ()) -> None:
    """Refuse values that the database's columns and indexes could not hold."""
    for values, limit, what in ((ids, ID_LENGTH, "an id or a name"), (fields, FIELD_LENGTH, "a field")):
        for value in values:
            if len(value) > limit:
                raise BadInputError(
                    f"{quote(value)} has {len(value):,} characters, and the limit for {what} is {limit:,}.",
                    "Shorten it, or look for a missing separator.",
                )
