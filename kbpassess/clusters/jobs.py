"""The jobs that cluster every name, cluster again those that a correction touched, and learn from corrections."""

from collections.abc import Sequence

from django.db.models import QuerySet

from kbpassess.clusters.documents import open_corpus
from kbpassess.clusters.grouping import has_drifted, regroup
from kbpassess.clusters.models import Clusterer, Name, Pair
from kbpassess.clusters.running import cluster_name, load_block, to_constraints
from kbpassess.clusters.state import find_names, load_state
from kbpassess.clusters.storing import find_clusterer
from kbpassess.evaluations.models import Evaluation
from kbpassess.jobs.queue import request_job
from kbpassess.jobs.runner import Progress
from linking.clustering.guided import learn


def cluster_all(evaluation: Evaluation, progress: Progress) -> None:
    progress(0, "Grouping the names")
    regroup(evaluation, mark=False)
    _cluster_names(evaluation, list(_select_names(evaluation)), progress)


def cluster_touched(evaluation: Evaluation, progress: Progress) -> None:
    if has_drifted(evaluation):
        regroup(evaluation, mark=True)
    _cluster_names(evaluation, list(_select_names(evaluation).filter(is_stale=True)), progress)
    decided = _select_decided(evaluation).count()
    due = Clusterer.objects.filter(evaluation=evaluation, next_lesson__lte=decided)
    if due.exists():
        with evaluation.lock():
            if due.update(next_lesson=decided + decided // 2):
                request_job(evaluation, "train-clusterer")


def train_clusterer(evaluation: Evaluation, progress: Progress) -> None:
    names = sorted(find_names("mention", _select_decided(evaluation).values_list("first", flat=True)))
    corpus, lessons = open_corpus(evaluation), []
    for done, name in enumerate(names):
        progress(done / len(names), "Reading the corrections")
        state = load_state(evaluation, [name])
        if constraints := to_constraints(state.ties, list(state.names)):
            lessons.append((load_block(name, list(state.names), corpus), constraints))
    if lessons:
        weights = learn(lessons)
        with evaluation.lock():
            Clusterer.objects.filter(evaluation=evaluation).update(weights=weights)
            request_job(evaluation, "cluster")


def _cluster_names(evaluation: Evaluation, names: Sequence[int], progress: Progress) -> None:
    if names:
        corpus, weights = open_corpus(evaluation), find_clusterer(evaluation).weights
        for done, name in enumerate(names):
            progress(done / len(names), "Clustering")
            cluster_name(evaluation, name, corpus, weights)


def _select_names(evaluation: Evaluation) -> "QuerySet[Name, int]":
    return Name.objects.filter(evaluation=evaluation, kind=Name.KIND).order_by("pk").values_list("pk", flat=True)


def _select_decided(evaluation: Evaluation) -> QuerySet[Pair]:
    return Pair.objects.filter(evaluation=evaluation, kind=Pair.KIND, verdict__gt="")
