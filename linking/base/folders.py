"""Where a knowledge base lies in the home folder. Its index can be built again from its files."""

from pathlib import Path

VERSION = 2
"""Of what the index stores. With a new one, every index is built again."""

INDEXES = "bases"
FILES = "base-files"


def locate_index(home: Path, checksum: str) -> Path:
    return home / INDEXES / f"{checksum}-{VERSION}"


def locate_files(home: Path, checksum: str) -> Path:
    return home / FILES / checksum


def list_indexes(home: Path, checksum: str) -> list[Path]:
    """Return the base's indexes, of whichever release."""
    return list(home.joinpath(INDEXES).glob(f"{checksum}-*"))
