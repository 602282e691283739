from collections import Counter
from dataclasses import replace

import pytest

from validation.slots import FILLER_TYPES, YEARS, Slot, scorer_slots, tac_slots

EVERY_SLOT = {name: slot for year in YEARS for name, slot in scorer_slots(year).items()}


@pytest.mark.parametrize(("year", "personal"), [(2010, 26), (2011, 26), (2012, 26), (2013, 25), (2014, 25)])
def test_queries_ask_their_years_slots(year: int, personal: int) -> None:
    slots = tac_slots(year).values()
    assert Counter(slot.entity_type for slot in slots) == {"PER": personal, "ORG": 16}
    assert Counter(slot.entity_type for slot in slots if slot.single) == {"PER": 11, "ORG": 7}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("per:stateorprovinces_of_residence", "per:statesorprovinces_of_residence"),
        ("org:top_members/employees", "org:top_members_employees"),
        ("org:number_of_employees/members", "org:number_of_employees_members"),
        ("org:political/religious_affiliation", "org:political_religious_affiliation"),
        ("org:founded", "org:date_founded"),
        ("org:dissolved", "org:date_dissolved"),
    ],
)
def test_a_slot_renamed_in_2012_keeps_its_meaning(old: str, new: str) -> None:
    before, after = tac_slots(2011), tac_slots(2012)
    assert replace(before[old], name=new) == after[new]
    assert new not in before
    assert old not in after


def test_employment_and_membership_merge_in_2013() -> None:
    assert tac_slots(2012).keys() - tac_slots(2013).keys() == {"per:employee_of", "per:member_of"}
    assert tac_slots(2013).keys() - tac_slots(2012).keys() == {"per:employee_or_member_of"}


@pytest.mark.parametrize(("year", "count"), [(2010, 0), (2011, 0), (2012, 4), (2013, 16), (2014, 16)])
def test_scorers_know_list_slots_that_no_query_asks(year: int, count: int) -> None:
    asked, known = tac_slots(year), scorer_slots(year)
    assert asked.items() <= known.items()
    assert [slot.single for name, slot in known.items() if name not in asked] == [False] * count


def test_an_unknown_year_is_refused() -> None:
    with pytest.raises(ValueError, match="2010 to 2016, not for 2009"):
        tac_slots(2009)


@pytest.mark.parametrize(("name", "expected"), [("gpe:pos-from", "GPE"), ("drug:dose", ""), ("org", "")])
def test_entity_type_comes_from_the_prefix(name: str, expected: str) -> None:
    assert replace(EVERY_SLOT["per:age"], name=name).entity_type == expected


@pytest.mark.parametrize("slot", EVERY_SLOT.values(), ids=list(EVERY_SLOT))
def test_every_slot_is_fully_described(slot: Slot) -> None:
    assert slot.label
    assert slot.claim.count("{entity}") == slot.claim.count("{filler}") == 1
    assert not slot.claim.endswith(".")
    assert 40 < len(slot.definition) < 250
    assert slot.filler_type in FILLER_TYPES
    assert 10 <= len(set(slot.keywords)) == len(slot.keywords) <= 30
    assert all(word.isalpha() and word.islower() for word in slot.keywords)
