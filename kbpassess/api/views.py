from rest_framework import status
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response as Reply

from kbpassess.desk.kinds import find_kind
from kbpassess.evaluations.access import find_member
from kbpassess.work.leases import lease_next


@api_view(["POST"])
def lease_item(request: Request, name: str) -> Reply:
    """Lease the next item. Until it is judged, asking again returns the same one."""
    member = find_member(request.user, name)
    kind = find_kind(member.evaluation)
    held = lease_next(member, kind.name, count=1)
    return Reply(kind.describe_item(member, held[0])) if held else Reply(status=status.HTTP_204_NO_CONTENT)


@api_view(["POST"])
def record_judgment(request: Request, name: str) -> Reply:
    member = find_member(request.user, name)
    kind = find_kind(member.evaluation)
    judgment = kind.judgment(data=request.data)
    code = status.HTTP_201_CREATED if judgment.submit(member) else status.HTTP_200_OK
    return Reply({"items": kind.describe_outcomes(judgment.validated_data)}, code)
