"""Imports a history as the actions and decisions that it tells of. Importing it again changes nothing."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from django.db import connection

from kbpassess.accounts.models import User
from kbpassess.clusters.models import LABEL
from kbpassess.errors import Refusal
from kbpassess.evaluations.models import Evaluation
from kbpassess.formats.contents import Contents
from kbpassess.formats.exports.history import Act, History, Subject
from kbpassess.histories.checking import Entry, Overlap, Plan, add_missing_responses, find_overlap, plan_import
from kbpassess.histories.people import STAND_IN, find_people
from kbpassess.histories.places import ensure_clusters, refresh_boards, restore_places, sign_board
from kbpassess.histories.subjects import LinkFinder, SlotFinder
from kbpassess.histories.values import PERSONAL
from kbpassess.links.linking import request_linking
from kbpassess.links.mentions import select_mentions
from kbpassess.links.models import Mention
from kbpassess.pool.models import CLASS, Kit, Response
from kbpassess.pool.runs import announce_pool_change
from kbpassess.team.returns import return_work
from kbpassess.wording import count
from kbpassess.work.bulk import batch, insert_rows, update_rows
from kbpassess.work.decisions import Change, settle
from kbpassess.work.models import Action, Decision
from kbpassess.work.outcomes import SENT_BACK, name_own
from validation.layouts import LAYOUTS

Publish = Callable[[], list[str]]


def stage_with_history(
    evaluation: Evaluation, contents: Contents, history: History, stage_files: Callable[[], Publish]
) -> Publish | None:
    """Stage an upload's other files and then its history. Return None if the report says why it cannot be taken."""
    is_linking = contents.is_linking or evaluation.is_linking
    genres = {query: link.genre for query, link in contents.links.items() if link.genre}
    _pass_over_key(contents, history)
    publish_files = stage_files()
    year = evaluation.year or contents.year
    layout = LAYOUTS[year] if year else evaluation.layout
    finder: SlotFinder | LinkFinder
    if is_linking:
        finder = LinkFinder(evaluation, contents.mentions)
    elif year:
        finder = SlotFinder(evaluation, layout)
        add_missing_responses(finder, history, has_runs=evaluation.runs.exists())
    else:
        raise Refusal("A history needs the files that it was made with. Upload them first, or together with it.")
    plan = plan_import(history, finder, layout, contents.report)
    if contents.report.failed:
        return None
    find_overlap(evaluation, plan)

    def publish() -> list[str]:
        changes = publish_files()
        mentions = select_mentions(evaluation).values_list("query_id", "pk")
        update_rows(Mention, ["genre"], [(genres[query], pk) for query, pk in mentions if query in genres])
        return [*changes, *_publish(evaluation, plan)]

    return publish


def _pass_over_key(contents: Contents, history: History) -> None:
    """Taken as well, the key would repeat the history's outcome as an import that never happened."""
    if origin := next(iter([*contents.key_origins, *contents.link_origins.values()]), None):
        message = f"The judgments come from {history.file}, so this key was passed over."
        contents.report.note(origin.file, None, message, "To add it to them, upload it by itself afterwards.")
    contents.key, contents.key_origins, contents.links, contents.link_origins = [], [], {}, {}


def _publish(evaluation: Evaluation, plan: Plan) -> Iterator[str]:
    overlap = find_overlap(evaluation, plan)  # Again, since somebody may have judged meanwhile.
    if not (overlap.new or overlap.twins):
        return
    people = find_people(evaluation, plan.acts)
    ids = _store_actions(evaluation, plan, overlap, people)
    entries = [entry for act in overlap.new for entry in plan.acts[act]]
    binder = _Binder(evaluation, plan, entries, people)
    changes = [(ids[act.id], *binder.bind(act, entry)) for act in overlap.new for entry in plan.acts[act]]
    insert_rows(Decision, ["action", *Change._fields], changes)
    touched = Decision.objects.filter(action__evaluation=evaluation).values_list("task", flat=True)
    settle(evaluation, sorted(set(touched)))
    evaluation.leases.exclude(task__verdict="").delete()
    if evaluation.is_linking:
        if plan.places:
            restore_places(evaluation, plan.places, binder.clusters)
        refresh_boards(evaluation)
        request_linking(evaluation)
    else:
        _reserve_classes(entries)
        announce_pool_change(evaluation)
    yield f"Took {count(len(overlap.new), 'action')} with {count(len(changes), 'decision')} from the history."
    if stand_ins := sorted(user.username for user in people.values() if user.username.endswith(STAND_IN)):
        yield f"Some of the work is under names that cannot log in: {', '.join(stand_ins)}."


def _store_actions(evaluation: Evaluation, plan: Plan, overlap: Overlap, people: Mapping[str, User]) -> dict[Any, int]:
    """Return every action's id by its request id. The model's own `save` would stamp each with the present time."""

    def identify(act: Act) -> tuple[Any, ...]:
        request_id = Action._meta.get_field("request_id").get_db_prep_value(act.id, connection)
        return request_id, connection.ops.adapt_datetimefield_value(act.time), _find_id(people, act.person)

    columns = ["request_id", "created_at", "user"]
    update_rows(Action, columns, ((*identify(act), pk) for pk, act in overlap.twins.items()))
    rows = (
        (*identify(act), evaluation.pk, act.authority, act.kind, _recall_arguments(act, plan.acts[act], people))
        for act in overlap.new
    )
    insert_rows(Action, [*columns, "evaluation", "authority", "kind", "arguments"], rows)
    ids = dict(evaluation.actions.values_list("request_id", "pk"))
    update_rows(Action, ["undoes"], ((ids[act.undoes], ids[act.id]) for act in overlap.new if act.undoes))
    return ids


def _find_id(people: Mapping[str, User], name: str | None) -> int | None:
    return people[name].pk if name else None


def _recall_arguments(act: Act, entries: Sequence[Entry], people: Mapping[str, User]) -> dict[str, str]:
    """Arguments hold another database's ids, so a history has none. Only the list of returned work needs one."""
    if act.kind != return_work.__name__:
        return {}
    person = next((entry.value["of"] for entry in entries if entry.aspect == SENT_BACK), None)
    return {"person": people[person].username if person else ""}


class _Binder:
    """Puts this database's ids in place of names, adding the pairs, names and clusters that it lacks."""

    def __init__(
        self, evaluation: Evaluation, plan: Plan, entries: Sequence[Entry], people: Mapping[str, User]
    ) -> None:
        self._people, self._places = people, plan.places
        subjects = dict.fromkeys(entry.task for entry in entries if isinstance(entry.task, Subject))
        self._tasks = plan.finder.add_tasks(subjects) if isinstance(plan.finder, LinkFinder) else {}
        labelled = [entry.aspect.removeprefix(LABEL) for entry in entries if entry.aspect.startswith(LABEL)]
        self.clusters = ensure_clusters(evaluation, [*labelled, *(place.code for place in plan.places.values())])

    def bind(self, act: Act, entry: Entry) -> Change:
        task, aspect, value = entry
        if f"{aspect}:" in PERSONAL:
            aspect = name_own(f"{aspect}:", _find_id(self._people, act.person))
        elif aspect.startswith(LABEL):
            aspect = f"{LABEL}{self.clusters[aspect.removeprefix(LABEL)]}"
        elif aspect == SENT_BACK:
            value = value | {"of": _find_id(self._people, value["of"])}
        elif isinstance(value, dict) and "label" not in value:
            version = sign_board(value["mentions"], self._places, self.clusters) if value["holds"] else ""
            by = self._people[act.person].username if act.person else ""
            value = {"version": version, "mentions": value["mentions"], "by": by}
        return Change(self._tasks[task] if isinstance(task, Subject) else task, aspect, value)


def _reserve_classes(entries: Sequence[Entry]) -> None:
    """A class's number is never given out again, even if the class was merged away or undone."""
    highest: dict[Any, int] = {}
    for some in batch(entry for entry in entries if entry.aspect == CLASS and entry.value):
        responses = Response.objects.filter(pk__in=[entry.task for entry in some if isinstance(entry.task, int)])
        kits: dict[Any, Any] = {pk: kit for pk, *kit in responses.values_list("pk", "kit", "kit__last_class")}
        for entry in some:
            kit, last = kits[entry.task]
            highest[kit] = max(highest.get(kit, last), entry.value)
    update_rows(Kit, ["last_class"], ((number, kit) for kit, number in highest.items()))
