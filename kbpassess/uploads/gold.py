"""Imports gold links as decisions. They never overrule a person, and importing them again changes nothing."""

from collections.abc import Iterator, Mapping
from typing import Any
from uuid import uuid4

from kbpassess.evaluations.models import Evaluation
from kbpassess.links.mentions import select_mentions
from kbpassess.links.models import CLUSTER, Mention, WaitingLink
from kbpassess.uploads.models import Upload
from kbpassess.wording import count
from kbpassess.work.bulk import insert_rows, update_rows
from kbpassess.work.decisions import Change, decide, select_standing
from kbpassess.work.models import Authority
from kbpassess.work.outcomes import VERDICT
from linking.records import NIL, Link, is_nil


def publish(upload: Upload, links: Mapping[str, Link]) -> Iterator[str]:
    """Apply these links and those that were waiting. The ones whose mention has not arrived go on waiting."""
    evaluation = upload.evaluation
    waiting = {
        query_id: Link(link, type_, None, genre)
        for query_id, link, type_, genre in evaluation.waiting_links.values_list("query_id", "link", "type", "genre")
    }
    gold = waiting | {query_id: link._replace(confidence=None) for query_id, link in links.items()}
    if not gold:
        return
    imported = _load_imported(evaluation)
    changes: list[Change] = []
    genres, overruled = [], 0
    rows = select_mentions(evaluation).values_list("pk", "query_id", "genre", "outcome")
    for pk, query_id, genre, outcome in rows.iterator():
        if link := gold.pop(query_id, None):
            fresh = {a: value for a, value in _to_aspects(link).items() if imported.get((pk, a)) != value}
            changes += (Change(pk, aspect, value) for aspect, value in fresh.items())
            if link.genre not in ("", genre):
                genres.append((link.genre, pk))
            overruled += VERDICT in fresh and _is_overruled(outcome, link)

    update_rows(Mention, ["genre"], genres)
    if changes:
        action = evaluation.actions.create(
            user=upload.user, authority=Authority.IMPORT, request_id=uuid4(), kind="import"
        )
        decide(action, changes)
    if taken := {change.task for change in changes} | {pk for _, pk in genres}:
        yield f"Took {count(len(taken), 'gold link')}."
    if overruled:
        yield f"For {count(overruled, 'mention')}, a person here decided otherwise, and their decision stands."
    if gold != waiting:
        yield from _keep_waiting(evaluation, gold)


def _load_imported(evaluation: Evaluation) -> dict[tuple[int, str], Any]:
    """Return the latest imported value of each aspect, whether or not a person has overruled it."""
    decisions = select_standing().filter(action__evaluation=evaluation, action__authority=Authority.IMPORT)
    rows = decisions.order_by("pk").values_list("task", "aspect", "value")
    return {(task, aspect): value for task, aspect, value in rows}


def _to_aspects(link: Link) -> dict[str, Any]:
    label = _to_label(link)
    return {VERDICT: {"label": label, "type": link.type}, CLUSTER: link.link if link.link != label else None}


def _to_label(link: Link) -> str:
    return NIL if is_nil(link.link) else link.link


def _is_overruled(outcome: dict[str, Any], link: Link) -> bool:
    standing = outcome.get(VERDICT)
    return bool(standing and standing["authority"] > Authority.IMPORT and standing["label"] != _to_label(link))


def _keep_waiting(evaluation: Evaluation, links: Mapping[str, Link]) -> Iterator[str]:
    evaluation.waiting_links.all().delete()
    rows = ((evaluation.pk, query_id, link.link, link.type, link.genre) for query_id, link in links.items())
    insert_rows(WaitingLink, ["evaluation", "query_id", "link", "type", "genre"], rows)
    if links:
        yield f"Kept {count(len(links), 'gold link')} for mentions that have not been uploaded yet."
