"""The kinds of job, and the lanes that keep quick ones from waiting behind long ones."""

from enum import StrEnum
from typing import NamedTuple


class Lane(StrEnum):
    """A Celery queue. Within one evaluation, the jobs of a lane run oldest first and, as a rule, one at a time."""

    LONG = "long"
    QUICK = "quick"


class Kind(NamedTuple):
    """`function` is called with the evaluation, a progress callback and the job's arguments. It may run twice.

    Jobs of a `side_by_side` kind are parts of one piece of work: they need not wait for one another, and are shown,
    cancelled and retried together.
    """

    label: str
    lane: Lane
    function: str
    side_by_side: bool = False


KINDS = {
    "import": Kind("Import files", Lane.LONG, "kbpassess.uploads.importing.import_upload"),
    "rank": Kind("Rank the pool", Lane.LONG, "kbpassess.ranking.ranking.rank_pool"),
    "refit": Kind("Learn from new verdicts", Lane.QUICK, "kbpassess.ranking.ranking.refit_head"),
    "train": Kind("Train the validator", Lane.LONG, "kbpassess.ranking.training.train_validator"),
    "estimate": Kind("Estimate what is left", Lane.LONG, "kbpassess.audits.estimating.update_estimates"),
    "survey": Kind("Update the dashboard", Lane.QUICK, "kbpassess.dashboard.surveying.take_survey"),
    "rate-assessors": Kind("Measure agreement", Lane.LONG, "kbpassess.quality.figures.update_figures"),
    "replay": Kind("Replay the pool", Lane.LONG, "kbpassess.replays.replaying.replay_pool"),
    "validate": Kind("Validate the runs", Lane.LONG, "kbpassess.replays.validating.validate_runs"),
    "index": Kind("Index the knowledge base again", Lane.LONG, "kbpassess.bases.storing.prepare_base"),
    "link": Kind("Prepare to link", Lane.LONG, "kbpassess.links.chunks.plan_chunks"),
    "link-chunk": Kind("Link the mentions", Lane.LONG, "kbpassess.links.chunks.link_chunk", side_by_side=True),
    "train-linker": Kind("Train the linker", Lane.LONG, "kbpassess.links.training.retrain_linker"),
    "diagnose-links": Kind("Diagnose the linker", Lane.LONG, "kbpassess.links.diagnosing.diagnose_linker"),
    "cluster": Kind("Cluster the NIL mentions", Lane.LONG, "kbpassess.clusters.jobs.cluster_all"),
    "recluster": Kind("Update the clusters", Lane.QUICK, "kbpassess.clusters.jobs.cluster_touched"),
    "train-clusterer": Kind("Learn from corrected clusters", Lane.LONG, "kbpassess.clusters.jobs.train_clusterer"),
    "score": Kind("Score the runs", Lane.LONG, "kbpassess.leaderboard.scoring.update_board"),
}
