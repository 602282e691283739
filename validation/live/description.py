"""Everything that the live model knows about a pool before any verdict."""

import numpy as np

from validation.features.kinship import relate_answers
from validation.features.memory import Memory
from validation.live.families import describe_pool, describe_text
from validation.passages import read_passages
from validation.pool import Pool


class Description:
    """`plain` families need no documents, `text` ones do, and `novelty` ones tell whether a class would be new."""

    def __init__(self, pool: Pool) -> None:
        kinship, passages = relate_answers(pool), read_passages(pool)
        self.memory = Memory(pool, kinship)
        self.has_document = np.array([response.docid in pool.documents for response in pool.responses], dtype=bool)
        self.plain = describe_pool(pool, kinship)
        self.text = describe_text(pool, passages, self.has_document) if self.has_document.any() else {}
        self.novelty = {name: self.plain[name] for name in ("base", "slot")}
