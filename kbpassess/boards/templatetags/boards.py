from collections.abc import Mapping

from django import template

from kbpassess.boards.snippets import Snippet, excerpt_mention

register = template.Library()
register.simple_tag(excerpt_mention)


@register.filter
def pick(snippets: Mapping[int, Snippet], mention: int) -> Snippet:
    return snippets[mention]
