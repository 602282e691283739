"""Holds a history against an evaluation, before anything that people see is written."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Count

from kbpassess.assessment.additions import add_answer
from kbpassess.clusters.models import Name
from kbpassess.errors import Refusal
from kbpassess.evaluations.models import Evaluation
from kbpassess.formats.exports.history import Act, History, Step, Subject
from kbpassess.formats.exports.rows import AS_EXPORTED
from kbpassess.formats.problems import BadInputError, Report, quote
from kbpassess.histories.places import Place
from kbpassess.histories.subjects import LinkFinder, SlotFinder
from kbpassess.histories.values import PLACED, parse_value
from kbpassess.pool.models import Response
from kbpassess.work.models import Authority, Decision
from kbpassess.work.outcomes import SENT_BACK
from validation.layouts import Layout


class Entry(NamedTuple):
    """A decision that has been checked. Its `task` is still a subject if that is a pair or a name."""

    task: int | Subject
    aspect: str
    value: Any


@dataclass
class Plan:
    finder: SlotFinder | LinkFinder
    acts: dict[Act, list[Entry]] = field(default_factory=dict)
    places: dict[int, Place] = field(default_factory=dict)


class Overlap(NamedTuple):
    """`twins` are imports of the same key that were made both here and in the history, by their ids here."""

    new: list[Act]
    twins: dict[int, Act]


def add_missing_responses(finder: SlotFinder, history: History, *, has_runs: bool) -> None:
    """A key and an assessor's own finds bring responses that no run gave. With no runs at all, so does every row."""
    finder.add_responses(
        dict.fromkeys(
            subject
            for _, (act, subject, *_) in history.steps
            if act and subject.task == Response.KIND
            if not has_runs or act.authority == Authority.IMPORT or act.kind == add_answer.__name__
        )
    )


def plan_import(history: History, finder: SlotFinder | LinkFinder, layout: Layout, report: Report) -> Plan:
    plan = Plan(finder)
    people = {step.act.person for _, step in history.steps if step.act} - {""}
    for line, step in history.steps:
        entries = plan.acts.setdefault(step.act, []) if step.act else []
        if step.act and not (step.subject.task or step.aspect):
            continue
        try:
            task = finder.find(step.subject) or step.subject
            value = parse_value(step, layout)
            if step.aspect == SENT_BACK and value["of"] not in (None, *people):
                raise BadInputError(f"{quote(value['of'])} has done nothing in this history.", AS_EXPORTED)
            if isinstance(finder, LinkFinder):
                value = _find_mentions(step, value, finder)
        except BadInputError as error:
            report.error(history.file, line, error.message, error.remedy)
            continue
        if step.aspect == PLACED and isinstance(task, int):
            plan.places[task] = Place(str(step.value), value["name"], value["title"], value["gold"])
        else:
            entries.append(Entry(task, step.aspect, value))
    return plan


def _find_mentions(step: Step, value: Any, finder: LinkFinder) -> Any:
    if step.aspect == PLACED:
        finder.check_name(value["name"])
    elif step.subject.task == Name.KIND and isinstance(value, dict):
        return value | {"mentions": [finder.find_mention(query) for query in value["mentions"]]}
    return value


def find_overlap(evaluation: Evaluation, plan: Plan) -> Overlap:
    """The evaluation's own actions must be how the history begins, or else include all of it.

    Two lines of work cannot be joined: each numbers classes and clusters in its own way, and the later would overrule.
    """
    rows = evaluation.actions.order_by("pk").annotate(size=Count("decisions"))
    ours: dict[UUID, tuple[int, int, int]] = {
        request: (pk, authority, size)
        for request, pk, authority, size in rows.values_list("request_id", "pk", "authority", "size")
    }
    acts = list(plan.acts)
    if all(act.id in ours and ours[act.id][2] >= len(plan.acts[act]) for act in acts):
        return Overlap([], {})
    twins = {}
    for at, (request, (pk, authority, size)) in enumerate(ours.items()):
        act = acts[at] if at < len(acts) else None
        if act and act.id == request and size == len(plan.acts[act]):
            continue
        is_import = act and act.id not in ours and act.authority == authority == Authority.IMPORT
        if not (act and is_import and _is_twin(pk, plan.acts[act])):
            raise Refusal(
                "This evaluation has judgments of its own that the history lacks, and the two cannot be joined. "
                "Import the history into a new evaluation with the same files."
            )
        twins[pk] = act
    return Overlap(acts[len(ours) :], twins)


def _is_twin(action: int, entries: Sequence[Entry]) -> bool:
    ours = Decision.objects.filter(action=action).values_list(*Entry._fields)
    return {(task, aspect): value for task, aspect, value in ours} == {entry[:2]: entry.value for entry in entries}
