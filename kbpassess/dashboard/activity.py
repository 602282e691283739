"""What people have done over time."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timedelta

import numpy as np

from kbpassess.audits.estimating import trace_curve
from kbpassess.dashboard.records import Throughput
from kbpassess.evaluations.models import Evaluation
from kbpassess.links.models import LinkProposal
from kbpassess.work.opinions import Opinion

_UNITS = {unit: timedelta(**{f"{unit}s": 1}) for unit in ("minute", "hour", "day", "week")}
_MOST_PERIODS = 120


def measure_throughput(times: Sequence[datetime]) -> Throughput | None:
    """Count the verdicts of each period from the first to the latest, in the finest unit that stays readable."""
    if not times:
        return None
    first, last = min(times), max(times)
    unit = next((unit for unit, length in _UNITS.items() if last - first < _MOST_PERIODS * length), "week")
    counts = Counter((time - first) // _UNITS[unit] for time in times)
    return Throughput(first.isoformat(), unit, [counts[n] for n in range(max(counts) + 1)])


def trace_corrections(evaluation: Evaluation, opinions: Sequence[Opinion]) -> list[list[int]]:
    """Return pairs of mentions reviewed and corrections found, against what the linker proposed beforehand."""
    decided = LinkProposal.objects.filter(mention__evaluation=evaluation, mention__verdict__gt="")
    rows = decided.values_list("pk", "mention__verdict", "forecast")
    is_corrected = {pk: verdict != forecast[0] for pk, verdict, forecast in rows.iterator() if forecast}
    reviewed = dict.fromkeys(opinion.task for opinion in sorted(opinions, key=lambda opinion: opinion.at))
    return trace_curve(np.array([is_corrected.get(pk, False) for pk in reviewed], dtype=bool))
