"""Other systems' linking runs. They are listed, replaced and withdrawn as slot-filling runs are."""

from collections.abc import Collection

from kbpassess.evaluations.models import Evaluation
from kbpassess.links.linking import request_linking
from kbpassess.links.mentions import load_regions, select_mentions
from kbpassess.links.models import RunLink
from kbpassess.pool.models import Run
from kbpassess.pool.runs import select_runs
from kbpassess.work.bulk import batch
from linking.records import Link, LinkRun, Mention
from linking.spans import Regions, parse_span


def load_link_runs(evaluation: Evaluation, query_ids: Collection[str]) -> list[LinkRun]:
    """Return what each current run says of these mentions."""
    runs = {pk: (name, dict[str, Link]()) for pk, name in select_runs(evaluation).values_list("pk", "name")}
    for some in batch(query_ids):
        lines = RunLink.objects.filter(run__in=list(runs), query_id__in=some)
        for run, query_id, link, type_, confidence, mention_type in lines.values_list("run", *RunLink.COLUMNS):
            runs[run][1][query_id] = Link(link, type_, confidence, mention_type=mention_type)
    return [LinkRun(name, links) for name, links in runs.values()]


def list_spurious(evaluation: Evaluation) -> list[Mention]:
    """Return the spans that current runs found, and that are neither mentions here nor in a quote region."""
    lines = RunLink.objects.filter(run__in=select_runs(evaluation), query_id__contains=":")
    others = lines.exclude(query_id__in=select_mentions(evaluation).values("query_id"))
    spans = map(parse_span, others.order_by("query_id").values_list("query_id", flat=True).distinct())
    regions = Regions(load_regions(evaluation))
    return [Mention(str(span), "", *span) for span in spans if span and not regions.touch(span)]


def withdraw_run(run: Run, *, withdrawn: bool) -> None:
    """Withdraw or restore a run's votes. No decision is touched."""
    state = Run.State.WITHDRAWN if withdrawn else Run.State.CURRENT
    with run.evaluation.lock():
        if Run.objects.filter(pk=run.pk, state__in=Run.LISTED).exclude(state=state).update(state=state):
            request_linking(run.evaluation)
