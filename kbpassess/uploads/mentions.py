"""Imports mentions. They are keyed by content, so an id that returns with other content starts undecided."""

from collections.abc import Iterator, Sequence

from kbpassess.evaluations.models import Evaluation
from kbpassess.jobs.runner import Progress
from kbpassess.links.mentions import select_mentions
from kbpassess.links.models import UNLINKED, Mention
from kbpassess.wording import count
from kbpassess.work.bulk import insert_rows, take_turns, update_rows
from kbpassess.work.models import Task, fingerprint
from kbpassess.work.tasks import add_bare_tasks
from linking import records
from linking.names import fold


def stage(evaluation: Evaluation, mentions: Sequence[records.Mention], progress: Progress) -> dict[str, int]:
    """Write the new mentions out of sight; return the task of each query id."""
    by_key = {_make_key(mention): mention for mention in mentions}
    ids: dict[str, int] = {}
    for keys in take_turns(by_key):
        progress(len(ids) / len(by_key), "Storing mentions")
        with evaluation.lock():
            found, new = add_bare_tasks(evaluation, Mention.KIND, ["position"], dict.fromkeys(keys, (UNLINKED,)))
            details = ((found[key], fold(by_key[key].name), *by_key[key]) for key in new)
            insert_rows(Mention, ["task_ptr", "folded", *Mention.RECORD], details)
        ids |= found
    return {mention.id: ids[key] for key, mention in by_key.items()}


def _make_key(mention: records.Mention) -> str:
    """The mention type is left out, so that correcting it costs no decisions."""
    return fingerprint(*map(str, (mention.id, mention.name, mention.docid, mention.beg, mention.end)))


def publish(evaluation: Evaluation, staged: dict[str, int]) -> Iterator[str]:
    current = dict(select_mentions(evaluation).values_list("query_id", "pk"))
    fresh = {query_id: pk for query_id, pk in staged.items() if current.get(query_id) != pk}
    replaced = [current[query_id] for query_id in fresh if query_id in current]
    update_rows(Task, ["active"], [*((False, pk) for pk in replaced), *((True, pk) for pk in fresh.values())])
    if len(fresh) > len(replaced):
        yield f"Added {count(len(fresh) - len(replaced), 'mention')}."
    if replaced:
        yield (
            f"Replaced {count(len(replaced), 'mention')} whose id came with another name, document or offsets. "
            "Decisions stay with the earlier form, and return if that is uploaded again."
        )
