"""Scores the linker and each linking run against the decided mentions."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from django.db.models import Max

from kbpassess.evaluations.models import Evaluation
from kbpassess.jobs.models import Job
from kbpassess.jobs.runner import Progress
from kbpassess.leaderboard.models import SEED, Entry, Error, pack_errors
from kbpassess.leaderboard.tables import spread
from kbpassess.links.linking import find_linker
from kbpassess.links.mentions import select_mentions
from kbpassess.links.outcomes import load_decisions, load_forecasts, resolve_links
from kbpassess.links.runs import list_spurious, load_link_runs
from kbpassess.pool.runs import select_runs
from linking.measures import break_down, is_right
from linking.names import fold
from linking.records import NIL, Link, LinkRun, Mention, is_nil
from validation.comparison.bootstrap import bound_scores
from validation.comparison.counting import MISSED, sum_by

LINKER = "The linker"

_PARTS = {"KB": "in the base"}


def mark_links(evaluation: Evaluation) -> list[object]:
    """Return values of which one changes whenever a score could."""
    done = evaluation.jobs.filter(state=Job.State.DONE)
    return [
        *evaluation.actions.aggregate(Max("pk")).values(),
        *done.filter(kind__in=["import", "link-chunk", "cluster", "recluster"]).aggregate(Max("finished_at")).values(),
        find_linker(evaluation).version,
        list(select_runs(evaluation).values_list("pk", "team")),
    ]


def score_links(evaluation: Evaluation, progress: Progress) -> tuple[dict[str, Any], list[Entry]]:
    decided, standings = load_decisions(evaluation), list(resolve_links(evaluation))
    mentions = [standing.mention for standing in standings if standing.mention.id in decided]
    # A standing link borrows the linker's type where nobody gave one, and that must not count for the linker.
    gold = {m.id: link._replace(type=decided[m.id].type) for m, link, *_ in standings if m.id in decided}
    teams = dict(select_runs(evaluation).values_list("name", "team"))
    items = dict(select_mentions(evaluation).filter(verdict__gt="").values_list("query_id", "pk"))
    own = _load_own_run(evaluation, f"{LINKER} (built in)" if LINKER in teams else LINKER)
    found = list_spurious(evaluation)
    asked = [*gold, *(mention.id for mention in found)]
    runs = [*([own] if own.links else []), *load_link_runs(evaluation, asked)] if gold else []
    entries = []
    for done, run in enumerate(runs):
        progress(done / len(runs), "Scoring")
        entries.append(_enter_run(run, teams.get(run.name, ""), gold, mentions, found, items))
    facts = {
        "units": len({mention.docid for mention in mentions}),
        "total": len(standings),
        "decided": len(gold),
        "undecided": len(standings) - len(gold),
        "spurious": len(found),
        "unclustered": sum(link.link == NIL for link in decided.values()),
        "unforecast": len(gold.keys() - own.links.keys()) if own.links else 0,
    }
    return facts, sorted(entries, key=lambda entry: (-entry.figures["accuracy"], entry.name))


def _load_own_run(evaluation: Evaluation, name: str) -> LinkRun:
    """Its NILs are clustered by name alone, since the stored clusters obey the decisions that it is scored against."""
    forecasts = load_forecasts(evaluation)
    links = {q: Link(f"{NIL} {fold(f.name)}" if f.link == NIL else f.link, f.type) for q, f in forecasts.items()}
    return LinkRun(name, links)


def _enter_run(
    run: LinkRun,
    team: str,
    gold: Mapping[str, Link],
    mentions: Sequence[Mention],
    found: Sequence[Mention],
    items: Mapping[str, int],
) -> Entry:
    errors = list(_list_errors(run, gold, mentions, items))
    failed = {error.query for error in errors}
    # With every mention both given and to be found, precision, recall and F1 are all the accuracy.
    rows = np.array([(mention.id not in failed, 1, 1) for mention in mentions], dtype=np.int64)
    counts = list(sum_by([mention.docid for mention in mentions], rows).values())
    accuracy = spread(bound_scores(np.array(counts), seed=SEED)[:1], names=["accuracy"])
    parts = [
        {"measure": name, "part": _PARTS.get(part, part.replace(":", " ")), **score._asdict(), "f1": score.f1}
        for part, scores in break_down(run.links, gold, mentions, found=found).items()
        for name, score in scores.items()
    ]
    figures = {"mentions": len(mentions), "right": len(mentions) - len(errors), **accuracy}
    return Entry(name=run.name, team=team, figures=figures, parts=parts, counts=counts, errors=pack_errors(errors))


def _list_errors(
    run: LinkRun, gold: Mapping[str, Link], mentions: Sequence[Mention], items: Mapping[str, int]
) -> Iterator[Error]:
    for mention in mentions:
        answer, expected = run.links.get(mention.id), gold[mention.id].link
        if answer is None or not is_right(answer.link, expected):
            given, expected = (NIL if is_nil(link) else link for link in (answer.link if answer else "", expected))
            kind = MISSED if answer is None else "unlinked" if given == NIL else "wrong"
            part = NIL if expected == NIL else _PARTS["KB"]
            yield Error(kind, items.get(mention.id, 0), mention.id, mention.name, part, given, expected)
