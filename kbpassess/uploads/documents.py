"""Imports source documents. A replaced text is kept, since verdicts were given on it."""

from collections.abc import Iterator, Mapping

from kbpassess.evaluations.material import load_documents, load_queries, select_documents
from kbpassess.evaluations.models import Document, Evaluation
from kbpassess.formats.cited import collect_cited
from kbpassess.jobs.runner import Progress
from kbpassess.links.mentions import load_mentions
from kbpassess.pool.models import Response
from kbpassess.wording import count
from kbpassess.work.bulk import insert_rows, take_turns
from validation import records

_TURN = 900


def list_needed(evaluation: Evaluation) -> set[str]:
    """Return the ids of the documents to take from a corpus: those that the evaluation cites, and those it has."""
    rows = Response.objects.filter(evaluation=evaluation).values_list(*Response.RECORD).iterator()
    cited = collect_cited(
        (records.Response(*row) for row in rows), [*load_queries(evaluation).values(), *load_mentions(evaluation)]
    )
    return cited | set(select_documents(evaluation).values_list("docid", flat=True))


def stage(evaluation: Evaluation, texts: Mapping[str, str], progress: Progress) -> int:
    """Write the new and changed documents out of sight; return how many there are."""
    evaluation.documents.filter(state=Document.State.LOADING).delete()  # Left by an import that was cut short.
    staged = 0
    for turn, docids in enumerate(take_turns(texts, _TURN)):
        progress(turn * _TURN / len(texts), "Storing documents")
        stored = load_documents(evaluation, docids)
        rows = [(evaluation.pk, d, Document.State.LOADING.value, texts[d]) for d in docids if stored.get(d) != texts[d]]
        with evaluation.lock():
            insert_rows(Document, ["evaluation", "docid", "state", "text"], rows)
        staged += len(rows)
    return staged


def publish(evaluation: Evaluation, staged: int) -> Iterator[str]:
    loading = evaluation.documents.filter(state=Document.State.LOADING)
    replaced = (
        select_documents(evaluation).filter(docid__in=loading.values("docid")).update(state=Document.State.REPLACED)
    )
    loading.update(state=Document.State.CURRENT)
    if staged > replaced:
        yield f"Added {count(staged - replaced, 'document')}."
    if replaced:
        yield f"Replaced the text of {count(replaced, 'document')}. Offsets are read against the new text."
