"""Simulated work under the demo's own accounts, so that the team's pages have something to show."""

from datetime import timedelta
from pathlib import Path
from random import Random
from uuid import uuid4

from django.utils import timezone

from kbpassess.assessment.verdicts import judge
from kbpassess.evaluations.models import Evaluation, Membership, Role
from kbpassess.formats.folder import read_folder
from kbpassess.jobs.queue import request_job
from kbpassess.pool.models import Response
from kbpassess.team.checks import pick_checks, set_plan
from kbpassess.work.dealing import lease_next
from kbpassess.work.decisions import perform
from validation.records import RIGHT, KeyRow, Verdict

_ROUNDS, _SLIP_EVERY = 30, 7
_SECONDS_A_ROUND = (12, 40)
_PLAN = {"double_share": 30, "check_rate": 10}
_CHECKS = 20


def simulate_team(evaluation: Evaluation, folder: Path) -> None:
    """Have the assessors judge from the folder's key, with a few slips, unless anyone has done anything yet."""
    if evaluation.actions.exclude(user=None).exists():
        return
    key = {row.response: row for row in read_folder(folder).key}
    members = list(evaluation.members.filter(role=Role.ASSESSOR, user__username__startswith="demo-").order_by("pk"))
    dice, moment = Random(0), timezone.now()
    with evaluation.lock():
        evaluation.seed = 0
        evaluation.save(update_fields=["seed"])
        pick_checks(evaluation, _CHECKS)
        set_plan(evaluation, **_PLAN)
        for turn, member in enumerate(members * _ROUNDS, 1):
            for item in lease_next(member, Response.KIND, count=1):
                _judge(member, item, key[Response.objects.get(pk=item).to_record()], slips=turn % _SLIP_EVERY == 0)
        # All at one instant, they would make nonsense of pace and throughput.
        for action in evaluation.actions.exclude(user=None).order_by("-pk"):
            moment -= timedelta(seconds=dice.uniform(*_SECONDS_A_ROUND) / len(members))
            evaluation.actions.filter(pk=action.pk).update(created_at=moment)
        for kind in ("refit", "estimate"):
            request_job(evaluation, kind)


def _judge(member: Membership, item: int, row: KeyRow, *, slips: bool) -> None:
    verdict = row.verdict
    if slips:
        verdict = Verdict.WRONG if verdict is Verdict.INEXACT else Verdict.INEXACT
    eclass = row.eclass if verdict in RIGHT else None
    perform(member, uuid4(), judge, items=[item], verdict=verdict.value, eclass=eclass)
