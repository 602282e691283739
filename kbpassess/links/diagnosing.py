"""The job that works out the papers' diagnostic tables, which takes about as long as linking the decided mentions."""

from collections.abc import Iterator

from kbpassess.bases.storing import prepare_base
from kbpassess.evaluations.models import Evaluation
from kbpassess.jobs.runner import Progress
from kbpassess.links.linking import find_linker
from kbpassess.links.models import Linker
from kbpassess.links.outcomes import load_forecasts
from kbpassess.links.training import Examples, load_examples
from linking.base.index import KnowledgeBase
from linking.cases import Case, study
from linking.diagnostics import diagnose


def diagnose_linker(evaluation: Evaluation, progress: Progress) -> None:
    """Hold decisions against forecasts, not against the latest proposals, which may have been trained on them."""
    base = prepare_base(evaluation, progress)
    progress(0, "Reading the decisions")
    examples, forecasts = load_examples(evaluation), load_forecasts(evaluation)
    diagnostics = {}
    if base is not None and (size := len(examples.gold.keys() & forecasts.keys())):
        cases = _study(base, examples, progress)
        linker = find_linker(evaluation)
        tables = diagnose(base, cases, forecasts, examples.gold, linker.method, linker.weights)
        diagnostics = {"mentions": size, "tables": [t._replace(rows=_format(t.rows))._asdict() for t in tables]}
    Linker.objects.filter(evaluation=evaluation).update(diagnostics=diagnostics)


def _study(base: KnowledgeBase, examples: Examples, progress: Progress) -> Iterator[Case]:
    for done, case in enumerate(study(base, examples.mentions, examples.documents)):
        progress(done / len(examples.mentions), "Finding where links were lost")
        yield case


def _format(rows: list[list]) -> list[list]:
    forms = {str: "{}", int: "{:,}", float: "{:.3f}"}
    return [[forms.get(type(cell), "–").format(cell) for cell in row] for row in rows]
