"""A mention with the words around it."""

from collections.abc import Collection
from typing import NamedTuple

from kbpassess.desk.passages import Excerpt, Paragraph, excerpt_document, lay_out
from kbpassess.evaluations.material import load_documents
from kbpassess.evaluations.models import Evaluation
from kbpassess.links.models import Mention
from kbpassess.review.cards import MENTION
from linking.names import Range

_BEFORE, _AFTER = 70, 110


class Snippet(NamedTuple):
    """It has no paragraphs if the document is missing or lacks the name."""

    mention: Mention
    paragraphs: list[Paragraph]
    is_cut_before: bool = False
    is_cut_after: bool = False


def cut_snippets(evaluation: Evaluation, mentions: Collection[Mention]) -> dict[int, Snippet]:
    texts = load_documents(evaluation, (mention.docid for mention in mentions))
    return {mention.pk: _cut(mention, texts.get(mention.docid, "")) for mention in mentions}


def excerpt_mention(evaluation: Evaluation, mention: Mention, *, whole: bool = False) -> Excerpt | None:
    text = load_documents(evaluation, [mention.docid]).get(mention.docid)
    if text is None:
        return None
    span = _locate(mention, text)
    return excerpt_document(mention.docid, text, [(MENTION, span)] if span else [], whole=whole)


def _cut(mention: Mention, text: str) -> Snippet:
    """Cut at spaces, not sentences: finding those in hundreds of long pages would hold up every redraw."""
    span = _locate(mention, text)
    if span is None:
        return Snippet(mention, [])
    start, stop = max(span[0] - _BEFORE, 0), min(span[1] + _AFTER, len(text))
    if start > 0:
        start = text.find(" ", start, span[0]) + 1 or start
    if stop < len(text) and (space := text.rfind(" ", span[1], stop)) > 0:
        stop = space
    return Snippet(mention, lay_out(text, [(MENTION, span)], (start, stop)), start > 0, stop < len(text))


def _locate(mention: Mention, text: str) -> Range | None:
    from linking.reformulation import locate

    return locate(mention.to_record(), text)
