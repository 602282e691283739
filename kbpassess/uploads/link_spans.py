"""Imports what is particular to EDL, so that gold, runs and quote regions give the same mentions in any order."""

from collections.abc import Iterator, Mapping

from kbpassess.evaluations.models import Evaluation
from kbpassess.formats.contents import Contents
from kbpassess.formats.links.spans import drop_quoted, rename_file, rename_spans
from kbpassess.links.mentions import load_regions, select_mentions
from kbpassess.links.models import Mention, QuoteRegion, RunLink
from kbpassess.wording import count
from kbpassess.work.bulk import insert_rows, update_rows
from kbpassess.work.models import Task
from linking import records
from linking.records import LinkRun
from linking.spans import Regions, Span, find_span, index_spans


def reconcile(evaluation: Evaluation, contents: Contents) -> None:
    """Restate the upload in terms of the mentions that are here, which may have other ids or spellings."""
    drop_quoted(contents, Regions(load_regions(evaluation)))
    stored = _load(evaluation)
    known = index_spans(mention for mention, _, _ in stored.values())
    if contents.is_pooled and not all(is_pooled for _, is_pooled, _ in stored.values()):
        contents.found_mentions |= {mention.id: mention for mention in contents.mentions}
        contents.mentions = []
    for at, mention in enumerate(contents.mentions):
        if (span := find_span(mention)) and span in known and mention.id == str(span):
            kinds = [mention.mention_type, known[span].mention_type]
            # Gold corrects a mention type, while a run only supplies a missing one.
            mention_type = next(filter(None, reversed(kinds) if contents.is_pooled else kinds), "")
            contents.mentions[at] = known[span]._replace(mention_type=mention_type)
            contents.mention_origins[known[span].id] = contents.mention_origins[mention.id]
    contents.links = rename_spans(contents.links, known)
    contents.link_origins = rename_spans(contents.link_origins, known)
    contents.link_run_files = {name: rename_file(file, known) for name, file in contents.link_run_files.items()}
    contents.link_runs = [LinkRun(name, file.links) for name, file in contents.link_run_files.items()]


def publish(evaluation: Evaluation, contents: Contents, staged: Mapping[str, int]) -> Iterator[str]:
    """Call it last, once the upload's mentions and gold links are in place."""
    if fresh := set(contents.quote_regions) - set(load_regions(evaluation)):
        insert_rows(QuoteRegion, ["evaluation", *Span._fields], ((evaluation.pk, *span) for span in sorted(fresh)))
        yield f"Added {count(len(fresh), 'quote region')}."
    if not (fresh or staged):
        return
    stored, retyped = _load(evaluation), []
    for mention in contents.mentions:
        earlier = stored[staged[mention.id]][0]
        if mention.mention_type not in ("", earlier.mention_type):
            retyped.append((mention.mention_type, staged[mention.id]))
    update_rows(Mention, ["mention_type"], retyped)
    if retyped:
        yield f"Set the mention type of {count(len(retyped), 'mention')}."
    update_rows(
        Mention,
        ["is_pooled"],
        ((contents.is_pooled, pk) for pk in staged.values() if stored[pk][1] != contents.is_pooled),
    )
    yield from _retire(evaluation, Regions(fresh))


def _retire(evaluation: Evaluation, regions: Regions) -> Iterator[str]:
    """Take out the mentions in quote regions, and the runs' own once queries or gold say which mentions there are."""
    stored = _load(evaluation)
    quoted = {pk for pk, (mention, _, _) in stored.items() if regions.touch(find_span(mention))}
    given = [mention for mention, is_pooled, _ in stored.values() if not is_pooled]
    unasked = {pk for pk, (_, is_pooled, verdict) in stored.items() if given and is_pooled and not verdict} - quoted
    update_rows(Task, ["active"], ((False, pk) for pk in quoted | unasked))
    successors = index_spans(given)
    for mention, _, _ in (stored[pk] for pk in unasked):
        if (span := find_span(mention)) and span in successors:
            lines = RunLink.objects.filter(run__evaluation=evaluation, query_id=mention.id)
            lines.update(query_id=successors[span].id)
    if quoted:
        yield f"Took out {count(len(quoted), 'mention')} in quote regions."
    if unasked:
        yield f"Took out {count(len(unasked), 'undecided mention')} that only runs had found."


def _load(evaluation: Evaluation) -> dict[int, tuple[records.Mention, bool, str]]:
    """Return each mention, whether it is pooled, and its verdict."""
    rows = select_mentions(evaluation).order_by("pk").values_list("pk", "is_pooled", "verdict", *Mention.RECORD)
    return {pk: (records.Mention._make(record), is_pooled, verdict) for pk, is_pooled, verdict, *record in rows}
