"""The output of Slot Filler Validation: a verdict on each candidate, and a merged run."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from kbpassess.formats.runs import write_run
from validation.hops import count_hops
from validation.layouts import COLD_START_YEARS
from validation.records import Pair, Run


def write_verdicts(decided: Iterable[tuple[Run, Sequence[bool]]]) -> Iterator[str]:
    """Yield a candidate's id and 1 or -1, for each line of each run that is not NIL.

    The id is column 3, where that tells a run's lines from all others. Otherwise it is RUN_N, for the run's Nth answer.
    """
    runs = list(decided)
    uses = Counter(line.candidate for run, _ in runs for line in run.lines)
    for run, verdicts in runs:
        has_ids = all(line.candidate and uses[line.candidate] == 1 for line in run.lines)
        for number, (line, is_kept) in enumerate(zip(run.lines, verdicts, strict=True), 1):
            candidate = line.candidate if has_ids else f"{run.name}_{number}"
            yield f"{candidate}\t{1 if is_kept else -1}\n"


def write_whole_run(run: Run, pairs: Iterable[Pair], year: int) -> list[str]:
    """Return the run with a NIL line for each pair that it leaves out, or an official scorer overstates its recall.

    Cold Start has no NIL lines, and wants hop 0 first.
    """
    if year in COLD_START_YEARS:
        return list(write_run(replace(run, lines=sorted(run.lines, key=lambda x: count_hops(x.response.query))), year))
    unanswered = set(pairs) - {line.response.pair for line in run.lines}
    lines = [*write_run(run, year), *(f"{query}\t{slot}\t{run.name}\tNIL\n" for query, slot in unanswered)]
    return sorted(lines, key=lambda line: line.split("\t", 2)[:2])
