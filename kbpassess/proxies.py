from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import validate_ipv46_address
from django.http import HttpRequest


def find_client_address(request: HttpRequest) -> str | None:
    """Return the address that the outermost of our proxies saw.

    Each proxy appends to X-Forwarded-For, so whatever stands further left is only the client's own claim.
    """
    peer = request.META.get("REMOTE_ADDR") or None
    hops = request.headers.get("X-Forwarded-For", "").split(",")
    if not 0 < settings.PROXY_COUNT <= len(hops):
        return peer
    address: str = hops[-settings.PROXY_COUNT].strip()
    try:
        validate_ipv46_address(address)
    except ValidationError:
        return peer
    return address
