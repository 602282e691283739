"""Generates entries that pad a real knowledge base, as the long tail of a larger encyclopaedia would.

Each is modelled on a real entry. It has that entry's name with one word changed, the gist of its first sentence, and up
to three links. A few are plain namesakes. So every common word, in names and in texts, grows with the base.
"""

import random
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from linking.records import Entry

_GIST = re.compile(r" (?:is|was|are|were) [^.]{1,120}(?=[. ])")
_NAMESAKES, _COINED, _ANCHORED = 0.03, 0.5, 0.3


class _Model(NamedTuple):
    id: str
    words: list[str]
    gist: str


class Padding:
    def __init__(self, real: Iterable[Entry], seed: int = 0) -> None:
        self._models = [
            _Model(entry.id, entry.name.split(), gist[0] if (gist := _GIST.search(entry.text)) else "")
            for entry in real
        ]
        self.real_size = len(self._models)
        self._words = [word for model in self._models for word in model.words if word.istitle()]
        self._distinct = sorted(set(self._words))
        self._random = random.Random(seed)

    def generate(self, count: int) -> Iterator[Entry]:
        draw = self._random
        for number in range(count):
            model = draw.choice(self._models)
            is_namesake = draw.random() < _NAMESAKES
            name = " ".join(model.words if is_namesake else self._change_word(model.words))
            targets = [
                f"G{draw.randrange(count)}" if draw.random() < 0.5 else draw.choice(self._models).id
                for _ in range(draw.randrange(4))
            ]
            yield Entry(
                f"G{number}",
                name,
                f"{name} ({draw.choice(self._distinct)})" if is_namesake else name,
                f"{name}{model.gist}.",
                anchors={name: int(draw.paretovariate(1.5))} if draw.random() < _ANCHORED else {},
                relations=tuple(("see also", target) for target in targets),
            )

    def _change_word(self, words: list[str]) -> list[str]:
        draw = self._random
        if draw.random() < _COINED:  # A larger base has a larger vocabulary, too.
            word = draw.choice(self._distinct)[:4] + draw.choice(self._distinct)[-4:].lower()
        else:  # Drawn by frequency, a word alone would give thousands of entries called "John".
            word = draw.choice(self._words if len(words) > 1 else self._distinct)
        at = draw.randrange(len(words))
        return [*words[:at], word, *words[at + 1 :]]
