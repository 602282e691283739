"""Other systems' linking runs. They are listed, replaced and withdrawn as slot-filling runs are."""

from collections.abc import Collection

from kbpassess.evaluations.models import Evaluation
from kbpassess.links.linking import request_linking
from kbpassess.links.models import RunLink
from kbpassess.pool.models import Run
from kbpassess.pool.runs import select_runs
from kbpassess.work.bulk import batch
from linking.records import Link, LinkRun


def load_link_runs(evaluation: Evaluation, query_ids: Collection[str]) -> list[LinkRun]:
    """Return what each current run says of these mentions."""
    runs = {pk: (name, dict[str, Link]()) for pk, name in select_runs(evaluation).values_list("pk", "name")}
    for some in batch(query_ids):
        lines = RunLink.objects.filter(run__in=list(runs), query_id__in=some)
        for run, query_id, link, type_, confidence in lines.values_list(
            "run", "query_id", "link", "type", "confidence"
        ):
            runs[run][1][query_id] = Link(link, type_, confidence)
    return [LinkRun(name, links) for name, links in runs.values()]


def withdraw_run(run: Run, *, withdrawn: bool) -> None:
    """Withdraw or restore a run's votes. No decision is touched."""
    state = Run.State.WITHDRAWN if withdrawn else Run.State.CURRENT
    with run.evaluation.lock():
        if Run.objects.filter(pk=run.pk, state__in=Run.LISTED).exclude(state=state).update(state=state):
            request_linking(run.evaluation)
