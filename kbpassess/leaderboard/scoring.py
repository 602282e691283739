"""The job that stores a board, and the check that a stored one is still true."""

import json
from dataclasses import astuple, fields
from typing import NamedTuple

from django.utils import timezone

from kbpassess.evaluations.models import Evaluation
from kbpassess.jobs.models import Job
from kbpassess.jobs.queue import request_job
from kbpassess.jobs.runner import Progress
from kbpassess.leaderboard.links import mark_links, score_links
from kbpassess.leaderboard.models import Board
from kbpassess.leaderboard.slots import mark_slots, score_slots
from validation.scoring import STRICT, Leniency


class Scores(NamedTuple):
    """`job` is the latest one, unless it succeeded."""

    board: Board | None
    is_current: bool
    job: Job | None


def find_scores(evaluation: Evaluation, leniency: Leniency = STRICT, *, refresh: bool = True) -> Scores:
    """Return the stored board. With `refresh`, ask for a new one if anything has happened since."""
    flags = 0 if evaluation.is_linking else sum(flag << bit for bit, flag in enumerate(astuple(leniency)))
    # The job is read first: if it ends in between, the page looks once more, instead of waiting for nothing.
    job = evaluation.jobs.filter(kind="score", arguments={"flags": flags}).order_by("pk").last()
    board = Board.objects.filter(evaluation=evaluation, flags=flags).first()
    if board and board.moment == _mark_moment(evaluation):
        return Scores(board, True, None)
    if refresh and not (job and job.is_unfinished):
        job = request_job(evaluation, "score", flags=flags)
    return Scores(board, False, None if job and job.state == Job.State.DONE else job)


def update_board(evaluation: Evaluation, progress: Progress, flags: int) -> None:
    progress(0, "Reading the key")
    moment, scored_at = _mark_moment(evaluation), timezone.now()
    evaluation.refresh_from_db()  # Nothing that is scored may be older than the moment.
    if evaluation.is_linking:
        facts, entries = score_links(evaluation, progress)
    else:
        leniency = Leniency(*(bool(flags >> bit & 1) for bit, _ in enumerate(fields(Leniency))))
        facts, entries = score_slots(evaluation, leniency, progress)
    found = {"moment": moment, "facts": facts, "scored_at": scored_at}
    with evaluation.lock():
        board, _ = Board.objects.update_or_create(evaluation=evaluation, flags=flags, defaults=found)
        board.entries.all().delete()
        for entry in entries:
            entry.board = board
        board.entries.bulk_create(entries)


def _mark_moment(evaluation: Evaluation) -> str:
    return json.dumps((mark_links if evaluation.is_linking else mark_slots)(evaluation), default=str)
