"""Reads a linking folder for the commands that need no database."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from kbpassess.errors import Refusal
from kbpassess.formats.bases import BaseFiles, find_base
from kbpassess.formats.bases.files import FORMATS
from kbpassess.formats.collection import Warn, pass_on_warnings, refuse_errors
from kbpassess.formats.contents import Contents
from kbpassess.formats.folder import read_folder
from kbpassess.formats.kinds import Kind
from kbpassess.formats.links.checks import check_links
from linking.records import Link, LinkRun, Mention


@dataclass(frozen=True, slots=True)
class LinkingSet:
    """`found` lists the mentions that runs found by themselves and that are no query's."""

    mentions: list[Mention]
    documents: dict[str, str]
    gold: dict[str, Link]
    runs: list[LinkRun]
    base: BaseFiles | None
    found: list[Mention] = field(default_factory=list)


def read_linking(
    folder: Path,
    *,
    kb: Path | None = None,
    needs_gold: bool = False,
    without_gold: bool = False,
    needs_queries: bool = True,
    gold_path: Path | None = None,
    run_paths: Sequence[Path] = (),
    without_documents: bool = False,
    warn: Warn = lambda message: None,
) -> LinkingSet:
    """Read a folder or archive. `kb` and `gold_path` replace its own, and `run_paths` add to its runs.

    Bad input raises `Refusal`.
    """
    extras = [(path, Kind.LINK_RUN) for path in run_paths] + ([(gold_path, Kind.LINKS)] if gold_path else [])
    without_key = without_gold or bool(gold_path)
    contents = read_folder(folder, without_key=without_key, without_documents=without_documents, extras=extras)
    refuse_errors(folder, contents)
    if needs_queries and not contents.mentions:
        raise Refusal(f"{folder} holds no linking queries. Add queries.xml, mentions.csv or files of EDL.")
    if needs_gold and not contents.links:
        raise Refusal(f"{folder} holds no gold links. Add links.tab.")
    base = _choose_base(contents, kb)
    check_links(contents, mentions=contents.mentions, documents=contents.documents)
    pass_on_warnings(contents.report, warn)
    found = list(contents.found_mentions.values())
    return LinkingSet(contents.mentions, contents.documents, contents.links, contents.link_runs, base, found)


def _choose_base(contents: Contents, kb: Path | None) -> BaseFiles | None:
    if kb is None:
        return contents.base
    if base := find_base(kb, is_given=True):
        return base
    raise Refusal(f"{kb} holds no knowledge base that can be read. {FORMATS}")
