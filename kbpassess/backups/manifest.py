"""A backup is a zip: `manifest.json`, a file under `tables/` for each table, and the files under `home/`."""

from dataclasses import dataclass

FORMAT = 1
MANIFEST = "manifest.json"
HOME = "home"


@dataclass(frozen=True)
class Manifest:
    format: int
    taken_at: str
    migrations: list[list[str]]
    evaluations: list[str]
    rows: dict[str, int]
    files: list[str]

    def describe(self) -> str:
        names = ", ".join(self.evaluations) or "none"
        return f"Evaluations: {names}. Rows: {sum(self.rows.values()):,}. Files: {len(self.files):,}."


def name_table(table: str) -> str:
    return f"tables/{table}.jsonl"
