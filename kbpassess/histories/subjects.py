"""Naming tasks by their content, and finding them again in another evaluation."""

from collections.abc import Collection, Hashable, Iterable

from kbpassess.clusters.models import Name, Pair
from kbpassess.clusters.storing import add_pairs
from kbpassess.evaluations.models import Evaluation
from kbpassess.formats.exports.history import Subject
from kbpassess.formats.exports.keys import parse_response
from kbpassess.formats.exports.rows import AS_EXPORTED
from kbpassess.formats.problems import BadInputError, quote
from kbpassess.formats.tables import clean_pair
from kbpassess.links.models import Mention
from kbpassess.pool.models import Kit, Response
from kbpassess.pool.responses import store_responses
from kbpassess.work.models import fingerprint
from kbpassess.work.tasks import add_tasks
from linking import records
from validation.layouts import Layout

_SAME_FILES = "Upload the files that the history was made with, also those since withdrawn or replaced."
_KEY_LENGTH = 32


def load_entities(evaluation: Evaluation) -> dict[str, str]:
    """Return whom each query is about. At Cold Start's hop 1, that is an answer of hop 0."""
    parents = Response.objects.filter(evaluation=evaluation, leads_to__gt="").values_list("leads_to", "filler")
    return dict(parents) | dict(evaluation.queries.values_list("key", "name"))


def load_mention_subjects(evaluation: Evaluation) -> dict[int, Subject]:
    """A mention whose query id has gone to another is named by its fingerprint."""
    rows = Mention.objects.filter(evaluation=evaluation).values_list("pk", "active", "key", "query_id", "name", "docid")
    return {
        pk: Subject(Mention.KIND, name, query if active else key, document=docid)
        for pk, active, key, query, name, docid in rows.iterator()
    }


def describe_slot_tasks(pks: Collection[int], entities: dict[str, str]) -> dict[int, Subject]:
    responses = Response.objects.filter(pk__in=pks).values_list("pk", *Response.RECORD)
    kits = Kit.objects.filter(pk__in=pks).values_list("pk", "query", "slot", "hop")
    return {
        **{pk: Subject(Response.KIND, entities.get(fields[0], ""), *fields) for pk, *fields in responses},
        **{
            pk: Subject(Kit.KIND, entities.get(q, ""), q, slot, hop="second" if hop else "")
            for pk, q, slot, hop in kits
        },
    }


def describe_link_tasks(pks: Collection[int], mentions: dict[int, Subject]) -> dict[int, Subject]:
    pairs = Pair.objects.filter(pk__in=pks).values_list("pk", "first", "second")
    names = Name.objects.filter(pk__in=pks).values_list("pk", "title", "key")
    return {
        **{pk: mentions[pk] for pk in pks if pk in mentions},
        **{pk: mentions[one]._replace(task=Pair.KIND, other=mentions[other].query) for pk, one, other in pairs},
        **{pk: Subject(Name.KIND, title, key) for pk, title, key in names},
    }


class SlotFinder:
    """Finds responses and kits, also those that the same upload is still staging."""

    def __init__(self, evaluation: Evaluation, layout: Layout) -> None:
        self._evaluation, self._layout = evaluation, layout
        self._ids = self._load_ids()

    def add_responses(self, subjects: Iterable[Subject]) -> None:
        """Store those that are missing. No run gives them, so they stay out of sight until they have a verdict."""
        missing = {}
        for subject in subjects:
            try:
                if (key := self._identify(subject)) not in self._ids:
                    missing[key] = parse_response(subject._asdict())
            except BadInputError:  # `find` raises it again, where the line is known.
                continue
        store_responses(self._evaluation, self._layout, list(missing.values()))
        if missing:
            self._ids = self._load_ids()

    def find(self, subject: Subject) -> int:
        if pk := self._ids.get(self._identify(subject)):
            return pk
        filler = f" {quote(subject.filler)} from {quote(subject.document)}" if subject.task == Response.KIND else ""
        pair = quote(f"{subject.query}:{subject.slot}")
        raise BadInputError(f"This evaluation has no {subject.task}{filler} for {pair}.", _SAME_FILES)

    def _load_ids(self) -> dict[tuple[str, Hashable], int]:
        responses = self._evaluation.tasks.filter(kind=Response.KIND).values_list("pk", "key")
        kits = Kit.objects.filter(evaluation=self._evaluation).values_list("pk", "query", "slot", "hop")
        ids: dict[tuple[str, Hashable], int] = {(Kit.KIND, tuple(name)): pk for pk, *name in kits}
        return ids | {(Response.KIND, key): pk for pk, key in responses.iterator()}

    def _identify(self, subject: Subject) -> tuple[str, Hashable]:
        if subject.task == Response.KIND:
            return subject.task, fingerprint(*self._layout.identify(parse_response(subject._asdict())))
        if subject.task == Kit.KIND:
            return subject.task, (*clean_pair(subject.query, subject.slot), int(bool(subject.hop.strip())))
        raise BadInputError(f"Slot filling has no task of the kind {quote(subject.task)}.", _SAME_FILES)


class LinkFinder:
    """Finds mentions, also the `arriving` ones that the same upload is staging. Pairs and names are made on demand."""

    def __init__(self, evaluation: Evaluation, arriving: Collection[records.Mention]) -> None:
        self._evaluation = evaluation
        self._mentions: dict[str, tuple[int, str, str]] = {}
        fresh = {mention._replace(mention_type="") for mention in arriving}
        stored = Mention.objects.filter(evaluation=evaluation).values_list("pk", "key", "active", *Mention.RECORD)
        for pk, key, active, *fields in stored.iterator():
            mention = records.Mention._make(fields)
            self._mentions[key] = pk, mention.name, mention.docid
            if mention._replace(mention_type="") in fresh or (active and mention.id not in self._mentions):
                self._mentions[mention.id] = self._mentions[key]

    def find_mention(self, query: str) -> int:
        if query not in self._mentions:
            raise BadInputError(f"This evaluation has no mention {quote(query)}.", _SAME_FILES)
        return self._mentions[query][0]

    def find(self, subject: Subject) -> int | None:
        """Return a mention's task. Pairs and names are only checked."""
        if subject.task == Name.KIND:
            self.check_name(subject.query)
            return None
        if subject.task not in (Mention.KIND, Pair.KIND):
            raise BadInputError(f"Entity linking has no task of the kind {quote(subject.task)}.", _SAME_FILES)
        pk = self.find_mention(subject.query)
        _, name, docid = self._mentions[subject.query]
        if (name.split(), docid) != (subject.entity.split(), subject.document):
            raise BadInputError(f"Here {quote(subject.query)} is {quote(name)} in {quote(docid)}.", _SAME_FILES)
        if subject.task == Mention.KIND:
            return pk
        if self.find_mention(subject.other) == pk:
            raise BadInputError("The pair has the same mention twice.", AS_EXPORTED)
        return None

    @staticmethod
    def check_name(key: str) -> None:
        if len(key) != _KEY_LENGTH:
            raise BadInputError(f"{quote(key)} is not a name's id.", AS_EXPORTED)

    def add_tasks(self, subjects: Collection[Subject]) -> dict[Subject, int]:
        """Return the tasks of the pairs and names among these."""
        pairs = [subject for subject in subjects if subject.task == Pair.KIND]
        ends = ((self.find_mention(pair.query), self.find_mention(pair.other)) for pair in pairs)
        names = [subject for subject in subjects if subject.task == Name.KIND]
        ids = add_tasks(self._evaluation, Name, ["title"], {name.query: [name.entity] for name in names})
        return dict(zip(pairs, add_pairs(self._evaluation, ends), strict=True)) | {n: ids[n.query] for n in names}
