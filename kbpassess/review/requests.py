"""The requests that change links, as pages and the API send them."""

from rest_framework import serializers

from kbpassess.desk.requests import ActionRequest, IdField, list_items
from kbpassess.evaluations.models import Evaluation
from kbpassess.links.linking import note_correction
from kbpassess.review import corrections
from linking.records import NIL, is_nil


class LinkRequest(ActionRequest):
    act = corrections.link_mention

    item = IdField()
    link = serializers.CharField(max_length=200)

    def validate_link(self, link: str) -> str:
        """Scripts that answer from a key pass on its NIL clusters, whose numbers are private to that file."""
        return NIL if is_nil(link) else link

    def follow_up(self, evaluation: Evaluation) -> None:
        note_correction(evaluation)


class LinkJudgment(LinkRequest):
    type = serializers.CharField(source="entity_type", required=False, allow_blank=True)


class PageLink(LinkRequest):
    """In what a page sends, `type` names the request."""

    entity_type = serializers.CharField(required=False, allow_blank=True)


class LikeLinks(PageLink):
    act = corrections.link_alike  # type: ignore[assignment]

    items = list_items()


REQUESTS: dict[str, type[ActionRequest]] = {"link": PageLink, "like": LikeLinks}
