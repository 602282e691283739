from django import template

from kbpassess.jobs.workers import list_overdue_lanes

register = template.Library()
register.simple_tag(list_overdue_lanes)
