"""Gathering the linking files of a folder, which may come in any order."""

import re
from dataclasses import replace
from pathlib import PurePosixPath

from kbpassess.formats import limits
from kbpassess.formats.contents import Contents
from kbpassess.formats.exports.links import read_link_table
from kbpassess.formats.kinds import Kind, recognise_name
from kbpassess.formats.links.edl import read_edl, read_regions, shows_edl
from kbpassess.formats.links.mention_tables import read_mention_table
from kbpassess.formats.links.mentions import read_mentions
from kbpassess.formats.links.rows import LinkFile, read_links
from kbpassess.formats.links.spans import adopt_spans, drop_quoted, rename_file
from kbpassess.formats.problems import BadInputError, Origin, quote
from kbpassess.formats.runs import strip_extensions
from kbpassess.formats.text import decode, split_lines
from linking.records import Link, LinkRun, Mention
from linking.spans import Regions, Span, find_span, index_spans

_XML_SUFFIX = re.compile(r"\.xml(?:\.gz)?$", re.IGNORECASE)


class LinkParts:
    def __init__(self, contents: Contents, *, without_gold: bool = False) -> None:
        self._without_gold = without_gold
        self._contents = contents
        self._report = contents.report
        self._mentions: dict[str, Mention] = {}
        self._edl_gold: list[LinkFile] = []
        self._withheld: list[LinkFile] = []
        self._runs: list[LinkFile] = []
        self._own_queries: dict[str, dict[str, Mention]] = {}

    def add_mentions(self, text: str, file: str) -> None:
        """Queries under runs/ are the mentions that a system of 2014 found by itself."""
        mentions = self._own_queries.setdefault(file, {}) if recognise_name(file) is Kind.RUN else self._mentions
        for line, mention in read_mentions(text, file, self._report):
            self._add_mention(mentions, mention, Origin(file, line))

    def add_table(self, data: bytes, file: str) -> None:
        for line, (mention, context, link) in read_mention_table(data, file, self._report):
            self._add_mention(self._mentions, mention, Origin(file, line))
            if context:
                self._contents.documents[mention.docid] = context
            if link and not self._without_gold:
                self._add_gold_link(mention.id, link, Origin(file, line))

    def add_regions(self, text: str, file: str) -> None:
        self._contents.quote_regions += read_regions(split_lines(text), file, self._report)

    def add_gold(self, text: str, file: str) -> None:
        gold = self._read(text, file, gold=True)
        self._note_guess(file, "gold links", "If it is a system's run, put it in runs/.")
        self._keep_gold(gold)

    def add_exported(self, data: bytes, file: str) -> None:
        self._keep_gold(read_link_table(file, data, self._report))

    def _keep_gold(self, gold: LinkFile) -> None:
        if gold.mentions:
            self._edl_gold.append(gold)
        else:
            self._add_gold_links(gold)

    def add_withheld_gold(self, data: bytes, file: str) -> None:
        """Gold of EDL is also the list of mentions, which is wanted even where its links are not."""
        try:
            lines = split_lines(decode(data))
        except BadInputError:  # Other gold is not read at all, so its faults must stop nothing.
            return
        if shows_edl(lines):
            self._withheld.append(read_edl(lines, file, self._report))

    def add_run(self, text: str, file: str) -> None:
        self._runs.append(self._read(text, file, gold=False))
        self._note_guess(file, "a linking run", "If it holds gold links, name it links.tab.")

    def list_mentions(self) -> list[Mention]:
        """Return the queries read so far, with those that runs found by themselves."""
        spanned = (file.mentions for file in (*self._edl_gold, *self._withheld, *self._runs))
        return [each for some in (self._mentions, *self._own_queries.values(), *spanned) for each in some.values()]

    def finish(self) -> None:
        contents, known = self._contents, self._settle_spans()
        contents.mentions = list(self._mentions.values())
        for gold in self._edl_gold:
            self._add_gold_links(rename_file(gold, known))
        unclaimed = dict(self._own_queries)
        for run in self._runs:
            if run.mentions:
                contents.found_mentions |= {k: m for k, m in run.mentions.items() if find_span(m) not in known}
                self._name_run(rename_file(run, known))
            elif (queries := self._find_own_queries(run.file)) is None:
                self._name_run(run)
            else:
                unclaimed.pop(queries, None)
                self._name_run(self._align(run, self._own_queries[queries], known))
        for file in unclaimed:
            remedy = "Name them like the run, as in wren1.xml and wren1.tab."
            self._report.error(file, None, "These queries lie among the runs, but belong to none.", remedy)
        drop_quoted(contents, Regions(contents.quote_regions))

    def _read(self, text: str, file: str, *, gold: bool) -> LinkFile:
        lines = split_lines(text)
        if shows_edl(lines):
            return read_edl(lines, file, self._report)
        return read_links(lines, file, self._report, gold=gold)

    def _add_mention(self, mentions: dict[str, Mention], mention: Mention, origin: Origin) -> None:
        if mentions.setdefault(mention.id, mention) != mention:
            self._report.error(*origin, f"Two different queries have the id {mention.id}.", "Keep one query.")
        elif mentions is self._mentions:
            self._contents.mention_origins.setdefault(mention.id, origin)

    def _add_gold_links(self, gold: LinkFile) -> None:
        for query, link in gold.links.items():
            self._add_gold_link(query, link, Origin(gold.file, gold.lines[query]))

    def _add_gold_link(self, query: str, link: Link, origin: Origin) -> None:
        first = self._contents.link_origins.setdefault(query, origin)
        if self._contents.links.setdefault(query, link)[:2] != link[:2]:  # A table has no confidence to repeat.
            message = f"{first.file}:{first.line} already links {quote(query)} differently."
            self._report.error(*origin, message, "Keep one row for each query.")

    def _settle_spans(self) -> dict[Span, Mention]:
        """Add the mentions of EDL's gold to the queries. With neither, pool those of the runs."""
        known = index_spans(self._mentions.values())
        files = self._edl_gold or self._withheld
        if not files and not self._mentions:
            files = [run for run in self._runs if run.mentions]
            self._contents.is_pooled = bool(files)
        for file in files:
            adopt_spans(self._contents, file, known)
        self._mentions |= {mention.id: mention for mention in known.values()}
        return known

    def _note_guess(self, file: str, what: str, remedy: str) -> None:
        if recognise_name(file) is None:
            self._report.note(file, None, f"The file was taken for {what}.", remedy)

    def _find_own_queries(self, run_file: str) -> str | None:
        stem = strip_extensions(run_file)
        return next((file for file in self._own_queries if _XML_SUFFIX.sub("", file) == stem), None)

    def _align(self, run: LinkFile, own: dict[str, Mention], known: dict[Span, Mention]) -> LinkFile:
        """Give each of a run's own mentions the id of the query on the same span, or else one made of the span."""
        if not known:
            message = "The run has its own mentions, and there are no queries with offsets to match them to."
            self._report.error(run.file, None, message, "Give it together with the evaluation's queries.xml.")
            return run
        links: dict[str, Link] = {}
        lines: dict[str, int] = {}
        for query, link in sorted(run.links.items(), key=lambda row: -(row[1].confidence or 0)):
            mention = own.get(query)
            if mention is None or (span := find_span(mention)) is None:
                message = f"The run's own queries have no {quote(query)} with offsets."
                self._report.error(run.file, run.lines[query], message, "Add it, or remove the row.")
                continue
            key = known[span].id if span in known else str(span)
            if span not in known:
                self._contents.found_mentions[key] = mention._replace(id=key)
            links.setdefault(key, link)
            lines.setdefault(key, run.lines[query])
        return replace(run, links=links, lines=lines)

    def _name_run(self, run: LinkFile) -> None:
        name, files = strip_extensions(PurePosixPath(run.file).name), self._contents.link_run_files
        if len(name) > limits.ID_LENGTH:
            self._report.error(run.file, None, f"The name has over {limits.ID_LENGTH} characters.", "Shorten it.")
        elif name in files:
            message = f"The run is named {quote(name)}, like the one in {files[name].file}."
            self._report.error(run.file, None, message, "Rename or remove one of the files.")
        else:
            files[name] = run
            self._contents.link_runs.append(LinkRun(name, run.links))
