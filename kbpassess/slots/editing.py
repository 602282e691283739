"""Changes an evaluation's slots. Responses name their slot, so no change here touches a judgment."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

from kbpassess.errors import Conflict, Refusal
from kbpassess.evaluations.creation import claim_task
from kbpassess.evaluations.material import load_slots
from kbpassess.evaluations.models import Evaluation, Slot, TaskType
from kbpassess.formats import limits
from kbpassess.pool.models import Kit
from kbpassess.pool.runs import announce_pool_change
from kbpassess.slots.expecting import propose_slot
from kbpassess.slots.listing import list_awaiting
from kbpassess.wording import count
from validation import slots as records


def save_slot(evaluation: Evaluation, values: Mapping[str, Any], *, pk: int | None = None) -> Slot:
    """Add a slot, or change these fields of one."""
    with _change_slots(evaluation):
        slot = Slot(evaluation=evaluation, single=False) if pk is None else _find(evaluation, pk)
        if values.get("name", slot.name) != slot.name:
            _refuse_if_answered(slot, "renamed")
            values = {**values, "name": _choose_name(slot, values["name"])}
        for field, value in values.items():
            setattr(slot, field, value)
        if missing := [mark for mark in ("{entity}", "{filler}") if mark not in slot.claim]:
            raise Refusal(f"The claim lacks {' and '.join(missing)}. Write it like “{{entity}} owns {{filler}}”.")
        slot.claim = slot.claim.removesuffix(".")
        slot.keywords = list(dict.fromkeys(records.split_keywords(" ".join(slot.keywords))))
        slot.save()
    return slot


def delete_slot(evaluation: Evaluation, pk: int) -> None:
    with _change_slots(evaluation):
        slot = _find(evaluation, pk)
        _refuse_if_answered(slot, "deleted")
        slot.delete()


def adopt_slots(evaluation: Evaluation, names: Collection[str] | None = None) -> list[Slot]:
    """Take up these slots of the runs, or all of them, each with a first guess at its claim and filler type."""
    with _change_slots(evaluation):
        awaiting = [slot.name for slot in list_awaiting(evaluation)]
        if strays := sorted(set(names or ()) - set(awaiting)):
            raise Conflict(f"“{strays[0]}” does not await adoption: it is a slot already, or no run answers it.")
        guesses = (propose_slot(name, evaluation.layout.year) for name in awaiting if names is None or name in names)
        return Slot.objects.bulk_create(Slot(evaluation=evaluation, **asdict(guess)) for guess in guesses)


def adopt_first_slots(evaluation: Evaluation) -> list[str]:
    """With no slots at all there is nothing to choose between, and nothing could be judged. Return what changed."""
    if evaluation.is_linking or evaluation.slots.exists() or not list_awaiting(evaluation):
        return []
    return [f"Adopted {count(len(adopt_slots(evaluation)), 'slot')} from the runs."]


def load_preset(evaluation: Evaluation, year: int) -> list[Slot]:
    with _change_slots(evaluation):
        return add_tac_slots(evaluation, year)


def add_tac_slots(evaluation: Evaluation, year: int) -> list[Slot]:
    """Add those of the year's slots that the evaluation lacks. The rest may have been edited, and stay as they are."""
    stored, asked = load_slots(evaluation), records.tac_slots(year)
    new = (slot for name, slot in records.scorer_slots(year).items() if name not in stored)
    return Slot.objects.bulk_create(Slot(evaluation=evaluation, asked=s.name in asked, **asdict(s)) for s in new)


def store_slots(evaluation: Evaluation, slots: Iterable[records.Slot]) -> tuple[int, int]:
    """Add or update slots by name, and return how many of each. One that is no longer asked stays so."""
    stored = load_slots(evaluation)
    changed = [slot for slot in slots if stored.get(slot.name) != slot]
    Slot.objects.bulk_create(
        [Slot(evaluation=evaluation, **asdict(slot)) for slot in changed],
        update_conflicts=True,
        unique_fields=["evaluation", "name"],
        update_fields=["label", "claim", "definition", "single", "filler_type", "keywords"],
    )
    updated = sum(slot.name in stored for slot in changed)
    return len(changed) - updated, updated


@contextmanager
def _change_slots(evaluation: Evaluation) -> Iterator[None]:
    with evaluation.lock():
        claim_task(evaluation, TaskType.SLOTS)
        yield
        announce_pool_change(evaluation)


def _find(evaluation: Evaluation, pk: int) -> Slot:
    if slot := evaluation.slots.filter(pk=pk).first():
        return slot
    raise Conflict("That slot was deleted meanwhile.")


def _choose_name(slot: Slot, typed: str) -> str:
    """Spell the name as tables are read, so that their responses find the slot."""
    name = records.fold_slot_name(typed)
    if not 0 < len(name) <= limits.ID_LENGTH:
        raise Refusal(f"A slot needs a name of up to {limits.ID_LENGTH} letters, digits or underscores.")
    if name != slot.name and slot.evaluation.slots.filter(name=name).exists():
        raise Conflict(f"There is a slot named “{name}” already.")
    return name


def _refuse_if_answered(slot: Slot, change: str) -> None:
    if Kit.objects.filter(evaluation=slot.evaluation_id, slot=slot.name).exists():
        raise Conflict(f"“{slot.name}” has responses, so it cannot be {change}. Change its label, or stop asking it.")
