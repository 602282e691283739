"""What can be settled about runs and keys only once all of them are read: their year, names and repeats."""

from collections import Counter

from kbpassess.formats import limits
from kbpassess.formats.contents import Contents
from kbpassess.formats.keys import KeyFile
from kbpassess.formats.problems import Origin, Report, quote
from kbpassess.formats.runs import RunFile, name_team
from validation.layouts import LAYOUTS
from validation.records import KeyRow, Run, Verdict

# The runs of these years look alike, so it may take a key to tell that the year is the later one.
_LOOK_ALIKE = {2010: 2011, 2015: 2016}


def settle_year(year: int | None, runs: list[RunFile], keys: list[KeyFile], report: Report) -> int | None:
    """Take the evaluation's year, or else that of most files, and refuse the files of any other."""
    files: list[RunFile | KeyFile] = [*keys, *runs]
    if year is None and (votes := Counter(file.year for file in files if file.year)):
        year = votes.most_common(1)[0][0]
    if year in _LOOK_ALIKE and any(key.year == _LOOK_ALIKE[year] for key in keys):
        year = _LOOK_ALIKE[year]
    for file in files:
        fits = file.year in (None, year) or (isinstance(file, RunFile) and (file.year, year) in _LOOK_ALIKE.items())
        if not fits:
            message = f"The file has the layout of {file.year}, but the evaluation has that of {year}."
            report.error(file.file, None, message, "Keep each year's files in an evaluation of their own.")
    return year


def name_runs(runs: list[RunFile], contents: Contents) -> None:
    claims = Counter(run.run_id for run in runs)
    for run in runs:
        name = run.run_id if run.run_id and claims[run.run_id] == 1 else run.stem
        if run.run_id and name != run.run_id:
            message = f"Another file has the run id {quote(run.run_id)} too, so this run is named {quote(name)}."
            contents.report.warn(run.file, None, message, "Give each run its own id, in column 3 or the run column.")
        if max(len(name), *(len(line.candidate) for line in run.lines), 0) > limits.ID_LENGTH:
            message = f"The run's name, or an id in column 3, has over {limits.ID_LENGTH} characters."
            contents.report.error(run.file, None, message, "Shorten it.")
        elif name in contents.run_files:
            message = f"The run is named {quote(name)}, like the one in {contents.run_files[name]}."
            contents.report.error(run.file, None, message, "Rename or remove one of the files.")
        else:
            contents.runs.append(Run(name, name_team(name), run.lines))
            contents.run_files[name] = run.file
            contents.run_line_numbers[name] = run.numbers


def warn_of_duplicates(contents: Contents) -> None:
    """Point out key rows that stop the scorers before 2013: any repeat until 2011, and a conflicting one in 2012."""
    year = contents.year
    if year is None or year >= 2013:
        return
    first: dict[tuple[str, ...], tuple[KeyRow, Origin]] = {}
    for row, origin in zip(contents.key, contents.key_origins, strict=True):
        other, seen = first.setdefault(LAYOUTS[year].identify(row.response), (row, origin))
        conflict = row.verdict is not other.verdict or (row.verdict is Verdict.CORRECT and row.eclass != other.eclass)
        if other is not row and (conflict or year < 2012):
            message = f"The response was already judged at {seen.file}:{seen.line}, which stops the official scorer."
            contents.report.warn(*origin, message, "Keep one row. Until then the stronger judgment counts.")
