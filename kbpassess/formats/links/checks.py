"""Warnings that need more than one linking file."""

import re
from collections.abc import Collection, Iterable, Mapping

from kbpassess.formats.checks import Finding, flatten
from kbpassess.formats.contents import Contents
from kbpassess.formats.problems import Origin, quote
from linking.names import find_phrase
from linking.records import Mention

_ADD_QUERY = "Correct the id, or add the query."


def check_links(
    contents: Contents, *, mentions: Mapping[str, Mention] | Iterable[Mention], documents: Mapping[str, str]
) -> None:
    """Add warnings to the report of `contents`. The other arguments describe the whole evaluation.

    Parts may arrive in any order, so nothing is held against queries or documents while there are none.
    """
    warn = contents.report.warn
    for mention in contents.mentions if documents else ():
        if finding := _check_mention(mention, documents):
            warn(*contents.mention_origins[mention.id], *finding)

    ids = dict.fromkeys(mentions if isinstance(mentions, Mapping) else (mention.id for mention in mentions))
    if not ids:
        return
    if contents.link_origins:
        _check_coverage(contents, contents.link_origins, ids, "They are not scored.")
    for run in contents.link_run_files.values():
        origins = {key: Origin(run.file, line) for key, line in run.lines.items()}
        if not run.mentions:  # A run of EDL is meant to find its own.
            _check_coverage(contents, origins, ids, "Those with a gold link count as wrong.")


def _check_coverage(contents: Contents, origins: Mapping[str, Origin], ids: Collection[str], outcome: str) -> None:
    for query, origin in origins.items():
        if query not in ids and query not in contents.found_mentions:
            contents.report.warn(*origin, f"There is no query {quote(query)}.", _ADD_QUERY)
    if origins and (missing := [query for query in ids if query not in origins]):
        message = f"{len(missing):,} of {len(ids):,} queries have no link here, starting with {missing[0]}."
        contents.report.warn(next(iter(origins.values())).file, None, message, outcome)


def _check_mention(mention: Mention, documents: Mapping[str, str]) -> Finding | None:
    document = documents.get(mention.docid)
    if document is None:
        message = f"The document {quote(mention.docid)} of query {mention.id} is missing."
        return message, "Add the document: without it, the name is all that there is to go by."
    if mention.beg is None or mention.end is None:
        if find_phrase(document, mention.name):
            return None
        message = f"Query {mention.id} is {quote(mention.name)}, which is not in its document."
        return message, "Check its spelling, and that it has the right document or context."
    name, text = flatten(mention.name), document[mention.beg : mention.end + 1]
    # In EDL, a line break after a hyphen vanishes from the name.
    if name in (flatten(text), flatten(re.sub(r"-\r?\n", "-", text))):
        return None
    if flatten(text[:-1]) == name:
        return f"The end of query {mention.id} is one past its name, as in 2011.", "The offsets are kept as given."
    message = f"Query {mention.id} is {quote(mention.name)}, but its offsets point at {quote(text)}."
    return message, "Offsets count characters from the document's start, and include the end. They are kept as given."
