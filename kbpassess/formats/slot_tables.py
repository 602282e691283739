"""An evaluation's own slots, as a table."""

from collections.abc import Iterable
from dataclasses import asdict, replace

from kbpassess.formats import limits
from kbpassess.formats.grids import Columns, Record, choose_grids, open_grids, spell
from kbpassess.formats.problems import BadInputError, Report, quote
from kbpassess.formats.spreadsheets import restore_text, write_csv
from validation.slots import FILLER_TYPES, Slot, fold_slot_name, guess_slot, split_keywords

_COLUMNS = Columns(
    {
        "name": "name slot slot_name | relation predicate property id",
        "label": "label | title",
        "claim": "claim",
        "definition": "definition | description guideline",
        "single": "single single_or_list single_valued cardinality | quantity values answers",
        "filler_type": "filler_type value_type answer_type | type filler range",
        "keywords": "keywords | triggers cues",
    },
    needed=("name",),
)
_IS_SINGLE = {
    **dict.fromkeys(("single", "single-valued", "one", "yes", "y", "true", "1", "x"), True),
    **dict.fromkeys(("list", "list-valued", "many", "multiple", "no", "n", "false", "0"), False),
}
_TYPES = {
    **{name: name for name in FILLER_TYPES},
    "per": "person",
    "org": "organization",
    "organisation": "organization",
    "string": "text",
    "name": "any_name",
    **dict.fromkeys(("place", "location", "gpe"), "organization_or_place"),
}


def read_slots(name: str, data: bytes, report: Report) -> list[Slot]:
    """Bad input never raises: it goes into the report. What a row leaves out is as `guess_slot` has it."""
    slots: dict[str, Slot] = {}
    try:
        grids = choose_grids(open_grids(name, data, _COLUMNS), _COLUMNS, name, report)
        records = [row for grid in grids for row in grid.read(_COLUMNS, name, report)]
        if not records:
            raise BadInputError("The table lists no slots.", "Give each slot a row under the header.")
    except BadInputError as error:
        report.error(name, error.line, error.message, error.remedy)
        return []
    for number, record in records:
        try:
            slot = _parse_slot(record)
            if slots.setdefault(slot.name, slot) != slot:
                raise BadInputError(f"Two different slots are named {quote(slot.name)}.", "Keep one of the rows.")
        except BadInputError as error:
            report.error(name, number, error.message, error.remedy)
    return list(slots.values())


def write_slots(slots: Iterable[Slot]) -> str:
    """Return CSV that `read_slots` reads back."""
    rows = (
        asdict(slot) | {"single": "single" if slot.single else "list", "keywords": " ".join(slot.keywords)}
        for slot in slots
    )
    return write_csv(list(_COLUMNS.names), rows)


def _parse_slot(record: Record) -> Slot:
    if isinstance(words := record.get("keywords"), list):
        record["keywords"] = " ".join(spell(word, "keyword") for word in words)
    cells = {field: restore_text(spell(record.get(field), field)).strip() for field in _COLUMNS.names}
    cells["label"] = " ".join(cells["label"].split())
    name = fold_slot_name(cells["name"])
    if not name:
        raise BadInputError("The slot has no name.", "Fill it in, or remove the row.")
    limits.check_lengths(ids=(name, cells["label"]), fields=tuple(cells.values()))
    guess = guess_slot(cells["name"], label=cells["label"])
    single = _IS_SINGLE.get(cells["single"].lower() or "list")
    if single is None:
        raise BadInputError(f"{quote(cells['single'])} is neither single nor list.", "Write single or list.")
    filler_type = _TYPES.get("_".join(cells["filler_type"].lower().split()) or guess.filler_type)
    if filler_type is None:
        message = f"{quote(cells['filler_type'])} is not a filler type."
        raise BadInputError(message, f"Write one of {', '.join(FILLER_TYPES)}.")
    claim = cells["claim"] or guess.claim
    if "{entity}" not in claim or "{filler}" not in claim:
        raise BadInputError(f"The claim {quote(claim)} lacks a part.", "Put {entity} and {filler} in it.")
    keywords = split_keywords(cells["keywords"]) if "keywords" in record else guess.keywords
    return replace(
        guess, claim=claim, definition=cells["definition"], single=single, filler_type=filler_type, keywords=keywords
    )
