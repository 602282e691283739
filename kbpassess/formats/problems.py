"""What is wrong with a set of files, said so that an evaluation's organiser can put it right."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from linking.scripts import isolate

LINES_SHOWN = 3
FILES_SHOWN = 20
_QUOTED_LENGTH = 60


class Severity(StrEnum):
    """Only an error stops an import."""

    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"


class Origin(NamedTuple):
    file: str
    line: int


@dataclass(frozen=True, slots=True)
class Problem:
    severity: Severity
    file: str
    line: int | None
    message: str
    remedy: str

    def __str__(self) -> str:
        place = self.file if self.line is None else f"{self.file}:{self.line}"
        return f"{place}: {self.severity}: {self.message} {self.remedy}".rstrip()


class BadInputError(Exception):
    """Abandons a line or a file. Whoever knows which one it was puts it in the report."""

    def __init__(self, message: str, remedy: str, line: int | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.remedy = remedy
        self.line = line


@dataclass(slots=True)
class _Repeats:
    """The problems of one kind: the first few of the first few files, and a count of the rest."""

    shown: dict[str, list[Problem]] = field(default_factory=dict)
    hidden: Counter[str] = field(default_factory=Counter)
    first_other: str = ""

    def add(self, problem: Problem) -> None:
        if problem.file not in self.shown and len(self.shown) < FILES_SHOWN:
            self.shown[problem.file] = []
        shown = self.shown.get(problem.file)
        if shown is not None and len(shown) < LINES_SHOWN:
            shown.append(problem)
        elif shown is None:  # Counted under one name, since a corpus may have millions.
            self.first_other = self.first_other or problem.file
            self.hidden[self.first_other] += 1
        else:
            self.hidden[problem.file] += 1

    def fold(self, severity: Severity) -> list[Problem]:
        problems = []
        for file, shown in self.shown.items():
            problems += shown
            if count := self.hidden[file]:
                problems.append(Problem(severity, file, None, f"And {count:,} more like this in the file.", ""))
        if self.first_other:
            message = f"And {self.hidden[self.first_other]:,} more like this from this file on."
            problems.append(Problem(severity, self.first_other, None, message, ""))
        return problems


class Report:
    """Collects problems and folds repeats, so that 50,000 sloppy lines make a report that someone will read.

    Problems with the same remedy are of one kind. Particulars therefore belong in the message.
    """

    def __init__(self) -> None:
        self._kinds: dict[Severity, dict[str, _Repeats]] = {severity: {} for severity in Severity}

    def error(self, file: str, line: int | None, message: str, remedy: str) -> None:
        self._add(Problem(Severity.ERROR, file, line, message, remedy))

    def warn(self, file: str, line: int | None, message: str, remedy: str) -> None:
        self._add(Problem(Severity.WARNING, file, line, message, remedy))

    def note(self, file: str, line: int | None, message: str, remedy: str) -> None:
        self._add(Problem(Severity.NOTE, file, line, message, remedy))

    @property
    def failed(self) -> bool:
        return bool(self._kinds[Severity.ERROR])

    @property
    def problems(self) -> list[Problem]:
        """Errors, then warnings, then notes, with those of a kind together."""
        return [
            problem
            for severity, kinds in self._kinds.items()
            for repeats in kinds.values()
            for problem in repeats.fold(severity)
        ]

    def summarise(self, severity: Severity) -> list[tuple[Problem, int]]:
        """Return the first problem of each kind, and how often that kind occurred in all files."""
        summary = []
        for repeats in self._kinds[severity].values():
            shown = [problem for problems in repeats.shown.values() for problem in problems]
            summary.append((shown[0], len(shown) + repeats.hidden.total()))
        return summary

    def _add(self, problem: Problem) -> None:
        kinds = self._kinds[problem.severity]
        if problem.remedy not in kinds:
            kinds[problem.remedy] = _Repeats()
        kinds[problem.remedy].add(problem)


def quote(value: str) -> str:
    """Show a value from a file in a message: short, and with invisible characters spelled out."""
    shown = value if len(value) <= _QUOTED_LENGTH else value[:_QUOTED_LENGTH] + "…"
    return f"“{isolate(repr(shown)[1:-1])}”"
