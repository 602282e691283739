"""The methods by name. Their code is imported when it is used, so that forms and `--help` can list them."""

from typing import NamedTuple


class Recipe(NamedTuple):
    """`method` names a `contract.Method`. A collaborative one also reads other documents' mentions of a name."""

    label: str
    hint: str
    method: str
    is_collaborative: bool = False
    filters_types: bool = False


DEFAULT = "joint"

METHODS = {
    "joint": Recipe(
        "Joint model",
        "Boosted trees over names, context and the document's other mentions, with NIL as one of the choices.",
        "linking.methods.joint:JOINT",
    ),
}
