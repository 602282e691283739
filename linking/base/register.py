"""What indexing must know of other entries: their names, and how often each is related to or named."""

import sqlite3
from array import array
from collections.abc import Iterable
from pathlib import Path
from zlib import crc32

from linking.records import Entry

_BUCKETS = 1 << 25
"""Names in texts are counted by their hash, since there are too many to keep."""

_TABLES = """
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
PRAGMA cache_size = -400000;
CREATE TABLE names (id TEXT PRIMARY KEY, name TEXT) WITHOUT ROWID;
CREATE TABLE inward (id TEXT PRIMARY KEY, count INTEGER) WITHOUT ROWID;
"""


class Register:
    """Kept in a scratch file, so that memory does not grow with the base."""

    def __init__(self, file: Path) -> None:
        self.size = 0
        self.types: set[str] = set()
        self._cited = array("I", [0]) * _BUCKETS
        self._database = sqlite3.connect(file)
        self._database.executescript(_TABLES)

    def add(self, entry: Entry, cites: Iterable[str]) -> None:
        if not self._database.execute("INSERT OR IGNORE INTO names VALUES (?, ?)", (entry.id, entry.name)).rowcount:
            raise ValueError(f"Two entries have the id {entry.id}.")
        self._database.executemany(
            "INSERT INTO inward VALUES (?, 1) ON CONFLICT (id) DO UPDATE SET count = count + 1",
            {(other,) for _, other in entry.relations},
        )
        for key in cites:
            self._cited[_find_bucket(key)] += 1
        self.size += 1
        self.types.add(entry.type)

    def find_name(self, entry_id: str) -> str | None:
        row = self._database.execute("SELECT name FROM names WHERE id = ?", (entry_id,)).fetchone()
        return row[0] if row else None

    def count_inward(self, entry_id: str) -> int:
        row = self._database.execute("SELECT count FROM inward WHERE id = ?", (entry_id,)).fetchone()
        return row[0] if row else 0

    def count_citations(self, key: str) -> int:
        return self._cited[_find_bucket(key)]

    def close(self) -> None:
        self._database.close()


def _find_bucket(key: str) -> int:
    return crc32(key.encode()) % _BUCKETS
