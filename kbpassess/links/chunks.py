"""The linking jobs: one divides the mentions into chunks of whole documents, and any worker links each chunk."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from django.db.models import Count

from kbpassess.bases.storing import prepare_base
from kbpassess.evaluations.material import load_documents
from kbpassess.evaluations.models import Evaluation
from kbpassess.jobs.models import Job
from kbpassess.jobs.queue import request_job, request_parts
from kbpassess.jobs.runner import Progress
from kbpassess.links.mentions import find_mentions, select_mentions
from kbpassess.links.models import UNLINKED, Linker, LinkProposal, Mention
from kbpassess.links.outcomes import Source, find_source
from kbpassess.links.runs import load_link_runs
from kbpassess.work.bulk import insert_rows, update_rows
from kbpassess.work.models import Task
from linking import records
from linking.base.index import KnowledgeBase
from linking.chunks import divide
from linking.linker import link_mentions
from linking.methods.catalogue import METHODS
from linking.methods.collaborators import choose_panels
from linking.names import fold
from linking.records import NIL, LinkRun, Proposal, is_nil

_BAND = UNLINKED // 4
"""Confidence spreads over this many places in the queue. Contested mentions have one band, the rest a later one."""


def plan_chunks(evaluation: Evaluation, progress: Progress) -> None:
    progress(0, "Dividing the mentions")
    with evaluation.lock():
        version = Linker.objects.values_list("version", flat=True).get(evaluation=evaluation)
        sizes = select_mentions(evaluation).values_list("docid").annotate(Count("pk")).order_by("docid")
        request_parts(evaluation, "link-chunk", [{"version": version, "docids": ids} for ids in divide(sizes)])
        evaluation.jobs.filter(kind="cluster", state=Job.State.QUEUED).delete()  # It must come after the chunks.
        request_job(evaluation, "cluster")
        request_job(evaluation, "diagnose-links")


def link_chunk(evaluation: Evaluation, progress: Progress, *, version: int, docids: list[str]) -> None:
    """Write proposals and places in the queue, unless a newer linking has been asked for. Decisions are only read."""
    current = Linker.objects.filter(evaluation=evaluation, version=version)
    linker, base = current.first(), prepare_base(evaluation, progress)
    if linker is None or base is None:
        return
    progress(0, "Linking")
    mentions = [mention.to_record() for mention in find_mentions(evaluation, "docid", docids)]
    others = _find_namesakes(evaluation, mentions) if METHODS[linker.method].is_collaborative else []
    runs = load_link_runs(evaluation, [mention.id for mention in mentions + others])
    proposals = link_mentions(
        base,
        mentions,
        load_documents(evaluation, (mention.docid for mention in mentions + others)),
        method=linker.method,
        weights=linker.weights,
        runs=runs,
        others=others,
    )
    with evaluation.lock():
        if current.exists():
            # Read afresh: people went on deciding while the chunk was linked.
            _store(linker, base, find_mentions(evaluation, "docid", docids), proposals, runs)


def _find_namesakes(evaluation: Evaluation, mentions: Sequence[records.Mention]) -> list[records.Mention]:
    namesakes = find_mentions(evaluation, "folded", (fold(mention.name) for mention in mentions))
    panels, inside = choose_panels(mention.to_record() for mention in namesakes), set(mentions)
    return [mention for panel in panels.values() for mention in panel if mention not in inside]


def _store(
    linker: Linker, base: KnowledgeBase, mentions: list[Mention], proposals: Mapping[str, Proposal], runs: list[LinkRun]
) -> None:
    rows, places = [], []
    for mention in mentions:
        proposal = proposals[mention.query_id]
        links = (run.links[mention.query_id].link for run in runs if mention.query_id in run.links)
        votes = Counter(NIL if is_nil(link) else link for link in links)
        is_contested = bool(votes.keys() - {proposal.link})
        is_lacking = mention.verdict not in ("", NIL) and base.get(mention.verdict) is None
        rows.append(
            {
                "mention": mention.pk,
                **{name: getattr(proposal, name) for name in LinkProposal.RECORD},
                "votes": votes,
                "is_contested": is_contested,
                "lacking": mention.verdict if is_lacking else "",
                "version": linker.version,
                "forecast": _choose_forecast(linker, mention, proposal),
            }
        )
        places.append((round(_BAND * (proposal.confidence + (0 if is_contested else 2))), mention.pk))
    if rows:
        insert_rows(LinkProposal, list(rows[0]), (list(row.values()) for row in rows), replace=True)
        update_rows(Task, ["position"], places)


def _choose_forecast(linker: Linker, mention: Mention, proposal: Proposal) -> Any:
    """Keep the earlier forecast once a person has decided the mention, or once the weights have learned its answer."""
    earlier = mention.suggestion.forecast if hasattr(mention, "suggestion") else None
    is_seen = mention.is_learned and linker.weights is not None
    is_reviewed = find_source(mention.outcome, is_linked=True) == Source.PERSON
    if is_seen or (is_reviewed and earlier):
        return earlier
    return [proposal.link, proposal.type, proposal.confidence, proposal.name, [c[:2] for c in proposal.choices]]
