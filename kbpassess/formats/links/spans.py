"""Settles the mentions of an EDL folder, where every file names spans of its own."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TypeVar

from kbpassess.formats.contents import Contents
from kbpassess.formats.links.rows import LinkFile
from kbpassess.formats.problems import Origin
from linking.records import Mention
from linking.spans import Regions, Span, find_span, parse_span

Value = TypeVar("Value")


def adopt_spans(contents: Contents, file: LinkFile, known: dict[Span, Mention]) -> None:
    """Add the file's mentions to `known`. One that is there already only gains the mention type that it lacks."""
    for key, mention in file.mentions.items():
        if span := find_span(mention):
            first = known.setdefault(span, mention)
            known[span] = first._replace(mention_type=first.mention_type or mention.mention_type)
            contents.mention_origins.setdefault(first.id, Origin(file.file, file.lines[key]))


def rename_spans(rows: Mapping[str, Value], known: Mapping[Span, Mention]) -> dict[str, Value]:
    """Where a key is the span of a known mention, put that mention's id in its place."""
    spans = {key: parse_span(key) for key in rows}
    return {known[span].id if span and span in known else key: rows[key] for key, span in spans.items()}


def rename_file(file: LinkFile, known: Mapping[Span, Mention]) -> LinkFile:
    return replace(file, links=rename_spans(file.links, known), lines=rename_spans(file.lines, known))


def drop_quoted(contents: Contents, regions: Regions) -> None:
    """Take the mentions in quote regions out of everything."""
    everyone = (*contents.mentions, *contents.found_mentions.values())
    quoted = {mention.id for mention in everyone if regions.touch(find_span(mention))}
    contents.mentions = [mention for mention in contents.mentions if mention.id not in quoted]
    tables = [table for file in contents.link_run_files.values() for table in (file.links, file.lines)]
    for table in (contents.found_mentions, contents.links, contents.link_origins, *tables):
        for key in quoted & table.keys():
            del table[key]
    if quoted:
        message = f"Mentions that start or end in a quote region were left out: {len(quoted):,}."
        contents.report.note("quote regions", None, message, "EDL neither annotates nor scores them.")
