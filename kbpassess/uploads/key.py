"""Imports an existing key as decisions. It never overrules a person, and importing it again changes nothing."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple
from uuid import uuid4

from kbpassess.assessment.classes import MAX_CLASS
from kbpassess.assessment.second_pass import CONFIRMED, load_placings, sign
from kbpassess.evaluations.models import Evaluation
from kbpassess.formats.contents import Contents
from kbpassess.jobs.runner import Progress
from kbpassess.pool.models import CLASS, CLASS_MENTION, MIXED, Kit, Response, name_known
from kbpassess.pool.responses import KitName, name_kit, store_responses
from kbpassess.uploads.models import Upload
from kbpassess.wording import count
from kbpassess.work.bulk import update_rows
from kbpassess.work.decisions import Change, decide, select_standing
from kbpassess.work.models import Authority
from kbpassess.work.outcomes import VERDICT
from validation.layouts import Layout
from validation.records import RIGHT, KeyRow, Verdict
from validation.scoring import merge_duplicates

Outcome = dict[str, Any]


class _KitState(NamedTuple):
    pk: int
    last_class: int
    outcome: Outcome


def stage(evaluation: Evaluation, layout: Layout, key: Sequence[KeyRow], progress: Progress) -> dict[int, KeyRow]:
    """Store the key's responses, including those that no run gave; return its rows by response id."""
    rows = merge_duplicates(key, layout)
    responses = [row.response for row in rows]
    ids = store_responses(evaluation, layout, responses, lambda share: progress(share, "Storing the key"))
    return dict(zip(ids, map(_flatten_class, rows), strict=True))


def _flatten_class(row: KeyRow) -> KeyRow:
    """A hop-1 kit holds the classes under many parent classes. Each gets a number too high to be kept as it is."""
    return replace(row, eclass=row.parent_class * 10**9 + row.eclass) if row.eclass and row.parent_class else row


def publish(upload: Upload, rows: Mapping[int, KeyRow], contents: Contents) -> Iterator[str]:
    if not rows:
        return
    evaluation = upload.evaluation
    layout = evaluation.layout
    stored_kits = Kit.objects.filter(evaluation=evaluation).values_list("query", "slot", "hop", *_KitState._fields)
    kits = {(query, slot, hop): _KitState._make(state) for query, slot, hop, *state in stored_kits}
    judged: dict[int, dict[int, Outcome]] = defaultdict(dict)
    for pk, kit, outcome in evaluation.tasks.filter(kind=Response.KIND, verdict__gt="").values_list(
        "pk", "group", "outcome"
    ):
        judged[kit][pk] = outcome
    by_kit: dict[KitName, dict[int, KeyRow]] = defaultdict(dict)
    for pk, row in rows.items():
        by_kit[name_kit(layout, row.response.pair)][pk] = row

    by_people = select_standing().filter(action__evaluation=evaluation, action__authority__gt=Authority.IMPORT)
    chosen = set(by_people.exclude(aspect=VERDICT).values_list("task", "aspect"))

    merges = [_KitMerge(layout, kits[name], judged[kits[name].pk], its, chosen) for name, its in by_kit.items()]
    changes = [change for merge in merges for change in merge.list_changes()]
    update_rows(Kit, ["last_class"], [(m.last_class, m.kit.pk) for m in merges if m.last_class > m.kit.last_class])
    if overruled := sum(merge.count_overruled() for merge in merges):
        message = f"For {count(overruled, 'row')}, a person here gave another verdict, and theirs stands."
        contents.report.warn(contents.key_files[0], None, message, "An admin can change a verdict from the pool page.")
    if changes:
        action = evaluation.actions.create(
            user=upload.user, authority=Authority.IMPORT, request_id=uuid4(), kind="import"
        )
        decide(action, changes)
        placings = load_placings(evaluation, Response.objects.filter(evaluation=evaluation))
        sorted_kits = (merge.kit.pk for merge in merges if merge.is_sorted and len(placings[merge.kit.pk]) > 1)
        decide(action, [Change(kit, CONFIRMED, sign(placings[kit])) for kit in sorted_kits])
        yield f"Took {count(sum(len(merge.fresh) for merge in merges), 'judgment')} from the key."


class _KitMerge:
    """Fits one kit's rows in with what is judged there. The file's class numbers are kept where they are free.

    `chosen` holds each task and aspect that a person has decided.
    """

    def __init__(
        self,
        layout: Layout,
        kit: _KitState,
        judged: dict[int, Outcome],
        rows: dict[int, KeyRow],
        chosen: set[tuple[int, str]],
    ) -> None:
        self.kit, self._judged, self._rows, self._chosen = kit, judged, rows, chosen
        self._classed = layout.classed
        self.fresh = {pk: row for pk, row in rows.items() if pk not in judged or _is_outdated(judged[pk], row)}
        self._kept = {pk: outcome for pk, outcome in judged.items() if self._keeps_class(pk, outcome)}
        self._in_use = {outcome[CLASS] for outcome in self._kept.values()}
        self.last_class = max([kit.last_class, *(row.eclass for row in self.fresh.values() if row.eclass <= MAX_CLASS)])

    @property
    def is_sorted(self) -> bool:
        """Whether all its classes come from the key, whose makers did the second pass."""
        return bool(self.fresh) and not self._kept

    def count_overruled(self) -> int:
        kept = (
            (self._judged[pk][VERDICT]["label"], row.verdict) for pk, row in self._rows.items() if pk not in self.fresh
        )
        return sum(ours != theirs and not {ours, theirs} <= RIGHT for ours, theirs in kept)

    def list_changes(self) -> Iterator[Change]:
        numbers = self._number_classes()
        for pk, row in self.fresh.items():
            yield Change(pk, VERDICT, _to_value(row))
            if pk not in self._kept and (pk in numbers or CLASS in self._judged.get(pk, ())):
                yield Change(pk, CLASS, numbers.get(pk))

        verdicts = defaultdict(set)
        for pk, row in self._rows.items():
            if row.verdict in RIGHT:
                verdicts[numbers.get(pk) or self._kept.get(pk, {}).get(CLASS)].add(row.verdict)
        for number in sorted(set(numbers.values())):
            known = MIXED if len(verdicts[number]) > 1 else (Verdict.REDUNDANT in verdicts[number] or None)
            is_chosen = number in self._in_use and (self.kit.pk, name_known(number)) in self._chosen
            if not is_chosen and known != self.kit.outcome.get(name_known(number)):
                yield Change(self.kit.pk, name_known(number), known)

    def _keeps_class(self, pk: int, outcome: Outcome) -> bool:
        """A revised row stays where it is if a person put it there, or if the revision is not about its class."""
        if CLASS not in outcome or pk not in self.fresh:
            return CLASS in outcome
        row = self.fresh[pk]
        return row.verdict in self._classed and ((pk, CLASS) in self._chosen or row.eclass == outcome[VERDICT]["class"])

    def _number_classes(self) -> dict[int, int]:
        """Return our class number for each fresh row that needs one."""
        ours = {}
        # A row that stays ties its class in the file to its class here. One that was split off must not lead the rest.
        for pk in sorted(self._kept, key=lambda pk: ((pk, CLASS) not in self._chosen, pk)):
            outcome = self._kept[pk]
            ours[self._rows[pk].eclass if pk in self._rows else outcome[VERDICT].get("class", 0)] = outcome[CLASS]
        numbers = {pk: self._kept[pk][CLASS] for pk in self.fresh if pk in self._kept}
        for pk, row in self.fresh.items():
            if row.verdict not in self._classed or pk in numbers:
                continue
            if row.eclass == 0 or (row.eclass not in ours and (row.eclass in self._in_use or row.eclass > MAX_CLASS)):
                self.last_class += 1
                ours[row.eclass] = self.last_class
            numbers[pk] = ours.get(row.eclass, row.eclass)
        return numbers


def _to_value(row: KeyRow) -> Outcome:
    value = {"label": row.verdict.value, "marks": dict(row.marks), "class": row.eclass}
    return {**value, CLASS_MENTION: row.class_mention} if row.class_mention else value


def _is_outdated(outcome: Outcome, row: KeyRow) -> bool:
    standing = outcome[VERDICT]
    return standing["authority"] == Authority.IMPORT and any(standing.get(k) != v for k, v in _to_value(row).items())
