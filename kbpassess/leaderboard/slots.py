"""Scores slot-filling runs against the key as it would be exported now."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any

import numpy as np
from django.db.models import Max

from kbpassess.audits.estimating import load_estimates
from kbpassess.audits.models import Outlook
from kbpassess.evaluations.models import Evaluation
from kbpassess.jobs.models import Job
from kbpassess.jobs.runner import Progress
from kbpassess.leaderboard.models import SEED, Entry, Error, pack_errors
from kbpassess.leaderboard.tables import spread
from kbpassess.pool.models import Response
from kbpassess.ranking.consulting import consult
from kbpassess.reports.collection import load_collection
from kbpassess.reports.summary import tally_pool
from linking.arrays import Ints
from validation import records
from validation.audit.estimates import RunEstimate
from validation.cold_table import tabulate
from validation.collection import Collection
from validation.comparison.bootstrap import MEASURES, bound_scores, measure
from validation.comparison.counting import MISSED, Ledger, sum_by
from validation.comparison.guessing import DRAWS, imagine_rows
from validation.scoring import STRICT, Leniency

_COUNTS = ("right", "responses", "answers", "unjudged")


def mark_slots(evaluation: Evaluation) -> list[object]:
    """Return values of which one changes whenever a score or an estimate could."""
    pool = Evaluation.objects.values_list("pool_version", "outlook__updated_at").get(pk=evaluation.pk)
    jobs = evaluation.jobs.filter(kind__in=["import", "train"], state=Job.State.DONE)
    return [*pool, *evaluation.actions.aggregate(Max("pk")).values(), *jobs.aggregate(Max("finished_at")).values()]


def score_slots(evaluation: Evaluation, leniency: Leniency, progress: Progress) -> tuple[dict[str, Any], list[Entry]]:
    collection, tally = load_collection(evaluation, without_documents=True), tally_pool(evaluation)
    ledger = Ledger(collection, leniency)
    stored = Response.objects.filter(evaluation=evaluation).values_list("pk", *Response.RECORD)
    items = {row[1:]: row[0] for row in stored.iterator()}
    counts = [ledger.count(run) for run in collection.runs]
    is_cold_start = (
        collection.layout.is_cold_start
    )  # Its rules ignore unjudged responses, and no estimate knows its hops.
    is_estimated = not is_cold_start and (bool(tally.unjudged) or any(count[:, 3].any() for count in counts))
    guesses = _guess_counts(evaluation, collection, leniency, counts, progress) if is_estimated else None
    audited, audited_at = _load_audited(evaluation) if is_estimated and leniency == STRICT else ({}, None)
    entries = []
    for place, run in enumerate(collection.runs):
        progress(0.7 + 0.3 * place / len(counts), "Resampling the queries")
        entry = _enter_run(run, ledger.pairs, counts[place], guesses[place] if guesses else None)
        if run.name in audited:
            entry.figures |= {"estimate": "audit", **spread(audited[run.name][1:], prefix="estimated_")}
        if is_cold_start:
            rows = tabulate(collection, run, leniency)
            entry.figures["hops"] = [{"title": f"{r.measure}, {r.average}", "hop": r.hop, "f1": r.f1} for r in rows]
        entry.errors = pack_errors(_describe(collection, *error, items[error[1]]) for error in ledger.list_errors(run))
        entries.append(entry)
    facts = {
        "units": len({query for query, _ in ledger.pairs}),
        "total": tally.total,
        "unjudged": tally.unjudged,
        "estimate": "audit" if audited else "guess" if is_estimated else None,
        "audited_at": audited_at,
    }
    return facts, sorted(entries, key=lambda entry: (-entry.figures["f1"], entry.name))


def _guess_counts(
    evaluation: Evaluation, collection: Collection, leniency: Leniency, counts: list[Ints], progress: Progress
) -> list[Ints]:
    """Return each run's counts, summed over the keys that the model imagines. `counts` are by the real key."""
    progress(0.2, "Asking the model about the unjudged responses")
    asked = consult(evaluation)
    imagined = imagine_rows(asked.pool, asked.judgments, asked.ranking.confidence, seed=SEED) if asked else [[]]
    sums = np.zeros_like(counts)
    places = {pair: place for place, pair in enumerate(sorted(collection.roots))}
    for done, rows in enumerate(imagined):
        progress(0.3 + 0.4 * done / DRAWS, "Guessing the scores of a finished key")
        # No rule reaches across pairs, so only those that gain a row are scored again.
        gained = {row.response.pair for row in rows} & places.keys()
        ledger = Ledger(replace(collection, key=[*collection.key, *rows], pairs=list(gained)), leniency)
        changed = [places[pair] for pair in ledger.pairs]
        for total, run, real in zip(sums, collection.runs, counts, strict=True):
            total += real
            total[changed] += ledger.count(run) - real[changed]
    return list(sums)


def _load_audited(evaluation: Evaluation) -> tuple[dict[str, RunEstimate], int | None]:
    """Return the audit's estimates, and how many verdicts there were when it made them."""
    standing = Outlook.objects.filter(evaluation=evaluation).values_list("standing", flat=True).first()
    estimates = load_estimates(evaluation)
    # The exact scores of a pool that was once judged in full say nothing about what has been reopened since.
    if not estimates or not standing or standing["judged"] == standing["total"]:
        return {}, None
    return {run.name: run for run in estimates.runs}, standing["judged"]


def _enter_run(run: records.Run, pairs: Sequence[records.Pair], counts: Ints, guess: Ints | None) -> Entry:
    queries, slots = [query for query, _ in pairs], [slot for _, slot in pairs]
    by_query = list(sum_by(queries, counts[:, :3]).values())
    confidences = [line.confidence for line in run.lines if line.confidence is not None]
    figures = {
        **_summarise(counts.sum(axis=0).tolist(), None if guess is None else guess.sum(axis=0).tolist()),
        **spread(bound_scores(np.array(by_query, dtype=np.int64).reshape(-1, 3), seed=SEED)),
        "mean_confidence": fmean(confidences) if confidences else None,
    }
    guessed = {} if guess is None else sum_by(slots, guess)
    by_slot = sum_by(slots, counts).items()
    parts = [{"part": slot, **_summarise(sums, guessed.get(slot))} for slot, sums in by_slot if any(sums)]
    return Entry(name=run.name, team=run.team, figures=figures, parts=parts, counts=by_query)


def _summarise(sums: list[int], guessed: list[int] | None) -> dict[str, Any]:
    def score(totals: list[int], prefix: str = "") -> dict[str, float]:
        return {prefix + name: v for name, v in zip(MEASURES, measure(np.array(totals[:3])).tolist(), strict=True)}

    figures = dict(zip(_COUNTS, sums, strict=True)) | score(sums)
    return {**figures, "estimate": "guess", **score(guessed, "estimated_")} if guessed else figures


def _describe(collection: Collection, kind: str, response: records.Response, item: int) -> Error:
    query = collection.queries.get(response.query)
    given, expected = ("", response.filler) if kind == MISSED else (response.filler, "")
    return Error(kind, item, response.query, query.name if query else "", response.slot, given, expected)
