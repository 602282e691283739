"""Reads an evaluation folder for the commands that need no database."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from kbpassess.errors import Refusal
from kbpassess.formats.checks import check_contents
from kbpassess.formats.contents import Contents
from kbpassess.formats.folder import read_folder
from kbpassess.formats.problems import Report, Severity
from validation.collection import Collection
from validation.layouts import DEFAULT_YEAR, LAYOUTS, Layout
from validation.records import Pair, Run
from validation.scoring import list_asked_pairs
from validation.slots import Slot, guess_slot, scorer_slots, tac_slots

Warn = Callable[[str], None]


class LinkingFolder(Refusal):
    """The folder is sound, but of the other task."""


def read_collection(
    folder: Path,
    *,
    key_path: Path | None = None,
    needs_key: bool = True,
    without_documents: bool = False,
    warn: Warn = lambda message: None,
) -> Collection:
    """Read a folder or archive, with the key at `key_path` in place of its own. Bad input raises `Refusal`."""
    contents = _read(folder, year=None, without_key=key_path is not None, without_documents=without_documents)
    if not contents.runs:
        raise Refusal(f"{folder} holds no runs. Put one file for each in runs/.")
    judged = contents
    if key_path:
        # Tables have no layout of their own, and take the key's.
        fixed = None if contents.table_runs == len(contents.runs) else contents.year
        judged = _read(key_path, year=fixed, without_key=False, without_documents=True)
        judged.year = judged.year or contents.year
    if contents.table_runs and (without_documents or judged.year != contents.year):
        # Quotes become offsets, which the key matches on, so tables need their documents even to be scored.
        contents = _read(folder, year=judged.year, without_key=key_path is not None, without_documents=False)
        judged = judged if key_path else contents
    if needs_key and not judged.key_files:
        raise Refusal(f"{key_path or folder} holds no key. Add key.tsv or key/.")

    # With no layout to go by there is neither a response nor a judgment, and every year gives the same.
    year = judged.year or DEFAULT_YEAR
    own = _list_own_slots(contents, judged, year)
    slots, pairs = scorer_slots(year) | own, _choose_pairs(contents, judged, tac_slots(year) | own, warn)
    queries = {query.id: query for query in contents.queries}
    for part in [contents] if judged is contents else [contents, judged]:
        check_contents(part, queries=queries, slots=slots, documents={}, pairs=pairs)
        pass_on_warnings(part.report, warn)
    runs = _cite_as_judged(contents, judged, LAYOUTS[year])
    return Collection(LAYOUTS[year], slots, pairs, queries, contents.documents, runs, judged.key)


def _list_own_slots(contents: Contents, judged: Contents, year: int) -> dict[str, Slot]:
    """A slot that only the key has still holds facts that the tables missed."""
    used = [*contents.table_slots, *(row.response.slot for row in judged.key)] if contents.table_runs else []
    official = scorer_slots(year)
    guessed = {name: guess_slot(name) for name in dict.fromkeys(used) if name not in official}
    return guessed | {slot.name: slot for slot in [*contents.slots, *judged.slots]}


def _cite_as_judged(contents: Contents, judged: Contents, layout: Layout) -> list[Run]:
    """A table that was uploaded before its documents is in the key without the offsets that they give."""
    if not contents.unlocated:
        return contents.runs
    in_key = {layout.identify(row.response) for row in judged.key}
    swaps = {
        located: bare
        for located, bare in contents.unlocated.items()
        if layout.identify(located) not in in_key and layout.identify(bare) in in_key
    }
    return [
        replace(run, lines=[line._replace(response=swaps.get(line.response, line.response)) for line in run.lines])
        for run in contents.runs
    ]


def _read(path: Path, *, year: int | None, without_key: bool, without_documents: bool) -> Contents:
    contents = read_folder(path, year=year, without_key=without_key, without_documents=without_documents)
    refuse_errors(path, contents)
    if contents.is_linking:
        raise LinkingFolder(f"{path} is for entity linking, and this command is for slot filling.")
    return contents


def refuse_errors(path: Path, contents: Contents) -> None:
    if contents.report.failed:
        errors = [str(problem) for problem in contents.report.problems if problem.severity is Severity.ERROR]
        raise Refusal("\n".join([f"{path} cannot be read.", *errors]))


def _choose_pairs(contents: Contents, judged: Contents, asked: dict[str, Slot], warn: Warn) -> list[Pair]:
    # A key that comes with its own list was judged for just those pairs.
    if listed := judged.pairs or contents.pairs:
        return listed
    if contents.queries:
        if not all(query.slots for query in contents.queries):
            warn("There is no slots.txt, so every slot that the queries ask is scored.")
        return list_asked_pairs(contents.queries, asked)
    warn("There are no queries and no slots.txt, so every pair in the key or in any run is scored.")
    answered = {line.response.pair for run in contents.runs for line in run.lines}
    return sorted(answered | {row.response.pair for row in judged.key})


def pass_on_warnings(report: Report, warn: Warn) -> None:
    for severity in (Severity.WARNING, Severity.NOTE):
        for problem, count in report.summarise(severity):
            warn(f"{problem} ({count - 1:,} more like this.)" if count > 1 else str(problem))
