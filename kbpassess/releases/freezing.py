"""Making a release."""

from hashlib import sha256

from django.core.exceptions import ValidationError

from kbpassess.errors import Conflict, Refusal
from kbpassess.evaluations.models import Evaluation, Membership
from kbpassess.links.export import LINK_EXPORTS
from kbpassess.links.summary import count_clashes, describe_disputes, tally_links
from kbpassess.quality.cases import count_disputed
from kbpassess.releases.entries import list_entries, pack_entries
from kbpassess.releases.models import MANIFEST, Release
from kbpassess.reports.key import list_key_files
from kbpassess.reports.summary import summarise_key
from kbpassess.snapshots import read_snapshot
from kbpassess.wording import count


def make_release(member: Membership, *, name: str, note: str = "", accept_disagreements: bool = False) -> Release:
    """Freeze the export. The files and the cautions describe one moment, while people go on judging."""
    evaluation = member.evaluation
    release = Release(evaluation=evaluation, name=name, note=note, author=member.user)
    with read_snapshot():
        _check_name(release)
        release.disagreements = count_disputed(evaluation)
        if release.disagreements and not accept_disagreements:
            raise Conflict(
                f"Assessors still differ on {count(release.disagreements, 'item')}."
                " Adjudicate first, or confirm that the release may hold open disagreements."
            )
        if not (entries := list_entries(evaluation)):
            raise Refusal("The key is empty, so there is nothing to release.")
        files = _write_files(evaluation)
        release.rows, release.entries = len(entries), pack_entries(entries)
        release.cautions = _list_link_cautions(evaluation) if evaluation.is_linking else _list_slot_cautions(evaluation)
    release.checksum = _digest(files[MANIFEST])
    checksums = {file: _digest(content) for file, content in files.items()}
    with evaluation.lock():
        _check_name(release)  # Again, since another admin may have taken it meanwhile.
        release.save()
        for file, content in files.items():
            release.files.create(name=file, content=content, size=len(content), checksum=checksums[file])
    return release


def _check_name(release: Release) -> None:
    try:
        Release._meta.get_field("name").clean(release.name, release)
    except ValidationError as error:
        raise Refusal(f"That cannot be a release's name. {' '.join(error.messages)}") from error
    if release.evaluation.releases.filter(name=release.name).exists():
        raise Conflict(f"There is a release “{release.name}” already, and it cannot be changed. Choose another name.")


def _write_files(evaluation: Evaluation) -> dict[str, bytes]:
    exports = LINK_EXPORTS if evaluation.is_linking else list_key_files(evaluation)
    files = {name: "".join(write(evaluation)).encode() for name, write in exports.items()}
    return files | {MANIFEST: "".join(f"{_digest(files[name])}  {name}\n" for name in sorted(files)).encode()}


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()


def _list_slot_cautions(evaluation: Evaluation) -> list[str]:
    summary = summarise_key(evaluation)
    counted = [
        (summary.unjudged, "unjudged response", "left out"),
        (summary.awaiting, "kit", "awaited the second pass"),
    ]
    return _word_counts(counted) + summary.cautions


def _list_link_cautions(evaluation: Evaluation) -> list[str]:
    tally = tally_links(evaluation)
    counted = [
        (tally.proposed, "link", "only proposed by the linker"),
        (tally.unlinked, "unlinked mention", "written as NIL"),
        (tally.lacking, "decision", "named an entry that the knowledge base lacked"),
        (count_clashes(evaluation), "conflict", "between corrections left open in the NIL clusters"),
    ]
    disputes = describe_disputes(evaluation)
    return _word_counts(counted) + ([disputes] if disputes else [])


def _word_counts(counted: list[tuple[int, str, str]]) -> list[str]:
    return [f"{count(number, noun)} {rest}." for number, noun, rest in counted if number]
