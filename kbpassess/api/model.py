"""The validator of a slot-filling evaluation: its order, training, audit and experiments."""

from functools import partial
from typing import NamedTuple

from django.db.models import QuerySet
from django.http.response import HttpResponseBase
from rest_framework import serializers

from kbpassess.api.conventions import FILE, Call, Paged, operation, route
from kbpassess.audits.estimating import load_estimates
from kbpassess.audits.progress import describe_progress
from kbpassess.audits.views import AUDIT_ACTIONS
from kbpassess.evaluations.models import Role, TaskType
from kbpassess.ranking import models
from kbpassess.ranking.forms import OPTIONS
from kbpassess.ranking.policy import find_policy, revise_policy
from kbpassess.ranking.training import request_training, restore_shipped_weights, select_sources
from kbpassess.replays.models import Experiment
from kbpassess.replays.storing import request_experiment
from kbpassess.replays.views import download
from validation.audit.advice import Advice, Standing
from validation.audit.estimates import Estimates
from validation.strategies.catalogue import DEFAULT, STRATEGIES

_VALIDATORS = [name for name, *_ in OPTIONS["strategy"]]


class Order(serializers.Serializer):
    strategy = serializers.ChoiceField(_VALIDATORS)
    aim = serializers.ChoiceField([name for name, *_ in OPTIONS["aim"]])


class Model(NamedTuple):
    strategy: str
    aim: str
    trained_on: list[str]
    may_train_on: list[str]


class Ranking(serializers.ModelSerializer):
    class Meta:
        model = models.Ranking
        exclude = ["id", "evaluation"]


class Training(serializers.Serializer):
    sources = serializers.ListField(child=serializers.CharField(), help_text="Names from the model's `may_train_on`.")


class Progress(NamedTuple):
    standing: Standing | None
    advice: Advice | None
    estimates: Estimates | None
    curve: list[list[int]]
    is_stale: bool


class AuditChange(serializers.Serializer):
    do = serializers.ChoiceField(list(AUDIT_ACTIONS), help_text="`update` only works the estimates out again.")


class Replay(serializers.Serializer):
    strategies = serializers.ListField(
        child=serializers.ChoiceField(list(STRATEGIES)), min_length=1, max_length=len(STRATEGIES)
    )
    audit = serializers.BooleanField(default=False, help_text="Whether to mix in an audit.")

    def validate_strategies(self, names: list[str]) -> list[str]:
        return list(dict.fromkeys(names))


class Validation(serializers.Serializer):
    strategy = serializers.ChoiceField(_VALIDATORS, default=DEFAULT)


class Result(serializers.ModelSerializer):
    class Meta:
        model = Experiment
        fields = ["kind", "options", "result", "finished_at"]


_for_admins = partial(operation, Role.ADMIN, task=TaskType.SLOTS)


@_for_admins(reply=Model)
def show_model(call: Call) -> Model:
    """`trained_on` is empty while the shipped weights are in use."""
    policy = find_policy(call.evaluation)
    trained_on = [source.name for source in policy.training.sources.all()] if policy.training else []
    offered = [source.name for source in select_sources(call.evaluation, call.user)]
    return Model(policy.strategy, policy.aim, trained_on, offered)


@_for_admins(body=Order)
def choose_order(call: Call) -> None:
    """The queue follows once the pool has been ranked again."""
    revise_policy(call.evaluation, **call.body)


@_for_admins(reply=Paged(Ranking))
def list_rankings(call: Call) -> QuerySet[models.Ranking]:
    """The validator's versions, newest first, with their weights, calibration and quality."""
    return call.evaluation.rankings.order_by("-version")


@_for_admins(body=Training)
def train(call: Call) -> None:
    """Queue a job that learns from the keys of your other evaluations."""
    request_training(call.member, call.body["sources"])


@_for_admins()
def restore_weights(call: Call) -> None:
    """Go back to the shipped weights."""
    restore_shipped_weights(call.evaluation)


@_for_admins(reply=Progress)
def show_progress(call: Call) -> Progress:
    """What the latest estimating job found. `curve` holds pairs of verdicts made and classes found."""
    page = describe_progress(call.evaluation)
    if "outlook" not in page:
        return Progress(None, None, None, [], is_stale=True)
    estimates = load_estimates(call.evaluation)
    return Progress(page["standing"], page["advice"], estimates, page["outlook"].curve, page["is_stale"])


@_for_admins(body=AuditChange)
def change_audit(call: Call) -> None:
    AUDIT_ACTIONS[call.body["do"]](call.evaluation)


@_for_admins(reply=Paged(Result))
def list_experiments(call: Call) -> QuerySet[Experiment]:
    """The latest replay and the latest validation."""
    return call.evaluation.experiments.defer("files").order_by("kind")


@_for_admins(body=Replay)
def start_replay(call: Call) -> None:
    """Queue a job in which a simulated assessor answers from the key."""
    request_experiment(call.evaluation, "replay", call.body)


@_for_admins(body=Validation)
def start_validation(call: Call) -> None:
    """Queue a job that gives Slot Filler Validation verdicts."""
    request_experiment(call.evaluation, "validate", call.body)


@_for_admins(reply=FILE)
def download_result(call: Call, file: str) -> HttpResponseBase:
    """`effort.tsv` and `curves.svg` come from a replay, `verdicts.tsv` and `merged.tsv` from a validation."""
    return download(call.request, call.evaluation.name, file=file)


urlpatterns = [
    route("model/", "api-model", get=show_model, put=choose_order),
    route("model/rankings/", "api-rankings", get=list_rankings),
    route("model/training/", "api-training", post=train, delete=restore_weights),
    route("progress/", "api-progress", get=show_progress),
    route("audit/", "api-audit", post=change_audit),
    route("experiments/", "api-experiments", get=list_experiments),
    route("experiments/<str:file>", "api-experiment-file", get=download_result),
    route("replay/", "api-replay", post=start_replay),
    route("validation/", "api-validation", post=start_validation),
]
