from django.http import HttpRequest
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme

from kbpassess.evaluations.models import Evaluation


def find_way_back(request: HttpRequest, evaluation: Evaluation, route: str) -> str:
    """Return the list that an item was opened from, if it is a page of ours, and otherwise the route's address."""
    back = request.GET.get("back", "")
    return back if url_has_allowed_host_and_scheme(back, allowed_hosts=None) else reverse(route, args=[evaluation.name])
