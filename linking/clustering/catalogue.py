"""The clustering methods by name. Their code is imported when it is used, so that `--help` can describe them."""

import json
from functools import cache
from importlib.resources import files
from itertools import product
from typing import Any, NamedTuple


class Recipe(NamedTuple):
    """`method` names a `contract.Method`, or a class that makes one from `arguments`. `model` is its shipped file."""

    method: str
    model: str = ""
    arguments: tuple[str, ...] = ()


DEFAULT = "adaptive"

SIMILARITIES = ("cos", "cor", "maxent", "svm")
LINKAGES = {"slink": "single", "clink": "complete", "alink": "average"}
CRITERIA = ("i1", "i2", "e1", "g1", "h1", "h2")
FAMILIES = {
    "agglo": (*LINKAGES, *CRITERIA),
    "rbr": tuple(f"r{criterion}" for criterion in CRITERIA),
    "direct": tuple(f"d{criterion}" for criterion in CRITERIA),
}
ALGORITHMS = tuple(algorithm for family in FAMILIES.values() for algorithm in family)
CLUSTERERS = {f"{pair[0]}-{pair[1]}": pair for pair in product(ALGORITHMS, SIMILARITIES)}
CONSENSUS = ("coassoc", "ibgf", "cbgf", "hbgf")
SCHEMES = ("similarity", "algorithm", "silhouette", "trained")

_BASELINES, _PAPER = "linking.clustering.paper.baselines", "linking.clustering.paper.methods"

METHODS = {
    "adaptive": Recipe("linking.clustering.adaptive:ADAPTIVE", "adaptive"),
    "all-in-one": Recipe(f"{_BASELINES}:ALL_IN_ONE"),
    "one-each": Recipe(f"{_BASELINES}:ONE_EACH"),
    "string": Recipe(f"{_BASELINES}:BY_SPELLING"),
    "tfidf": Recipe(f"{_BASELINES}:TFIDF", "tfidf"),
    **{name: Recipe(f"{_PAPER}:Single", "similarities", pair) for name, pair in CLUSTERERS.items()},
    **{f"micc-{name}": Recipe(f"{_PAPER}:Micro", "similarities", pair) for name, pair in CLUSTERERS.items()},
    **{
        f"{kind}-{consensus}-{scheme}": Recipe(f"{_PAPER}:{maker}", "ensemble", (consensus, scheme))
        for kind, maker in (("macc", "Macro"), ("mimacc", "MicroMacro"))
        for consensus, scheme in product(CONSENSUS, SCHEMES)
    },
}
METHODS |= {
    "micc": METHODS["micc-alink-cos"],
    "macc": METHODS["macc-coassoc-silhouette"],
    "mimacc": METHODS["mimacc-coassoc-silhouette"],
}

NAMING = {
    "Method": (
        *(DEFAULT, "all-in-one", "one-each", "string", "tfidf", "micc", "macc", "mimacc"),
        *("ALGORITHM-SIMILARITY", "micc-ALGORITHM-SIMILARITY", "macc-CONSENSUS-SCHEME", "mimacc-CONSENSUS-SCHEME"),
    ),
    "ALGORITHM": ALGORITHMS,
    "SIMILARITY": SIMILARITIES,
    "CONSENSUS": CONSENSUS,
    "SCHEME": SCHEMES,
}
"""How the names are made up, for people: there are too many to list."""


@cache
def load_shipped_weights(method: str) -> dict[str, Any]:
    model = METHODS[method].model
    return json.loads(files("linking").joinpath(f"data/clusterers/{model}.json").read_bytes()) if model else {}
