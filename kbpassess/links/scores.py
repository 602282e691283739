"""Scores the linker and each run against the decided mentions. That takes seconds, so a job does it and stores it."""

from collections.abc import Mapping
from typing import Any

from django.db.models import Max

from kbpassess.evaluations.models import Evaluation
from kbpassess.jobs.models import Job
from kbpassess.jobs.queue import request_job
from kbpassess.jobs.runner import Progress
from kbpassess.links.linking import find_linker
from kbpassess.links.models import Linker
from kbpassess.links.outcomes import load_decisions, load_forecasts, resolve_links
from kbpassess.links.runs import load_link_runs
from linking.measures import Score, break_down
from linking.names import fold
from linking.records import NIL, Link, LinkRun


def refresh_scores(evaluation: Evaluation) -> None:
    """Ask for new scores if anything has happened since the stored ones."""
    is_running = evaluation.jobs.filter(kind="score-links", state=Job.State.RUNNING).exists()
    if not is_running and find_linker(evaluation).scores.get("moment") != _mark_moment(evaluation):
        request_job(evaluation, "score-links")


def update_scores(evaluation: Evaluation, progress: Progress) -> None:
    progress(0, "Reading the decisions")
    moment, decided = _mark_moment(evaluation), load_decisions(evaluation)
    standings = [standing for standing in resolve_links(evaluation) if standing.mention.id in decided]
    mentions = [standing.mention for standing in standings]
    # A standing link borrows the linker's type where nobody gave one, and that must not count for the linker.
    gold = {mention.id: link._replace(type=decided[mention.id].type) for mention, link, *_ in standings}
    own = _load_own_run(evaluation)
    systems = [own, *load_link_runs(evaluation, gold)] if gold else []
    results = []
    for done, system in enumerate(systems):
        progress(done / len(systems), "Scoring")
        if system is not own or own.links:
            results.append((system.name, break_down(system.links, gold, mentions)))
    scores = {
        "moment": moment,
        "decided": len(gold),
        "unclustered": sum(link.link == NIL for link in decided.values()),
        "unforecast": len(gold.keys() - own.links.keys()) if own.links else 0,
        **_tabulate(results),
    }
    Linker.objects.filter(pk=find_linker(evaluation).pk).update(scores=scores)


def _mark_moment(evaluation: Evaluation) -> list[int | None]:
    """Return numbers of which one changes whenever a score could."""
    linked = evaluation.jobs.filter(kind="link-chunk", state=Job.State.DONE).count()
    clustered = evaluation.jobs.filter(kind__in=["cluster", "recluster"], state=Job.State.DONE).aggregate(Max("pk"))
    acted = evaluation.actions.aggregate(Max("pk"))
    return [acted["pk__max"], find_linker(evaluation).version, linked, clustered["pk__max"]]


def _load_own_run(evaluation: Evaluation) -> LinkRun:
    """The linker's run has no name, which no uploaded run can lack.

    Its NILs are clustered by name alone, since the stored clusters obey the decisions that it is scored against.
    """
    forecasts = load_forecasts(evaluation)
    links = {q: Link(f"{NIL} {fold(f.name)}" if f.link == NIL else f.link, f.type) for q, f in forecasts.items()}
    return LinkRun("", links)


def _tabulate(results: list[tuple[str, dict[str, dict[str, Score]]]]) -> dict[str, Any]:
    if not results:
        return {}
    parts = [part for part in results[0][1] if part != "all"]
    measures = []
    for measure in results[0][1]["all"]:
        rows = [_make_row(name, {part: scores[part][measure] for part in scores}, parts) for name, scores in results]
        measures.append({"name": measure, "rows": sorted(rows, key=lambda row: (-row["f1"], row["name"]))})
    return {
        "parts": ["in the base" if part == "KB" else part.replace(":", " ") for part in parts],
        "measures": measures,
    }


def _make_row(name: str, scores: Mapping[str, Score], parts: list[str]) -> dict[str, Any]:
    whole = scores["all"]
    figures = {"precision": whole.precision, "recall": whole.recall, "f1": whole.f1}
    return {"name": name, **figures, "parts": [scores[part].f1 for part in parts]}
