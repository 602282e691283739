from html import escape

from django import template
from django.utils.safestring import SafeString

from kbpassess.leaderboard.tables import Row

register = template.Library()

_SHOWN = ("kind", "label", "name", "query", "part", "given", "expected")
_CELLS = (
    '<td><span class="chip {}">{}</span></td><td>{} <code>{}</code></td><td class="muted">{}</td><td>{}</td><td>{}</td>'
)


@register.filter
def error_cells(error: Row) -> SafeString:
    """A report has thousands of errors, and template variables take several times as long to fill in."""
    return SafeString(_CELLS.format(*[escape(error[column]) for column in _SHOWN]))
