"""What responses and mentions share: a person's own verdicts, and an admin's view of who decided what."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any, NamedTuple

from kbpassess.desk import history
from kbpassess.work.models import Decision


class OwnVerdict(NamedTuple):
    """`request_id` is what the action `undo` takes as its target."""

    item: int
    text: str
    verdict: str
    request_id: str
    at: datetime


class Event(NamedTuple):
    user: str | None
    text: str
    at: datetime
    is_undone: bool


def describe_own(decision: Decision, text: str) -> OwnVerdict:
    action = decision.action
    value: Any = decision.value
    return OwnVerdict(decision.task_id, text, value["label"], str(action.request_id), action.created_at)


def describe_events(events: Iterable[history.Event]) -> list[Event]:
    return [
        Event(action.user.username if action.user else None, text, action.created_at, is_undone)
        for action, text, is_undone in events
    ]
