"""A decision's value as a history spells it, and back. What comes back is checked, since pages will trust it."""

import re
from collections.abc import Callable, Collection
from typing import Any

from kbpassess.assessment.second_pass import CONFIRMED
from kbpassess.clusters import models as clusters
from kbpassess.formats import limits
from kbpassess.formats.exports.history import Step
from kbpassess.formats.exports.rows import AS_EXPORTED, parse_choice, parse_number
from kbpassess.formats.problems import BadInputError, quote
from kbpassess.links.models import CLUSTER, Mention
from kbpassess.pool.models import CLASS, CLASS_MENTION, MIXED, Kit, Response
from kbpassess.work.models import Authority
from kbpassess.work.outcomes import BLIND, CHECK, FLAG, PRACTICE, SENT_BACK, SKIP, VERDICT
from linking.records import NIL, is_nil
from validation.layouts import Layout

PERSONAL = (BLIND, CHECK, PRACTICE, SKIP)
"""These aspects end in the id of whoever acted, which a history leaves out."""

PLACED = "placed"
"""No decision, but where a mention stood among the NIL clusters when the history was exported."""

_YES = "yes"
_KNOWN = re.compile(r"known:\d{1,9}", re.ASCII)
_ITEMS = (Response.KIND, Mention.KIND, clusters.Pair.KIND)
_ANSWERS = (VERDICT, *(prefix.removesuffix(":") for prefix in (BLIND, CHECK, PRACTICE)))

Test = Callable[[Any], bool]


def _is_text(value: Any) -> bool:
    return isinstance(value, str)


def _is_word(value: Any) -> bool:
    return isinstance(value, str) and len(value) <= limits.ID_LENGTH and len(value.split()) <= 1


def _is_truth(value: Any) -> bool:
    return isinstance(value, bool)


def _are_texts(value: Any) -> bool:
    return isinstance(value, list) and all(map(_is_text, value))


_DETAILS: dict[str, Test] = {
    "marks": lambda marks: isinstance(marks, dict) and all(map(_is_word, marks.values())),
    "class": lambda number: type(number) is int,
    CLASS_MENTION: _is_word,
    "type": _is_word,
    "upheld": _are_texts,
    "settles": _is_truth,
    "note": _is_text,
    "of": lambda person: person is None or _is_text(person),
    "mentions": _are_texts,
    "holds": _is_truth,
    "name": _is_text,
    "title": _is_text,
    "gold": _is_word,
}


def spell_value(value: Any) -> tuple[str | int, dict[str, Any] | None]:
    """Return the value's cell and its details. Both are empty where a decision clears its aspect."""
    if isinstance(value, dict):
        return value.get("label", ""), {name: detail for name, detail in value.items() if name != "label"}
    return _YES if value is True else "" if value is None else value, None


def parse_value(step: Step, layout: Layout) -> Any:
    """Return the value as it is stored, except that people and mentions are still named."""
    task, aspect, text = step.subject.task, step.aspect, str(step.value)
    if (step.act is None) != (aspect == PLACED):
        raise BadInputError("Only a mention's place in a cluster comes without an action.", AS_EXPORTED)
    if task in _ITEMS and aspect in _ANSWERS:
        return _parse_answer(step, layout) if text or step.details or aspect != VERDICT else None
    if task in _ITEMS and aspect == SENT_BACK:
        return _check_details(step, needed=["note", "of"])
    if task in _ITEMS and f"{aspect}:" == SKIP:
        return parse_choice(text, "value", {_YES: True}) if text else None
    if (task, aspect) == (Response.KIND, CLASS):
        return parse_number(text, "class") if text else None
    if task == Kit.KIND and _KNOWN.fullmatch(aspect):
        return parse_choice(text, "value", {_YES: True, MIXED: MIXED}) if text else None
    if (task, aspect) == (clusters.Name.KIND, clusters.CONFIRMED):
        return _check_details(step, needed=["mentions", "holds"])
    if task == Mention.KIND and aspect in (CLUSTER, PLACED):
        if text and not (is_nil(text) and _is_word(text)):
            raise BadInputError(f"{quote(text)} is not a NIL cluster's id.", AS_EXPORTED)
        return _check_details(step, needed=["name", "title", "gold"]) if aspect == PLACED else text or None
    is_label = task == clusters.Name.KIND and aspect.startswith(f"{clusters.LABEL}{NIL}") and _is_word(aspect)
    if is_label or (task in _ITEMS and aspect == FLAG) or (task, aspect) == (Kit.KIND, CONFIRMED):
        return text or None
    raise BadInputError(f"A task of the kind {quote(task)} has no aspect {quote(aspect)}.", AS_EXPORTED)


def _parse_answer(step: Step, layout: Layout) -> dict[str, Any]:
    label, needed = str(step.value).strip(), []
    if step.subject.task == Response.KIND:
        label = parse_choice(label, "verdict", {verdict: verdict.value for verdict in layout.verdicts})
        if step.aspect == VERDICT:
            needed = ["marks", "class"] if step.act and step.act.authority == Authority.IMPORT else ["marks"]
    elif step.subject.task == clusters.Pair.KIND:
        label = parse_choice(label, "verdict", {word: word for word in (clusters.SAME, clusters.DIFFERENT)})
    elif not (label and _is_word(label)):
        raise BadInputError(f"{quote(label)} is neither an entry's id nor NIL.", AS_EXPORTED)
    return {"label": label, **_check_details(step, needed=needed)}


def _check_details(step: Step, *, needed: Collection[str]) -> dict[str, Any]:
    details = step.details or {}
    for name in [*needed, *details]:
        if not (name in details and name in _DETAILS and _DETAILS[name](details[name])):
            raise BadInputError(f"The detail {quote(name)} is missing, unknown or of the wrong form.", AS_EXPORTED)
    return details
