"""What an admin sends, from a page or through the API."""

from rest_framework import serializers

from kbpassess.desk.requests import IdField
from kbpassess.evaluations.models import Sharing
from kbpassess.team.checks import MOST_CHECK_RATE, MOST_CHECKS


class SharingChoice(serializers.Serializer):
    sharing = serializers.ChoiceField(Sharing.choices)


class NewAssignment(serializers.Serializer):
    units = serializers.ListField(child=serializers.CharField(), min_length=1, help_text="Query or document ids.")
    person = serializers.CharField(allow_null=True, help_text="A user name, or null for nobody.")


class Deal(serializers.Serializer):
    people = serializers.ListField(child=serializers.CharField(), help_text="User names.")


class NewReturn(serializers.Serializer):
    person = serializers.CharField(help_text="The user name of a present or former member.")
    note = serializers.CharField(max_length=2000, required=False, allow_blank=True, help_text="Shown on each card.")
    request_id = serializers.UUIDField(required=False)


class PlanChange(serializers.Serializer):
    double_share = serializers.IntegerField(min_value=0, max_value=100, required=False)
    check_rate = serializers.IntegerField(min_value=0, max_value=MOST_CHECK_RATE, required=False)


class NewChecks(serializers.Serializer):
    items = serializers.ListField(child=IdField(), min_length=1, max_length=MOST_CHECKS)


class CheckPick(serializers.Serializer):
    count = serializers.IntegerField(min_value=1, max_value=MOST_CHECKS)
