"""The linker of a linking evaluation, and its knowledge base."""

from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from kbpassess.api.conventions import Call, Paged, operation, route
from kbpassess.bases import models
from kbpassess.clusters.choices import treat_all_as_nil
from kbpassess.evaluations.models import Role, TaskType
from kbpassess.jobs.queue import request_job
from kbpassess.links import training
from kbpassess.links.basing import borrow_base, select_offered_bases
from kbpassess.links.linking import find_linker
from kbpassess.links.summary import Tally, count_clashes, tally_links
from linking.methods.catalogue import METHODS


class Linker(NamedTuple):
    method: str
    base: str | None
    trained_on: int
    diagnostics: dict[str, Any]
    tally: Tally
    clashes: int


class Method(serializers.Serializer):
    method = serializers.ChoiceField(list(METHODS))


class Base(serializers.ModelSerializer):
    class Meta:
        model = models.Base
        fields = ["checksum", "label"]


class BaseChoice(serializers.Serializer):
    checksum = serializers.CharField()


@operation(Role.ADMIN, task=TaskType.LINKS, reply=Linker)
def show_linker(call: Call) -> Linker:
    """The method, what its diagnosis found, and how far the links have come."""
    evaluation, linker = call.evaluation, find_linker(call.evaluation)
    base = evaluation.base.label if evaluation.base else None
    tally, clashes = tally_links(evaluation), count_clashes(evaluation)
    return Linker(linker.method, base, linker.trained_on, linker.diagnostics, tally, clashes)


@operation(Role.ADMIN, task=TaskType.LINKS, body=Method)
def choose_method(call: Call) -> None:
    """Every decision is kept."""
    training.choose_method(call.evaluation, call.body["method"])


@operation(Role.ADMIN, task=TaskType.LINKS)
def train(call: Call) -> None:
    """Queue a job that learns from the decided mentions."""
    training.request_training(call.evaluation)


@operation(Role.ADMIN, task=TaskType.LINKS)
def diagnose(call: Call) -> None:
    """Queue a job that measures the linker on the decided mentions."""
    request_job(call.evaluation, "diagnose-links")


@operation(Role.ADMIN, task=TaskType.LINKS)
def choose_all_nil(call: Call) -> None:
    """Count every undecided mention as NIL until there is a knowledge base."""
    treat_all_as_nil(call.evaluation)


@operation(Role.ADMIN, reply=Paged(Base))
def list_bases(call: Call) -> QuerySet[models.Base]:
    """The knowledge bases of your other evaluations."""
    return select_offered_bases(call.member)


@operation(Role.ADMIN, body=BaseChoice)
def choose_base(call: Call) -> None:
    """Use one of the listed bases. That makes an empty evaluation a linking one."""
    borrow_base(call.evaluation, get_object_or_404(select_offered_bases(call.member), **call.body))


urlpatterns = [
    route("linker/", "api-linker", get=show_linker, put=choose_method),
    route("linker/training/", "api-train-linker", post=train),
    route("linker/diagnosis/", "api-diagnose-linker", post=diagnose),
    route("linker/all-nil/", "api-all-nil", post=choose_all_nil),
    route("bases/", "api-bases", get=list_bases, post=choose_base),
]
