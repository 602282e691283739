"""Catches an id that two entries of a base share."""

import sqlite3

from kbpassess.formats.problems import Report, quote


class SeenIds:
    """A base may have more ids than fit in memory, and a temporary database goes to disk as it grows."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self._files: dict[str, int] = {}
        self._database = sqlite3.connect("")
        self._database.execute("CREATE TABLE seen (id TEXT PRIMARY KEY, file INTEGER, line INTEGER) WITHOUT ROWID")

    def add(self, entry_id: str, file: str, line: int | None) -> bool:
        """Tell whether the id is new, and report it if it is not."""
        row = entry_id, self._files.setdefault(file, len(self._files)), line
        if self._database.execute("INSERT OR IGNORE INTO seen VALUES (?, ?, ?)", row).rowcount:
            return True
        first, at = self._database.execute("SELECT file, line FROM seen WHERE id = ?", (entry_id,)).fetchone()
        message = f"The id {quote(entry_id)} is already that of the entry at {list(self._files)[first]}:{at}."
        self._report.error(file, line, message, "Give each entry an id of its own, or merge the two.")
        return False

    def close(self) -> None:
        self._database.close()
