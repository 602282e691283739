from django import template

from kbpassess.evaluations.models import Evaluation
from kbpassess.slots.listing import list_awaiting

register = template.Library()


@register.inclusion_tag("slots/notice.html")
def point_to_awaiting_slots(evaluation: Evaluation) -> dict[str, object]:
    return {"evaluation": evaluation, "awaiting": list_awaiting(evaluation)}
