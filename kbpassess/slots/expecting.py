"""Which slots go with a set of files. It is free of Django, so that `check-files` reports as an upload does."""

from collections.abc import Mapping
from dataclasses import replace

from kbpassess.formats.contents import Contents
from validation.slots import Slot, guess_slot, scorer_slots


def implies_tac_slots(contents: Contents, stored: Mapping[str, Slot]) -> bool:
    """TAC's layouts bring their year's slots, unless the evaluation has slots already. Tables bring none."""
    is_own = stored or contents.slots or 0 < contents.table_runs == len(contents.runs)
    return not is_own


def propose_slot(name: str, year: int) -> Slot:
    """Return TAC's slot of that name, or else a guess. The name stays as the responses have it."""
    return scorer_slots(year).get(name) or replace(guess_slot(name), name=name)


def expect_slots(contents: Contents, stored: Mapping[str, Slot]) -> dict[str, Slot]:
    """Return the slots to hold the files against. A table's new slots are no fault: they are offered for adoption."""
    tac = scorer_slots(contents.year) if contents.year and implies_tac_slots(contents, stored) else {}
    new = {name: guess_slot(name) for name in contents.table_slots}
    return new | tac | dict(stored) | {slot.name: slot for slot in contents.slots}
