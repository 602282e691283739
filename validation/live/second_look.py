"""What can be said of a response once the trained weights have given every response its first odds.

The text then tells which runs are good, and which of an entity's rival answers is the likeliest.
"""

from collections.abc import Mapping

import numpy as np
from scipy.special import expit, logit

from linking.arrays import Floats
from validation.features.columns import Columns
from validation.features.support import average, find_best
from validation.features.votes import find_group_maximum, rank_confidences
from validation.pool import Pool, combine_groups

_MEASURED = ("votes", "rivals", "other uses", "consistency", "run signs", "confidence")


def look_again(pool: Pool, families: Mapping[str, Columns], shares: Mapping[str, Floats]) -> dict[str, Floats]:
    """Return the features for the trees. `shares` is what each family adds to the first odds."""
    odds, lines = np.sum(list(shares.values()), axis=0), pool.lines
    chance = expit(odds)[lines.response].clip(1e-6, 1 - 1e-6)
    quality = average(lines.run, chance, 0.2)
    thirds = (3 * rank_confidences(pool)).astype(np.int64)
    qualities = {
        "run": quality,
        "run in this slot": average(combine_groups(lines.run, pool.slot[lines.response]), chance, quality),
        "run at this confidence": average(combine_groups(lines.run, thirds), chance, quality),
    }
    groups = {
        "answer": pool.answer,
        "kit": pool.kit,
        "query and filler": combine_groups(pool.query, pool.filler),
        "slot, filler and document": combine_groups(pool.slot, pool.filler, pool.document),
    }
    return {
        "odds": odds,
        "single": 1.0 * pool.is_single,
        **{f"best {name}": find_best(pool, pool.answer, logit(values)) for name, values in qualities.items()},
        **{f"behind the best for its {name}": find_group_maximum(g, odds) - odds for name, g in groups.items()},
        **{f"odds from {name}": share for name, share in shares.items()},
        **{
            name: values
            for family in _MEASURED
            for name, values in zip(families[family].names, families[family].patterns.T, strict=True)
        },
    }
