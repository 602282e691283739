from django import template

from kbpassess.jobs.workers import list_silent_lanes

register = template.Library()
register.simple_tag(list_silent_lanes)
