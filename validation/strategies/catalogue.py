"""The strategies by name. Their code is imported when it is used, so that forms and `--help` can list them."""

from enum import StrEnum
from typing import NamedTuple


class Aim(StrEnum):
    """What the `live` strategy orders for. `AUTOMATIC` looks for classes until they dry up, then sharpens scores."""

    AUTOMATIC = "automatic"
    CLASSES = "classes"
    SCORES = "scores"


class Recipe(NamedTuple):
    """`builder` takes a pool and a setup. `model` names the weights that it reads. An oracle is for replay only."""

    label: str
    builder: str
    model: str = ""
    is_oracle: bool = False


DEFAULT = "live"

_ORDERINGS = "validation.strategies.orderings"

STRATEGIES = {
    "live": Recipe("Live model", "validation.live.strategy:Live", "live"),
    "paper": Recipe("The paper's validator", "validation.paper.strategy:Paper", "paper"),
    "maxmean": Recipe("MaxMean bandit", "validation.strategies.maxmean:MaxMean"),
    "votes": Recipe("Run votes", f"{_ORDERINGS}:order_by_votes"),
    "validator-confidence": Recipe("Validator, then confidence", f"{_ORDERINGS}:order_by_validator", "paper"),
    "consistency": Recipe("Runs by type consistency", f"{_ORDERINGS}:order_by_consistency"),
    "confidence": Recipe("System confidence", f"{_ORDERINGS}:order_by_confidence"),
    "f1": Recipe("Runs by true F1", f"{_ORDERINGS}:order_by_f1", is_oracle=True),
    "random": Recipe("Random", f"{_ORDERINGS}:order_at_random"),
}

TRAINERS = {"live": "validation.live.training:train", "paper": "validation.paper.training:train"}
"""Each takes a sequence of examples and returns weights."""
