"""Weights learnt from an admin's earlier evaluations, to start from in place of the shipped ones."""

from collections.abc import Collection

from django.db.models import Exists, OuterRef, QuerySet

from kbpassess.accounts.models import User
from kbpassess.errors import Refusal
from kbpassess.evaluations.models import Evaluation, Membership, Role
from kbpassess.jobs.queue import cancel_job, request_job
from kbpassess.jobs.runner import Progress
from kbpassess.pool.models import Response
from kbpassess.ranking.models import Training
from kbpassess.ranking.policy import find_policy, revise_policy
from kbpassess.reports.collection import load_collection
from kbpassess.work.models import Task
from validation.strategies.building import choose_weights, train_weights
from validation.strategies.catalogue import STRATEGIES, TRAINERS
from validation.strategies.contract import Example, Weights


def load_weights(evaluation: Evaluation, strategy_name: str) -> Weights | None:
    """Return the evaluation's own trained weights for a strategy, else the shipped ones; None if it reads none."""
    training = find_policy(evaluation).training
    trained = training.weights if training and training.weights else {}
    return trained.get(STRATEGIES[strategy_name].model) or choose_weights(strategy_name)


def select_sources(evaluation: Evaluation, user: User) -> QuerySet[Evaluation]:
    """Return the other evaluations that the user administers and whose pools have verdicts."""
    judged = Task.objects.filter(evaluation=OuterRef("pk"), kind=Response.KIND, active=True, verdict__gt="")
    administered = Evaluation.objects.filter(Exists(judged), members__user=user, members__role=Role.ADMIN)
    return administered.filter(deleted_at=None).exclude(pk=evaluation.pk).order_by("name")


def request_training(member: Membership, names: Collection[str]) -> None:
    sources = [source for source in select_sources(member.evaluation, member.user) if source.name in names]
    if not sources or len(sources) < len(set(names)):
        raise Refusal("Choose one or more of the listed evaluations to train from.")
    with member.evaluation.lock():
        training = member.evaluation.trainings.create(user=member.user)
        training.sources.set(sources)
        request_job(member.evaluation, "train", training_id=training.pk)


def restore_shipped_weights(evaluation: Evaluation) -> None:
    with evaluation.lock():
        for job in evaluation.jobs.filter(kind="train"):  # One that finished later would overturn this.
            cancel_job(job)
        _adopt(evaluation, None)


def train_validator(evaluation: Evaluation, progress: Progress, training_id: int) -> None:
    """Train every model, then rank the pool with the result."""
    training = evaluation.trainings.filter(pk=training_id).first()
    if training is None:  # This job has run before, and its result has been replaced since.
        return
    if training.weights is None:  # Workers cache strategies by the training's id, so its weights never change.
        examples = _load_examples(training, progress)
        weights = {}
        for done, model in enumerate(TRAINERS):
            progress(0.3 + 0.7 * done / len(TRAINERS), f"Training: {STRATEGIES[model].label}")
            weights[model] = train_weights(model, examples)
        training.weights, training.verdicts = weights, sum(len(judgments.sequence) for _, judgments in examples)
    progress(1.0, "Storing the weights")
    with evaluation.lock():
        training.save()
        _adopt(evaluation, training)


def _adopt(evaluation: Evaluation, training: Training | None) -> None:
    """Rank with these weights from now on, and drop any others, which take a megabyte each."""
    revise_policy(evaluation, training=training)
    evaluation.trainings.filter(weights__isnull=False, policy=None).delete()


def _load_examples(training: Training, progress: Progress) -> list[Example]:
    sources = list(training.sources.order_by("name"))
    allowed = set(select_sources(training.evaluation, training.user))
    examples = []
    for done, source in enumerate(sources):
        if source not in allowed:
            raise Refusal(f"A chosen evaluation has no verdicts any more, or {training.user} no longer administers it.")
        progress(0.3 * done / len(sources), f"Reading {source}")
        collection = load_collection(source)
        examples.append((collection.pool, collection.judgments))
    right = [bool(is_right) for _, judgments in examples for is_right in judgments.right[judgments.judged]]
    if len(set(right)) < 2:
        raise Refusal("Training needs both correct and wrong verdicts. Judge more, or choose more evaluations.")
    return [(pool, judgments) for pool, judgments in examples if judgments.sequence]
