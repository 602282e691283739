from difflib import unified_diff

from django.utils.safestring import SafeString
from markdown_it import MarkdownIt

from kbpassess.errors import Conflict
from kbpassess.evaluations.models import Guideline, Membership

_MARKDOWN = MarkdownIt("js-default")  # This preset escapes HTML and refuses script links.


def revise_guidelines(*, member: Membership, text: str, based_on: int) -> Guideline:
    """Add a version, unless another admin added one since the editor was opened."""
    text = text.replace("\r\n", "\n").strip()
    with member.evaluation.lock():
        latest = member.evaluation.guidelines.latest("version")
        if latest.text.strip() == text:
            return latest
        if latest.version != based_on:
            raise Conflict(f"Version {latest.version} was saved while you were editing. Read it, then save again.")
        return member.evaluation.guidelines.create(version=latest.version + 1, text=text, author=member.user)


def render_guidelines(guideline: Guideline) -> SafeString:
    return SafeString(_MARKDOWN.render(guideline.text))


def list_changes(guideline: Guideline) -> list[tuple[str, str]]:
    """Return the lines that this version added (`+`) and removed (`-`)."""
    earlier = guideline.evaluation.guidelines.filter(version__lt=guideline.version).first()
    if earlier is None:
        return []
    lines = list(unified_diff(earlier.text.splitlines(), guideline.text.splitlines(), n=0))[2:]
    return [(line[0], line[1:]) for line in lines if line[0] in "+-" and line[1:].strip()]
