"""An evaluation's documents as the corpus that clustering reads."""

from collections.abc import Iterator, Mapping
from functools import lru_cache

from django.db.models import Count, Max

from kbpassess.evaluations.material import load_documents, select_documents
from kbpassess.evaluations.models import Evaluation
from linking.clustering.corpus import Corpus


class _Documents(Mapping[str, str]):
    def __init__(self, evaluation: Evaluation) -> None:
        self._evaluation = evaluation

    def __getitem__(self, docid: str) -> str:
        return load_documents(self._evaluation, [docid])[docid]

    def __iter__(self) -> Iterator[str]:
        return iter(select_documents(self._evaluation).values_list("docid", flat=True))

    def __len__(self) -> int:
        return select_documents(self._evaluation).count()


def open_corpus(evaluation: Evaluation) -> Corpus:
    """Each process works out the statistics once, and again when the documents change."""
    mark = select_documents(evaluation).aggregate(Count("pk"), Max("pk"))
    return _open_marked(evaluation, (evaluation.created_at, *mark.values()))


@lru_cache(maxsize=2)
def _open_marked(evaluation: Evaluation, mark: tuple[object, ...]) -> Corpus:
    return Corpus(_Documents(evaluation))
