"""The output of Slot Filler Validation: a verdict on each candidate, and a merged run."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from kbpassess.formats.runs import write_run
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
    """Return the run with a NIL line for each pair that it leaves out, or an official scorer overstates its recall."""
    unanswered = set(pairs) - {line.response.pair for line in run.lines}
    lines = [*write_run(run, year), *(f"{query}\t{slot}\t{run.name}\tNIL\n" for query, slot in unanswered)]
    return sorted(lines, key=lambda line: line.split("\t", 2)[:2])
