"""Gathering the linking files of a folder, which may come in any order."""

import re
from dataclasses import replace
from pathlib import PurePosixPath

from kbpassess.formats import limits
from kbpassess.formats.contents import Contents
from kbpassess.formats.kinds import Kind, recognise_name
from kbpassess.formats.link_rows import LinkFile, read_links
from kbpassess.formats.mentions import read_mentions
from kbpassess.formats.problems import Origin, quote
from kbpassess.formats.runs import strip_extensions
from kbpassess.formats.text import split_lines
from linking.records import Link, LinkRun, Mention

_XML_SUFFIX = re.compile(r"\.xml(?:\.gz)?$", re.IGNORECASE)


class LinkParts:
    def __init__(self, contents: Contents) -> None:
        self._contents = contents
        self._report = contents.report
        self._mentions: dict[str, Mention] = {}
        self._runs: list[LinkFile] = []
        self._own_queries: dict[str, dict[str, Mention]] = {}

    def add_mentions(self, text: str, file: str) -> None:
        """Queries under runs/ are the mentions that a system of 2014 found by itself."""
        own = recognise_name(file) is Kind.RUN
        mentions = self._own_queries.setdefault(file, {}) if own else self._mentions
        for line, mention in read_mentions(text, file, self._report):
            if mentions.setdefault(mention.id, mention) != mention:
                self._report.error(file, line, f"Two different queries have the id {mention.id}.", "Keep one query.")
            elif not own:
                self._contents.mention_origins.setdefault(mention.id, Origin(file, line))

    def add_gold(self, text: str, file: str) -> None:
        gold = read_links(split_lines(text), file, self._report, gold=True)
        self._note_guess(file, "gold links", "If it is a system's run, put it in runs/.")
        for query, link in gold.links.items():
            origin = self._contents.link_origins.setdefault(query, Origin(file, gold.lines[query]))
            if self._contents.links.setdefault(query, link) != link:
                message = f"{origin.file}:{origin.line} already links {quote(query)} differently."
                self._report.error(file, gold.lines[query], message, "Keep one row for each query.")

    def add_run(self, text: str, file: str) -> None:
        self._runs.append(read_links(split_lines(text), file, self._report, gold=False))
        self._note_guess(file, "a linking run", "If it holds gold links, name it links.tab.")

    def list_mentions(self) -> list[Mention]:
        """Return the queries read so far, with those that runs found by themselves."""
        return [mention for mentions in (self._mentions, *self._own_queries.values()) for mention in mentions.values()]

    def finish(self) -> None:
        self._contents.mentions = list(self._mentions.values())
        unclaimed = dict(self._own_queries)
        for run in self._runs:
            if (queries := self._find_own_queries(run.file)) is None:
                self._name_run(run)
            else:
                unclaimed.pop(queries, None)
                self._name_run(self._align(run, self._own_queries[queries]))
        for file in unclaimed:
            remedy = "Name them like the run, as in wren1.xml and wren1.tab."
            self._report.error(file, None, "These queries lie among the runs, but belong to none.", remedy)

    def _note_guess(self, file: str, what: str, remedy: str) -> None:
        if recognise_name(file) is None:
            self._report.note(file, None, f"The file was taken for {what}.", remedy)

    def _find_own_queries(self, run_file: str) -> str | None:
        stem = strip_extensions(run_file)
        return next((file for file in self._own_queries if _XML_SUFFIX.sub("", file) == stem), None)

    def _align(self, run: LinkFile, own: dict[str, Mention]) -> LinkFile:
        """Give each of a run's own mentions the id of the query on the same span, or else one made of the span."""
        ids = {(m.docid, m.beg, m.end): m.id for m in reversed(self._mentions.values()) if m.beg is not None}
        if not ids:
            message = "The run has its own mentions, and there are no queries with offsets to match them to."
            self._report.error(run.file, None, message, "Give it together with the evaluation's queries.xml.")
            return run
        links: dict[str, Link] = {}
        lines: dict[str, int] = {}
        for query, link in sorted(run.links.items(), key=lambda row: -(row[1].confidence or 0)):
            mention = own.get(query)
            if mention is None or mention.beg is None:
                message = f"The run's own queries have no {quote(query)} with offsets."
                self._report.error(run.file, run.lines[query], message, "Add it, or remove the row.")
                continue
            key = ids.get((mention.docid, mention.beg, mention.end))
            if key is None:
                key = f"{mention.docid}:{mention.beg}-{mention.end}"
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
