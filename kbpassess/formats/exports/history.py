"""A history as a table: a row for each decision, in the order in which they were made.

It holds no database id. Tasks are named by their content, people by their user names, and actions by their request ids.
"""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple
from uuid import UUID

from kbpassess.formats.exports.keys import RESPONSE
from kbpassess.formats.exports.rows import (
    AS_EXPORTED,
    Cells,
    name_columns,
    parse_choice,
    parse_number,
    read_table,
    write_table,
)
from kbpassess.formats.grids import spell
from kbpassess.formats.problems import BadInputError, Report, quote

ROLES = ("import", "assessor", "admin")
"""By authority, the lowest first."""

NAME_LENGTH = 150
_KIND_LENGTH = 30
_YEARS = range(2000, 3000)
_SLOTS_ONLY = ("slot", "filler", *RESPONSE[4:], "hop")
_NAMES = (
    *("step", "time", "person", "role", "action", "task", "entity", "slot", "filler", "other", "aspect", "value"),
    *("details", "document", "quote", "query", *RESPONSE[4:7], "hop", "action_id", "undoes"),
)
COLUMNS = name_columns(_NAMES, optional=[*_SLOTS_ONLY, "other"])


class Act(NamedTuple):
    """An action. `person` is empty for an import by command."""

    id: UUID
    time: datetime
    person: str
    authority: int
    kind: str
    undoes: UUID | None


class Subject(NamedTuple):
    """A task, by what it is about. `other` is a pair's second mention, and `hop` marks a Cold Start kit's."""

    task: str = ""
    entity: str = ""
    query: str = ""
    slot: str = ""
    filler: str = ""
    document: str = ""
    filler_offsets: str = ""
    entity_offsets: str = ""
    justification_offsets: str = ""
    quote: str = ""
    other: str = ""
    hop: str = ""


class Step(NamedTuple):
    """A decision. An action that made none has no subject, and a mention's place in a NIL cluster has no action."""

    act: Act | None
    subject: Subject = Subject()
    aspect: str = ""
    value: str | int = ""
    details: dict[str, Any] | None = None


@dataclass(frozen=True)
class History:
    """`steps` come with their lines."""

    file: str
    steps: list[tuple[int, Step]]


def write_history(steps: Iterable[Step], format: str, *, is_linking: bool) -> Iterator[str]:
    columns = [name for name in _NAMES if name not in (_SLOTS_ONLY if is_linking else ("other",))]
    return write_table(columns, (_to_cells(number, step) for number, step in enumerate(steps, 1)), format)


def _to_cells(number: int, step: Step) -> dict[str, object]:
    details = json.dumps(step.details, ensure_ascii=False, sort_keys=True) if step.details else ""
    cells = {"step": number, **step.subject._asdict(), "aspect": step.aspect, "value": step.value, "details": details}
    if act := step.act:
        cells |= {
            "time": act.time.astimezone(UTC).isoformat(timespec="microseconds"),
            "person": act.person,
            "role": ROLES[act.authority],
            "action": act.kind,
            "action_id": str(act.id),
            "undoes": str(act.undoes or ""),
        }
    return cells


def read_history(file: str, data: bytes, report: Report) -> History:
    """The step numbers give the order, so a spreadsheet may have sorted the rows by anything."""
    rows = sorted(read_table(file, data, COLUMNS, _parse_row, report), key=lambda row: row[1][0])
    for (earlier, (before, _)), (line, (number, _)) in pairwise(rows):
        if number == before:
            report.error(file, line, f"Line {earlier} has step {number} too.", "Keep each history in its own file.")
    history = History(file, [(line, step) for line, (_, step) in rows])
    if not report.failed:
        _check_actions(history, report)
        if rows and (missing := rows[-1][1][0] - len(rows)) > 0:
            message = f"{missing:,} of the history's steps are missing."
            report.warn(file, None, message, "If the rows were filtered by mistake, export the history again.")
    return history


def _check_actions(history: History, report: Report) -> None:
    standing: dict[UUID, bool] = {}
    last = None
    for line, (act, *_) in history.steps:
        if act is None or act == last:
            continue
        if act.id in standing:
            report.error(history.file, line, "The row's action has other details in an earlier step.", AS_EXPORTED)
        elif act.undoes:
            if not standing.get(act.undoes):
                report.error(history.file, line, "The row undoes no earlier action that stands.", AS_EXPORTED)
            standing[act.undoes] = False
        standing[act.id], last = not act.undoes, act


def _parse_row(cells: Cells) -> tuple[int, Step]:
    subject = Subject._make(cells[name] for name in Subject._fields)
    fields = (cells[name].strip() for name in ("action_id", "time", "person", "role", "action", "undoes"))
    act = _parse_act(*fields) if cells["action_id"].strip() else None
    step = Step(act, subject, cells["aspect"].strip(), cells["value"], _parse_details(cells["details"]))
    return parse_number(cells["step"], "step"), step


@lru_cache(maxsize=1)  # An imported key is one action of very many rows.
def _parse_act(action_id: str, time: str, person: str, role: str, kind: str, undoes: str) -> Act:
    authority = parse_choice(role, "role", {name: authority for authority, name in enumerate(ROLES)})
    if len(person) > NAME_LENGTH or (authority and not person):
        raise BadInputError(f"{quote(person)} cannot be a person's name.", f"Write 1 to {NAME_LENGTH} characters.")
    if not 0 < len(kind) <= _KIND_LENGTH:
        raise BadInputError(f"{quote(kind)} is not an action.", AS_EXPORTED)
    return Act(_parse_id(action_id), _parse_time(time), person, authority, kind, _parse_id(undoes) if undoes else None)


def _parse_id(text: str) -> UUID:
    try:
        return UUID(text)
    except ValueError as error:
        raise BadInputError(f"{quote(text)} is not an action's id.", AS_EXPORTED) from error


def _parse_time(text: str) -> datetime:
    try:
        time = datetime.fromisoformat(text)
    except ValueError:
        time = None
    if time is None or time.tzinfo is None or time.year not in _YEARS:
        raise BadInputError(f"{quote(text)} is not a time with its zone.", "Write it as 2025-03-09T14:05:00+00:00.")
    return time


def _parse_details(text: str) -> dict[str, Any] | None:
    try:
        details = json.loads(text.strip() or "{}")
        spell(json.dumps(details, ensure_ascii=False, allow_nan=False), "details")
    except (ValueError, RecursionError):
        details = None
    if not isinstance(details, dict) or "\\u0000" in text.replace("\\\\", ""):
        raise BadInputError(f"The details {quote(text)} are not a JSON object.", AS_EXPORTED)
    return details or None
