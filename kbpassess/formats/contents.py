"""Everything that was read from an evaluation folder."""

from dataclasses import dataclass, field

from kbpassess.formats.bases import BaseFiles
from kbpassess.formats.column_maps import Preview
from kbpassess.formats.exports.history import History
from kbpassess.formats.links.rows import LinkFile
from kbpassess.formats.problems import Origin, Report
from linking.records import Link, LinkRun, Mention
from linking.spans import Span
from validation.records import KeyRow, Pair, Query, Response, Run
from validation.slots import Slot


@dataclass(slots=True)
class Contents:
    """Use the data only if `report.failed` is false: otherwise it lacks whatever could not be read.

    `year` is None until a run or a key shows the layout, and `pairs` is None without a `slots.txt`.
    `known` lists fillers that the reference knowledge base already holds. `links` are the gold links, and
    `found_mentions` those that runs found by themselves and that are no query's. With neither queries nor gold,
    the mentions are all those that runs of EDL found, and `is_pooled` is true.

    `slots` are those that a slots table defines. `table_runs` counts the runs that came as tables with a header, and
    `table_slots` names the slots that they use. `unlocated` has their responses as they are cited without documents.
    """

    year: int | None = None
    queries: list[Query] = field(default_factory=list)
    documents: dict[str, str] = field(default_factory=dict)
    runs: list[Run] = field(default_factory=list)
    key: list[KeyRow] = field(default_factory=list)
    pairs: list[Pair] | None = None
    known: list[tuple[Pair, str]] = field(default_factory=list)
    slots: list[Slot] = field(default_factory=list)
    previews: dict[str, Preview] = field(default_factory=dict)
    table_runs: int = 0
    table_slots: list[str] = field(default_factory=list)
    unlocated: dict[Response, Response] = field(default_factory=dict)
    mentions: list[Mention] = field(default_factory=list)
    links: dict[str, Link] = field(default_factory=dict)
    link_runs: list[LinkRun] = field(default_factory=list)
    found_mentions: dict[str, Mention] = field(default_factory=dict)
    is_pooled: bool = False
    quote_regions: list[Span] = field(default_factory=list)
    base: BaseFiles | None = None
    history: History | None = None
    report: Report = field(default_factory=Report)

    # Where it all came from, for later warnings. Each list of lines or origins runs parallel to the data's own.
    run_files: dict[str, str] = field(default_factory=dict)
    run_line_numbers: dict[str, list[int]] = field(default_factory=dict)
    key_files: list[str] = field(default_factory=list)
    key_origins: list[Origin] = field(default_factory=list)
    query_origins: list[Origin] = field(default_factory=list)
    pair_origins: list[Origin] = field(default_factory=list)
    known_origins: list[Origin] = field(default_factory=list)
    mention_origins: dict[str, Origin] = field(default_factory=dict)
    link_origins: dict[str, Origin] = field(default_factory=dict)
    link_run_files: dict[str, LinkFile] = field(default_factory=dict)

    @property
    def is_linking(self) -> bool:
        """False for slot filling, and for documents alone, which could serve either task."""
        return bool(self.mentions or self.links or self.link_runs or self.quote_regions or self.base)
