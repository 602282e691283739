"""What an admin can choose about clustering."""

from kbpassess.clusters.models import Clusterer
from kbpassess.clusters.storing import find_clusterer
from kbpassess.errors import Refusal
from kbpassess.evaluations.models import Evaluation
from kbpassess.jobs.queue import request_job


def treat_all_as_nil(evaluation: Evaluation) -> None:
    """Cluster every undecided mention, for as long as there is no knowledge base. `state.is_all_nil` reads it back."""
    if evaluation.base_id is not None:
        raise Refusal("This evaluation has a knowledge base, so the linker decides which mentions are NIL.")
    with evaluation.lock():
        Clusterer.objects.filter(pk=find_clusterer(evaluation).pk).update(is_all_nil=True)
        request_job(evaluation, "cluster")
