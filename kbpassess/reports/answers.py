"""The pool as an admin reads it: answers merged across runs and citations, the most trusted first."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import F, Max, Q, QuerySet

from kbpassess.evaluations.models import Evaluation
from kbpassess.pool.hops import name_responses
from kbpassess.pool.models import Response, Run, RunLine
from kbpassess.pool.responses import match_search, select_pool
from kbpassess.work.outcomes import DISPUTED, FLAG
from validation.records import RIGHT, Verdict

TOP_RESPONSES = 1000

STATES = {
    "unjudged": ("Unjudged", Q(verdict="")),
    "right": ("Correct or already known", Q(verdict__in=RIGHT)),
    "inexact": ("Inexact", Q(verdict=Verdict.INEXACT)),
    "wrong": ("Wrong or ignored", Q(verdict__in=[Verdict.WRONG, Verdict.IGNORED])),
    "flagged": ("Flagged", Q(outcome__has_key=FLAG)),
    "disputed": ("Assessors differ", Q(outcome__has_key=DISPUTED)),
    "unpooled": ("Given by no current run", Q(active=False) & ~Response.HELD_BACK),
}


@dataclass(frozen=True)
class Answer:
    """`citations` are all of its responses, most trusted first, each with the runs that gave it."""

    entity: str
    slot: str
    confidence: float | None
    citations: list[tuple[Response, list[Run]]]

    @property
    def best(self) -> Response:
        return self.citations[0][0]

    @property
    def reason(self) -> str:
        """Why the validator ranks its most trusted citation where it does."""
        return self.best.proposal.reason if hasattr(self.best, "proposal") else ""

    @property
    def runs(self) -> set[Run]:
        return {run for _, runs in self.citations for run in runs}

    @property
    def teams(self) -> set[str]:
        return {run.team for run in self.runs}

    @property
    def judged(self) -> list[Response]:
        return [response for response, _ in self.citations if response.verdict]

    @property
    def strongest(self) -> Response:
        """The citation whose state stands for the answer's."""
        return min(self.judged, key=lambda response: list(Verdict).index(Verdict(response.verdict)), default=self.best)

    @property
    def is_flagged(self) -> bool:
        return any(FLAG in response.outcome for response, _ in self.citations)


@dataclass(frozen=True)
class AnswerRows:
    """Kit, folded filler, hop-1 id and confidence of each answer, for a paginator. Counting reads no confidence."""

    names: QuerySet[Any, Any]

    def count(self) -> int:
        return self.names.distinct().count()

    def __getitem__(self, page: slice) -> list[Any]:
        order = F("confidence").desc(nulls_last=True), "kit", "folded", "hop_query"
        # An answer ranks where its best response does, and finding the best responses is far cheaper than grouping all.
        best = self.names.annotate(confidence=F("proposal__confidence")).order_by(*order)[:TOP_RESPONSES]
        if page.stop <= TOP_RESPONSES:
            answers: dict[tuple[int, str, str], Any] = {}
            for row in best:
                answers.setdefault(row[:3], row)
            if len(answers) >= page.stop:
                return list(answers.values())[page]
        return list(self.names.annotate(confidence=Max("proposal__confidence")).order_by(*order)[page])


def select_answers(evaluation: Evaluation, filters: Mapping[str, Any]) -> AnswerRows:
    """Return each answer with a response that the filters match."""
    responses = select_pool(evaluation)
    if "q" in filters:
        responses = responses.filter(match_search(evaluation, filters["q"]))
    if "slot" in filters:
        responses = responses.filter(kit__slot=filters["slot"])
    if "state" in filters:
        responses = responses.filter(STATES[filters["state"]][1])
    if "run" in filters:
        responses = responses.filter(pk__in=RunLine.objects.filter(run=filters["run"]).values("response"))
    return AnswerRows(responses.values_list("kit", "folded", "hop_query"))


def describe_answers(evaluation: Evaluation, rows: Sequence[tuple[int, str, str, float | None]]) -> list[Answer]:
    # The kits imply the evaluation. Named too, it would have SQLite read the whole pool.
    kits, fillers = {row[0] for row in rows}, {row[1] for row in rows}
    responses = Response.objects.filter(Response.IN_POOL, kit__in=kits, folded__in=fillers)
    ranked = list(
        responses.select_related("kit", "proposal").order_by(F("proposal__confidence").desc(nulls_last=True), "pk")
    )
    runs = evaluation.runs.filter(state=Run.State.CURRENT).in_bulk()
    voters = defaultdict(list)
    for response_id, run in (
        RunLine.objects.filter(response__in=ranked).values_list("response", "run").distinct().order_by("run")
    ):
        if run in runs:
            voters[response_id].append(runs[run])
    citations = defaultdict(list)
    for response in ranked:
        citations[response.kit_id, response.folded, response.hop_query].append((response, voters[response.pk]))
    names = name_responses(evaluation, ranked)
    found = ((citations[kit, folded, query], confidence) for kit, folded, query, confidence in rows)
    return [Answer(*names[cited[0][0].pk], confidence, cited) for cited, confidence in found if cited]
