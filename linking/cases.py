"""A mention with its candidates and their features, which is what every method starts from."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from linking.arrays import Floats
from linking.base.index import KnowledgeBase
from linking.candidates import Candidate, find_candidates
from linking.context import Context, Reading
from linking.features import describe_candidates
from linking.records import LinkRun, Mention, Variant, is_nil
from linking.reformulation import KINDS, reformulate


@dataclass(frozen=True)
class Case:
    """`name` is the mention's after reformulation. Each of `features` holds a value for each candidate."""

    mention: Mention
    context: Context
    name: str
    variants: tuple[Variant, ...]
    candidates: list[Candidate]
    features: dict[str, Floats]

    def find(self, link: str) -> int:
        """Return the place of an entry among the candidates, or the place after them, which stands for NIL."""
        return next((at for at, c in enumerate(self.candidates) if c.profile.id == link), len(self.candidates))


def study(
    base: KnowledgeBase,
    mentions: Sequence[Mention],
    documents: Mapping[str, str],
    *,
    runs: Sequence[LinkRun] = (),
    kinds: Collection[str] = KINDS,
) -> Iterator[Case]:
    """Yield a case for each mention, document by document. `kinds` are the reformulations to use."""
    by_document = defaultdict(list)
    for mention in mentions:
        by_document[mention.docid].append(mention)
    for docid, of_document in by_document.items():
        reading = Reading(base, documents.get(docid, ""))
        for mention in of_document:
            context = Context(reading, mention)
            name, variants = reformulate(mention, reading.opening, kinds)
            links = (run.links[mention.id].link for run in runs if mention.id in run.links)
            candidates = find_candidates(context, variants, sorted({link for link in links if not is_nil(link)}))
            yield Case(mention, context, name, variants, candidates, describe_candidates(context, variants, candidates))
