"""The kinds of task that people are dealt. A new kind is one more row."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from kbpassess.assessment import cards as response_cards
from kbpassess.assessment import descriptions as response_descriptions
from kbpassess.assessment import requests as response_requests
from kbpassess.clusters import cards as pair_cards
from kbpassess.clusters import requests as pair_requests
from kbpassess.clusters.models import Pair
from kbpassess.desk.requests import REQUESTS, ActionRequest
from kbpassess.errors import Refusal
from kbpassess.evaluations.models import Evaluation, Membership, TaskType
from kbpassess.links.models import Mention
from kbpassess.pool.models import Response
from kbpassess.review import cards as mention_cards
from kbpassess.review import descriptions as mention_descriptions
from kbpassess.review import requests as mention_requests
from kbpassess.team import practice

_OUT_OF_DATE = "This page is out of date. Reload it."


class Kind(NamedTuple):
    """`templates` is a folder with a `card.html`, which is given what `find_card` returns, and a `queue_empty.html`.

    `requests` add to those that every kind takes, or replace them. The last three fields serve the API.
    """

    name: str
    task: TaskType
    requests: Mapping[str, type[ActionRequest]]
    find_card: Callable[[Membership, int], Any]
    templates: str
    judgment: type[ActionRequest]
    describe_item: Callable[[Membership, int], dict[str, Any]]
    describe_outcomes: Callable[[Membership, dict[str, Any]], list[dict[str, Any]]]


KINDS = [
    Kind(
        name=Response.KIND,
        task=TaskType.SLOTS,
        requests=response_requests.REQUESTS,
        find_card=response_cards.find_card,
        templates="assessment",
        judgment=response_requests.Judgment,
        describe_item=response_descriptions.describe_item,
        describe_outcomes=response_descriptions.describe_outcomes,
    ),
    Kind(
        name=Mention.KIND,
        task=TaskType.LINKS,
        requests=mention_requests.REQUESTS,
        find_card=mention_cards.find_card,
        templates="review",
        judgment=mention_requests.LinkJudgment,
        describe_item=mention_descriptions.describe_item,
        describe_outcomes=mention_descriptions.describe_outcomes,
    ),
    Kind(
        name=Pair.KIND,
        task=TaskType.LINKS,
        requests=pair_requests.REQUESTS,
        find_card=pair_cards.find_card,
        templates="boards",
        judgment=pair_requests.Answer,
        describe_item=pair_cards.describe_item,
        describe_outcomes=pair_cards.describe_outcomes,
    ),
]


def find_kind(evaluation: Evaluation, name: str | None = None) -> Kind:
    """Return the evaluation's kind of that name, or with no name its first."""
    for kind in _list_kinds(evaluation):
        if name in (None, kind.name):
            return kind
    raise Refusal(_OUT_OF_DATE)


def find_request(evaluation: Evaluation, name: str) -> type[ActionRequest]:
    """Any page may deliver what another left unsent, so the requests of all the evaluation's kinds are taken."""
    for requests in [*(kind.requests for kind in _list_kinds(evaluation)), REQUESTS, practice.REQUESTS]:
        if name in requests:
            return requests[name]
    raise Refusal(_OUT_OF_DATE)


def _list_kinds(evaluation: Evaluation) -> list[Kind]:
    return [kind for kind in KINDS if kind.task == (evaluation.task or TaskType.SLOTS)]
