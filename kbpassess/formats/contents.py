"""Everything that was read from an evaluation folder."""

from dataclasses import dataclass, field

from kbpassess.formats.problems import Origin, Report
from validation.records import KeyRow, Pair, Query, Run


@dataclass(slots=True)
class Contents:
    """Use the data only if `report.failed` is false: otherwise it lacks whatever could not be read.

    `year` is None until a run or a key shows the layout, and `pairs` is None without a `slots.txt`.
    `known` lists fillers that the reference knowledge base already holds.
    """

    year: int | None = None
    queries: list[Query] = field(default_factory=list)
    documents: dict[str, str] = field(default_factory=dict)
    runs: list[Run] = field(default_factory=list)
    key: list[KeyRow] = field(default_factory=list)
    pairs: list[Pair] | None = None
    known: list[tuple[Pair, str]] = field(default_factory=list)
    report: Report = field(default_factory=Report)

    # Where it all came from, for later warnings. Each list of lines or origins runs parallel to the data's own.
    run_files: dict[str, str] = field(default_factory=dict)
    run_line_numbers: dict[str, list[int]] = field(default_factory=dict)
    key_files: list[str] = field(default_factory=list)
    key_origins: list[Origin] = field(default_factory=list)
    query_origins: list[Origin] = field(default_factory=list)
    pair_origins: list[Origin] = field(default_factory=list)
    known_origins: list[Origin] = field(default_factory=list)
