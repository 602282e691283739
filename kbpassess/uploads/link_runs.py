"""Imports other systems' linking runs. `runs.publish` puts them in place of those with the same names."""

from collections.abc import Sequence

from kbpassess.evaluations.models import Evaluation
from kbpassess.jobs.runner import Progress
from kbpassess.links.models import RunLink
from kbpassess.pool.models import Run
from kbpassess.work.bulk import insert_rows, take_turns
from kbpassess.work.models import fingerprint
from linking.records import LinkRun


def stage(evaluation: Evaluation, runs: Sequence[LinkRun], progress: Progress) -> list[Run]:
    """Write the new and changed runs out of sight, and return them."""
    evaluation.runs.filter(state=Run.State.LOADING).delete()  # Left by an import that was cut short.
    current = set(evaluation.runs.filter(state=Run.State.CURRENT).values_list("name", "checksum"))
    staged = []
    for done, (name, links) in enumerate(runs):
        progress(done / len(runs), "Storing runs")
        lines = [(key, *link[:3], link.mention_type) for key, link in sorted(links.items())]
        checksum = fingerprint(repr([line if line[-1] else line[:-1] for line in lines]))
        if (name, checksum) in current:
            continue
        run = evaluation.runs.create(name=name, team=name, state=Run.State.LOADING, checksum=checksum, size=len(lines))
        for some in take_turns((run.pk, *line) for line in lines):
            with evaluation.lock():
                insert_rows(RunLink, ["run", *RunLink.COLUMNS], some)
        staged.append(run)
    return staged
