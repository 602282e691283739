"""How much of each slot, query, type or document has a verdict."""

from collections import Counter
from collections.abc import Iterable

from kbpassess.dashboard.records import Coverage
from kbpassess.evaluations.models import Evaluation
from kbpassess.links.outcomes import Source, resolve_links
from kbpassess.pool.models import Response


def measure_coverage(evaluation: Evaluation) -> dict[str, list[Coverage]]:
    """Return a table for each way of dividing the items, least covered first."""
    if evaluation.is_linking:
        links = [(row, row.source not in (Source.MODEL, Source.NONE)) for row in resolve_links(evaluation)]
        return {
            "type": _tabulate((row.link.type, is_done) for row, is_done in links),
            "document": _tabulate((row.mention.docid, is_done) for row, is_done in links),
        }
    names = {key: f"{name} ({key})" for key, name in evaluation.queries.values_list("key", "name")}
    pooled = Response.objects.filter(evaluation=evaluation, active=True)
    rows = list(pooled.values_list("kit__slot", "kit__query", "verdict"))
    return {
        "slot": _tabulate((slot, bool(verdict)) for slot, _, verdict in rows),
        "query": _tabulate((names.get(query, query), bool(verdict)) for _, query, verdict in rows),
    }


def _tabulate(items: Iterable[tuple[str, bool]]) -> list[Coverage]:
    total, done = Counter[str](), Counter[str]()
    for name, is_done in items:
        total[name] += 1
        done[name] += is_done
    order = sorted(total, key=lambda name: (done[name] / total[name], -total[name], name))
    return [Coverage(name, done[name], total[name]) for name in order]
