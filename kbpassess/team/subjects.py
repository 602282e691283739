"""What differs between slot filling and linking, as far as a team is concerned."""

from collections.abc import Callable
from typing import NamedTuple

from django.db.models import Q, QuerySet

from kbpassess.bases.opening import name_link, open_base
from kbpassess.evaluations.models import Evaluation
from kbpassess.jobs.queue import request_job
from kbpassess.links.linking import note_correction
from kbpassess.links.mentions import LACKING
from kbpassess.links.models import Mention
from kbpassess.pool.models import VERDICT_LABELS, Response
from kbpassess.work.models import Authority, Task
from linking.records import NIL
from validation.records import RIGHT, Verdict


class Subject(NamedTuple):
    """`strata` are the sorts of verdict that a balanced set holds equally many of. `name` leads to an item's words."""

    kind: str
    unit: str
    units: str
    name: str
    item_route: str
    strata: list[Q]
    word_label: Callable[[Evaluation, str], str]
    note_change: Callable[[Evaluation], object]


_RESPONSES = Subject(
    kind=Response.KIND,
    unit="query",
    units="queries",
    name="response__filler",
    item_route="item",
    strata=[Q(verdict__in=RIGHT), Q(verdict=Verdict.WRONG), Q(verdict=Verdict.INEXACT)],
    word_label=lambda evaluation, label: VERDICT_LABELS[Verdict(label)],
    note_change=lambda evaluation: request_job(evaluation, "refit"),
)
_MENTIONS = Subject(
    kind=Mention.KIND,
    unit="document",
    units="documents",
    name="mention__name",
    item_route="review-item",
    strata=[~Q(verdict=NIL) & ~LACKING, Q(verdict=NIL)],
    word_label=lambda evaluation, label: name_link(open_base(evaluation), label),
    note_change=note_correction,
)


def find_subject(evaluation: Evaluation) -> Subject:
    return _MENTIONS if evaluation.is_linking else _RESPONSES


def select_known(evaluation: Evaluation) -> QuerySet[Task]:
    """Return the items whose verdict was imported or given by an admin, and that a person could get right."""
    subject = find_subject(evaluation)
    judged = evaluation.tasks.filter(kind=subject.kind, active=True, verdict__gt="")
    trusted = judged.filter(outcome__verdict__authority__in=[Authority.IMPORT.value, Authority.ADMIN.value])
    return trusted.filter(Q(*subject.strata, _connector=Q.OR))
