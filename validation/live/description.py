"""Everything that the live model knows about a pool before any verdict."""

import numpy as np

from linking.arrays import Floats
from validation.features.columns import Columns
from validation.features.kinship import relate_answers
from validation.features.memory import Memory
from validation.live.families import FAMILIES, describe_pool, describe_text
from validation.live.learner import Priors, apply_priors
from validation.live.second_look import look_again
from validation.passages import read_passages
from validation.pool import Pool


class Description:
    """`plain` families need no documents, `text` ones do, and `novelty` ones tell whether a class would be new."""

    def __init__(self, pool: Pool) -> None:
        self.has_document = np.array([response.docid in pool.documents for response in pool.responses], dtype=bool)
        # First, so that the passages are freed before the rest takes its memory.
        self.text = describe_text(pool, read_passages(pool), self.has_document) if self.has_document.any() else {}
        kinship = relate_answers(pool)
        self.memory = Memory(pool, kinship)
        self.plain = describe_pool(pool, kinship)
        self._pool = pool
        self.novelty = {name: self.plain[name] for name in ("base", "slot")}

    def select(self, part: str) -> dict[str, Columns]:
        return self.plain | self.text if part == "text" else self.plain

    def look_again(self, part: str, priors: Priors) -> dict[str, Floats]:
        families = {name: columns for name, columns in self.select(part).items() if not FAMILIES[name].local}
        shares = {name: apply_priors(priors, name, columns) for name, columns in families.items()}
        return look_again(self._pool, families, shares)
