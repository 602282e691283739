"""Streams an evaluation's history."""

from collections.abc import Iterator
from functools import cache, partial
from typing import Any

from kbpassess.clusters.models import CONFIRMED, LABEL, Name, Placing
from kbpassess.clusters.state import load_state
from kbpassess.evaluations.models import Evaluation
from kbpassess.formats.exports.history import Act, Step, write_history
from kbpassess.histories.people import name_people
from kbpassess.histories.subjects import describe_link_tasks, describe_slot_tasks, load_entities, load_mention_subjects
from kbpassess.histories.values import PERSONAL, PLACED, spell_value
from kbpassess.work.bulk import batch
from kbpassess.work.outcomes import SENT_BACK

_ACT = ("request_id", "created_at", "user", "authority", "kind", "undoes__request_id")
_DECISION = ("decisions__task", "decisions__aspect", "decisions__value")


def write_history_file(evaluation: Evaluation, format: str) -> Iterator[str]:
    return write_history(_Teller(evaluation).tell(), format, is_linking=evaluation.is_linking)


class _Teller:
    """Puts names in place of this database's ids."""

    def __init__(self, evaluation: Evaluation) -> None:
        self._evaluation = evaluation
        # People go on working during a long export. What they add may name things that are not loaded here.
        self._last = evaluation.actions.order_by("pk").values_list("pk", flat=True).last() or 0
        self._people = name_people(evaluation)
        self._mentions = load_mention_subjects(evaluation)
        self._codes = dict(evaluation.clusters.values_list("pk", "code"))
        self._find_version = cache(lambda name: load_state(evaluation, [name]).version)

    def tell(self) -> Iterator[Step]:
        yield from self._tell_actions()
        yield from self._tell_places()

    def _tell_actions(self) -> Iterator[Step]:
        evaluation = self._evaluation
        if evaluation.is_linking:
            describe = partial(describe_link_tasks, mentions=self._mentions)
        else:
            describe = partial(describe_slot_tasks, entities=load_entities(evaluation))
        actions = evaluation.actions.filter(pk__lte=self._last).order_by("pk", "decisions__pk")
        for rows in batch(actions.values_list(*_DECISION, *_ACT).iterator()):
            subjects = describe({row[0] for row in rows} - {None})
            for task, aspect, value, request_id, time, user, *rest in rows:
                act = Act(request_id, time, self._people.get(user, ""), *rest)
                if task is None:
                    yield Step(act)
                else:
                    spelled = spell_value(self._name_value(task, subjects[task].task, aspect, value))
                    yield Step(act, subjects[task], self._name_aspect(aspect), *spelled)

    def _name_aspect(self, aspect: str) -> str:
        if aspect.startswith(LABEL):
            return LABEL + self._codes[int(aspect.removeprefix(LABEL))]
        return aspect.partition(":")[0] if aspect.startswith(PERSONAL) else aspect

    def _name_value(self, task: int, kind: str, aspect: str, value: Any) -> Any:
        if aspect == SENT_BACK:
            return value | {"of": self._people.get(value["of"])}
        if (kind, aspect) == (Name.KIND, CONFIRMED):
            mentions = [self._mentions[pk].query for pk in value["mentions"]]
            return {"mentions": mentions, "holds": value["version"] == self._find_version(task)}
        return value

    def _tell_places(self) -> Iterator[Step]:
        """Clusters and their ids depend on when each run of the clusterer came, which decisions do not tell."""
        placings = Placing.objects.filter(mention__evaluation=self._evaluation, mention__active=True).order_by(
            "mention"
        )
        rows = placings.values_list("mention", "cluster__code", "name__key", "name__title", "gold")
        for mention, code, name, title, gold in rows.iterator():
            if mention in self._mentions:
                details = {"name": name, "title": title, "gold": gold}
                yield Step(None, self._mentions[mention], PLACED, code or "", details)
