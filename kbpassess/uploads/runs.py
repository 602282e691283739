"""Imports runs. A run replaces the one of the same name; judgments belong to responses, so none is lost."""

from collections.abc import Iterator, Sequence

from kbpassess.evaluations.models import Evaluation
from kbpassess.jobs.runner import Progress
from kbpassess.pool.models import Run, RunLine
from kbpassess.pool.responses import store_responses
from kbpassess.wording import count
from kbpassess.work.bulk import insert_rows, take_turns
from kbpassess.work.models import fingerprint
from validation import records
from validation.layouts import Layout
from validation.pool import merge_runs


def stage(evaluation: Evaluation, layout: Layout, runs: Sequence[records.Run], progress: Progress) -> list[Run]:
    """Write the new and changed runs out of sight, and return them."""
    evaluation.runs.filter(state=Run.State.LOADING).delete()  # Left by an import that was cut short.
    current = set(evaluation.runs.filter(state=Run.State.CURRENT).values_list("name", "checksum"))
    checksums = {run.name: fingerprint(repr([(*line.response, *line[1:3]) for line in run.lines])) for run in runs}
    runs = [run for run in runs if (run.name, checksums[run.name]) not in current]

    responses, index = merge_runs(runs, layout)
    ids = store_responses(evaluation, layout, responses, lambda share: progress(0.6 * share, "Pooling responses"))

    staged = Run.objects.bulk_create(
        Run(
            evaluation=evaluation,
            name=r.name,
            team=r.team,
            state=Run.State.LOADING,
            checksum=checksums[r.name],
            size=len(r.lines),
        )
        for r in runs
    )
    lines = ((stored.pk, line) for stored, run in zip(staged, runs, strict=True) for line in run.lines)
    rows = ((pk, ids[i], line.confidence, line.candidate) for (pk, line), i in zip(lines, index.tolist(), strict=True))
    done = 0
    for chunk in take_turns(rows):
        progress(0.6 + 0.4 * done / len(index), "Storing runs")
        with evaluation.lock():
            insert_rows(RunLine, ["run", "response", "confidence", "candidate"], chunk)
        done += len(chunk)
    return staged


def publish(evaluation: Evaluation, staged: Sequence[Run]) -> Iterator[str]:
    earlier = evaluation.runs.filter(state__in=Run.LISTED, name__in=[run.name for run in staged])
    teams = dict(earlier.values_list("name", "team"))
    earlier.update(state=Run.State.REPLACED)
    for run in staged:
        run.state, run.team = Run.State.CURRENT, teams.get(run.name, run.team)  # An admin may have regrouped it.
        run.save(update_fields=["state", "team"])
    if added := [run for run in staged if run.name not in teams]:
        yield f"Added {count(len(added), 'run')} with {count(sum(run.size for run in added), 'line')}."
    if teams:
        yield f"Replaced {count(len(teams), 'run')}: {', '.join(sorted(teams))}. Every judgment is kept."
