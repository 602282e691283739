"""What can be settled about Cold Start files only once all of them are read."""

from collections.abc import Iterable
from dataclasses import replace

from kbpassess.formats.contents import Contents
from kbpassess.formats.problems import Origin, Report
from validation.hops import count_hops, find_root, name_child
from validation.layouts import COLD_START_YEARS
from validation.records import Query, Response, Verdict


def settle_cold_start(contents: Contents) -> None:
    _settle_entry_points(contents)
    if contents.year not in (None, *COLD_START_YEARS):
        listed = zip(contents.queries, contents.query_origins, strict=True)
        if origin := next((origin for query, origin in listed if query.slots), None):
            message = f"The queries are Cold Start's, but the runs or the key have the layout of {contents.year}."
            contents.report.error(*origin, message, "Give runs in Cold Start's 8 columns, or other queries.")
    # A parent on a line that could not be read would make an orphan of each of its children.
    if contents.year not in COLD_START_YEARS or contents.report.failed:
        return
    for run in contents.runs:
        origins = (Origin(contents.run_files[run.name], number) for number in contents.run_line_numbers[run.name])
        _check_order(zip((line.response for line in run.lines), origins, strict=True), contents.report)
    _check_order(zip((row.response for row in contents.key), contents.key_origins, strict=True), contents.report)
    _check_parent_classes(contents)


def _settle_entry_points(contents: Contents) -> None:
    """LDC's queries do not say what prefix their entry points' ids have, so take the one that other files use."""
    if not any(query.group for query in contents.queries):
        return
    used = {line.response.query for run in contents.runs for line in run.lines}
    used |= {row.response.query for row in contents.key} | {query.id for query in contents.queries if not query.group}
    by_hash = {root.rpartition("_")[2]: root for root in sorted(map(find_root, used))}
    settled: dict[str, tuple[Query, Origin]] = {}
    listed = zip(contents.queries, contents.query_origins, strict=True)
    # An entry point that is given in both forms keeps the one that knows its group.
    for query, origin in sorted(listed, key=lambda entry: not entry[0].group):
        name = by_hash.get(query.id.rpartition("_")[2], query.id) if query.group else query.id
        settled.setdefault(name, (replace(query, id=name), origin))
    contents.queries = [query for query, _ in settled.values()]
    contents.query_origins = [origin for _, origin in settled.values()]


def _check_order(located: Iterable[tuple[Response, Origin]], report: Report) -> None:
    """A key may come as many files, and only within one is there an order."""
    lines = list(located)
    parents: dict[str, Origin] = {}
    for response, origin in lines:
        if not count_hops(response.query):
            parents.setdefault(name_child(response), origin)
    for response, origin in lines:
        parent = parents.get(response.query)
        if parent is None and count_hops(response.query):
            message = f"No hop-0 line gives rise to the hop-1 query {response.query}."
            report.error(*origin, message, "Add its parent, or make the id anew from the parent's filler and spans.")
        elif parent and parent.file == origin.file and parent.line > origin.line:
            message = f"The hop-1 line comes before its parent, which is on line {parent.line}."
            report.error(*origin, message, "Put hop-0 lines first.")


def _check_parent_classes(contents: Contents) -> None:
    parents: dict[str, set[int]] = {}
    for row in contents.key:
        if not count_hops(row.response.query):
            parents.setdefault(name_child(row.response), set()).update([row.eclass] if row.eclass else [])
    for row, origin in zip(contents.key, contents.key_origins, strict=True):
        classes = parents.get(row.response.query)
        if classes and row.verdict is not Verdict.WRONG and row.parent_class not in classes:
            message = f"The row is under class {row.parent_class}, but its parent is in class {min(classes)}."
            contents.report.error(*origin, message, "Make n in hop-0 id:n:m the parent's class.")
        elif classes == set() and row.verdict is Verdict.CORRECT:
            message = "The hop-1 answer is correct, but its parent is wrong."
            contents.report.error(*origin, message, "Judge the parent correct or inexact, or remove this row.")
