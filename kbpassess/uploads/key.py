"""Imports an existing key as decisions. It never overrules a person, and importing it again changes nothing."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple
from uuid import uuid4

from kbpassess.assessment.classes import MAX_CLASS
from kbpassess.assessment.second_pass import CONFIRMED, Placing, sign
from kbpassess.evaluations.models import Evaluation
from kbpassess.formats.contents import Contents
from kbpassess.jobs.runner import Progress
from kbpassess.pool.models import CLASS, MIXED, Kit, Response, name_known
from kbpassess.pool.responses import store_responses
from kbpassess.uploads.models import Upload
from kbpassess.wording import count
from kbpassess.work.bulk import take_turns, update_rows
from kbpassess.work.decisions import Change, decide, select_standing
from kbpassess.work.models import Authority
from kbpassess.work.outcomes import VERDICT
from linking.names import fold
from validation.layouts import Layout
from validation.records import RIGHT, KeyRow, Pair, Verdict
from validation.scoring import merge_duplicates

Outcome = dict[str, Any]


class _KitState(NamedTuple):
    pk: int
    last_class: int
    outcome: Outcome


def stage(evaluation: Evaluation, layout: Layout, key: Sequence[KeyRow], progress: Progress) -> dict[int, KeyRow]:
    """Store the key's responses, including those that no run gave; return its rows by response id."""
    rows = merge_duplicates(key, layout)
    ids: list[int] = []
    for some in take_turns(rows):
        progress(len(ids) / len(rows), "Storing the key")
        ids += store_responses(evaluation, layout, [row.response for row in some])
    return dict(zip(ids, rows, strict=True))


def publish(upload: Upload, rows: Mapping[int, KeyRow], contents: Contents) -> Iterator[str]:
    if not rows:
        return
    evaluation = upload.evaluation
    stored_kits = Kit.objects.filter(evaluation=evaluation).values_list("query", "slot", "pk", "last_class", "outcome")
    kits = {(query, slot): _KitState._make(state) for query, slot, *state in stored_kits}
    judged: dict[int, dict[int, Outcome]] = defaultdict(dict)
    for pk, kit, outcome in evaluation.tasks.filter(kind=Response.KIND, verdict__gt="").values_list(
        "pk", "group", "outcome"
    ):
        judged[kit][pk] = outcome
    by_pair: dict[Pair, dict[int, KeyRow]] = defaultdict(dict)
    for pk, row in rows.items():
        by_pair[row.response.pair][pk] = row

    by_people = select_standing().filter(action__evaluation=evaluation, action__authority__gt=Authority.IMPORT)
    chosen = set(by_people.exclude(aspect=VERDICT).values_list("task", "aspect"))

    merges = [_KitMerge(kits[pair], judged[kits[pair].pk], kit_rows, chosen) for pair, kit_rows in by_pair.items()]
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
        yield f"Took {count(sum(len(merge.fresh) for merge in merges), 'judgment')} from the key."


class _KitMerge:
    """Fits one kit's rows in with what is judged there. The file's class numbers are kept where they are free.

    `chosen` holds each task and aspect that a person has decided.
    """

    def __init__(
        self, kit: _KitState, judged: dict[int, Outcome], rows: dict[int, KeyRow], chosen: set[tuple[int, str]]
    ) -> None:
        self.kit, self._judged, self._rows, self._chosen = kit, judged, rows, chosen
        self.fresh = {pk: row for pk, row in rows.items() if pk not in judged or _is_outdated(judged[pk], row)}
        self._kept = {pk: outcome for pk, outcome in judged.items() if self._keeps_class(pk, outcome)}
        self._in_use = {outcome[CLASS] for outcome in self._kept.values()}
        self.last_class = max([kit.last_class, *(row.eclass for row in self.fresh.values() if row.eclass <= MAX_CLASS)])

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

        if len(numbers) > 1 and not self._kept:  # The key's makers did its second pass.
            placings = (Placing(fold(self.fresh[pk].response.filler), number) for pk, number in numbers.items())
            yield Change(self.kit.pk, CONFIRMED, sign(placings))

    def _keeps_class(self, pk: int, outcome: Outcome) -> bool:
        """A revised row stays where it is if a person put it there, or if the revision is not about its class."""
        if CLASS not in outcome or pk not in self.fresh:
            return CLASS in outcome
        row = self.fresh[pk]
        return row.verdict in RIGHT and ((pk, CLASS) in self._chosen or row.eclass == outcome[VERDICT]["class"])

    def _number_classes(self) -> dict[int, int]:
        """Return our class number for each fresh row that needs one."""
        ours = {}
        # A row that stays ties its class in the file to its class here. One that was split off must not lead the rest.
        for pk in sorted(self._kept, key=lambda pk: ((pk, CLASS) not in self._chosen, pk)):
            outcome = self._kept[pk]
            ours[self._rows[pk].eclass if pk in self._rows else outcome[VERDICT].get("class", 0)] = outcome[CLASS]
        numbers = {pk: self._kept[pk][CLASS] for pk in self.fresh if pk in self._kept}
        for pk, row in self.fresh.items():
            if row.verdict not in RIGHT or pk in numbers:
                continue
            if row.eclass == 0 or (row.eclass not in ours and (row.eclass in self._in_use or row.eclass > MAX_CLASS)):
                self.last_class += 1
                ours[row.eclass] = self.last_class
            numbers[pk] = ours.get(row.eclass, row.eclass)
        return numbers


def _to_value(row: KeyRow) -> Outcome:
    return {"label": row.verdict.value, "marks": dict(row.marks), "class": row.eclass}


def _is_outdated(outcome: Outcome, row: KeyRow) -> bool:
    standing = outcome[VERDICT]
    return standing["authority"] == Authority.IMPORT and any(standing[k] != v for k, v in _to_value(row).items())
