from rest_framework import status
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response as Reply

from kbpassess.assessment.classes import list_classes, suggest_class
from kbpassess.assessment.requests import Judgment
from kbpassess.evaluations.access import find_member
from kbpassess.evaluations.material import load_query
from kbpassess.pool.models import Response
from kbpassess.work.leases import lease_next


@api_view(["POST"])
def lease_item(request: Request, name: str) -> Reply:
    """Lease the next item. Until it is judged, asking again returns the same one."""
    member = find_member(request.user, name)
    held = lease_next(member, Response.KIND, count=1)
    if not held:
        return Reply(status=status.HTTP_204_NO_CONTENT)
    response = Response.objects.select_related("kit").get(pk=held[0])
    classes = list_classes(response.kit) if response.kit.last_class else []
    suggestion = suggest_class(response.filler, classes)
    return Reply(
        {
            "id": response.pk,
            **response.to_record()._asdict(),
            "entity": load_query(member.evaluation, response.kit.query).name,
            "classes": [{"id": eclass.number, "fillers": eclass.fillers, "known": eclass.known} for eclass in classes],
            "suggested_class": suggestion and suggestion.number,
        }
    )


@api_view(["POST"])
def record_judgment(request: Request, name: str) -> Reply:
    member = find_member(request.user, name)
    judgment = Judgment(data=request.data)
    code = status.HTTP_201_CREATED if judgment.submit(member) else status.HTTP_200_OK
    judged = Response.objects.filter(pk__in=judgment.validated_data["items"]).select_related("kit").order_by("pk")
    return Reply({"items": [{"id": r.pk, "verdict": r.key_verdict, "class": r.eclass or None} for r in judged]}, code)
