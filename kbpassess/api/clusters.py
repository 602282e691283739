"""Names and their boards of NIL clusters. They are changed through `actions/`."""

from django.db.models import QuerySet
from rest_framework import serializers

from kbpassess.api.conventions import Call, Paged, operation, route
from kbpassess.api.mentions import Search
from kbpassess.boards.views import STATES
from kbpassess.clusters import boards, models
from kbpassess.evaluations.models import Role, TaskType


class NameFilters(serializers.Serializer):
    q = serializers.CharField(default="", help_text="Part of a name or label, or an id.")
    state = serializers.ChoiceField(list(STATES), required=False)


class Name(serializers.ModelSerializer):
    class Meta:
        model = models.Name
        fields = ["id", "title", "size", "cluster_count", "doubt", "clash_count", "is_confirmed"]


class Member(serializers.Serializer):
    id = serializers.IntegerField(source="mention.pk")
    query = serializers.CharField(source="mention.query_id")
    name = serializers.CharField(source="mention.name")
    docid = serializers.CharField(source="mention.docid")
    doubt = serializers.FloatField(help_text="The chance that it is misplaced.")
    is_placed = serializers.BooleanField(help_text="Whether a person put it here.")


class Cluster(serializers.Serializer):
    id = serializers.CharField()
    label = serializers.CharField(allow_blank=True)  # type: ignore[assignment]
    words = serializers.ListField(child=serializers.CharField(), help_text="What sets it apart.")


class Column(Cluster):
    members = Member(many=True)
    elsewhere = serializers.IntegerField(help_text="How many members it has under other names.")


class Found(Cluster):
    size = serializers.IntegerField()
    name = Name()


class Statement(serializers.Serializer):
    pair = serializers.IntegerField()
    first = serializers.IntegerField()
    second = serializers.IntegerField()
    is_same = serializers.BooleanField(source="tie.is_same")


class Clash(serializers.Serializer):
    statement = Statement(help_text="People disagree on it, or the `chain` contradicts it.")
    chain = Statement(many=True)


class Board(serializers.Serializer):
    name = Name()
    version = serializers.CharField(help_text="It goes back with the action `confirm`.")
    is_confirmed = serializers.BooleanField()
    pending = serializers.IntegerField(help_text="How many mentions still wait for a cluster.")
    clusters = Column(many=True)
    clashes = Clash(many=True)


@operation(Role.ASSESSOR, task=TaskType.LINKS, filters=NameFilters, reply=Paged(Name))
def list_names(call: Call) -> QuerySet[models.Name]:
    """Those with clashes come first, then the most doubtful."""
    names = boards.select_names(call.evaluation, call.filters["q"])
    return names.filter(STATES[call.filters["state"]][1]) if "state" in call.filters else names


@operation(Role.ASSESSOR, task=TaskType.LINKS, reply=Board)
def show_board(call: Call, pk: int) -> boards.Board:
    return boards.load_board(call.evaluation, pk)


@operation(Role.ASSESSOR, task=TaskType.LINKS, filters=Search, reply=Paged(Found))
def search_clusters(call: Call) -> list[boards.Found]:
    """The largest clusters that have the text in a name or label, or as an id."""
    return boards.find_clusters(call.evaluation, call.filters["q"])


urlpatterns = [
    route("names/", "api-names", get=list_names),
    route("names/<int:pk>/", "api-name", get=show_board),
    route("clusters/", "api-clusters", get=search_clusters),
]
