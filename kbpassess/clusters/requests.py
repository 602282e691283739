"""The requests that change clusters, as pages send them to `sync/`: `{"type", "request_id", ...fields}`.

Mentions, names and pairs go by their primary keys, and clusters by their ids, such as "NIL00012".
"""

from rest_framework import serializers

from kbpassess.clusters import edits
from kbpassess.clusters.models import DIFFERENT, SAME
from kbpassess.desk import requests
from kbpassess.desk.requests import MAX_ITEMS, ActionRequest, IdField, list_items
from kbpassess.evaluations.models import Evaluation
from kbpassess.jobs.queue import request_job
from kbpassess.links.linking import note_correction
from linking.records import is_nil


class ClusterRequest(ActionRequest):
    def follow_up(self, evaluation: Evaluation) -> None:
        request_job(evaluation, "recluster")


class Answer(ClusterRequest):
    act = edits.answer_pair

    item = IdField(help_text="The pair.")
    verdict = serializers.ChoiceField([SAME, DIFFERENT])


class Move(ClusterRequest):
    act = edits.move_mentions

    items = list_items(help_text="The mentions.")
    cluster = serializers.CharField(required=False, allow_null=True, allow_blank=True, help_text="None for a new one.")


class Merge(ClusterRequest):
    act = edits.merge_clusters

    clusters = serializers.ListField(child=serializers.CharField(), min_length=1, max_length=MAX_ITEMS)
    into = serializers.CharField(help_text="The cluster that keeps its id and label.")


class Label(ActionRequest):
    act = edits.label_cluster

    cluster = serializers.CharField()
    label = serializers.CharField(max_length=200, allow_blank=True)  # type: ignore[assignment]


class Confirm(ClusterRequest):
    act = edits.confirm_name

    name = IdField()
    version = serializers.CharField(help_text="That of the board which was shown.")


class LinkCluster(ActionRequest):
    act = edits.link_cluster

    cluster = serializers.CharField()
    link = serializers.CharField(max_length=200)
    entity_type = serializers.CharField(required=False, allow_blank=True)

    def validate_link(self, link: str) -> str:
        if is_nil(link):
            raise serializers.ValidationError("Choose an entry of the knowledge base.")
        return link

    def follow_up(self, evaluation: Evaluation) -> None:
        note_correction(evaluation)


class Withdraw(ClusterRequest):
    act = edits.withdraw_verdict

    item = IdField(help_text="The pair.")


class Settle(Answer):
    act = edits.settle_clash


class Undo(requests.Undo, ClusterRequest):
    act = edits.undo


REQUESTS: dict[str, type[ActionRequest]] = {
    "answer": Answer,
    "move": Move,
    "merge": Merge,
    "label": Label,
    "confirm": Confirm,
    "link-cluster": LinkCluster,
    "withdraw": Withdraw,
    "settle": Settle,
    "undo": Undo,
}
