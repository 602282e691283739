"""Choosing the linker's method, and training it on gold links and people's decisions."""

from typing import NamedTuple

from django.utils import timezone

from kbpassess.bases.storing import prepare_base
from kbpassess.errors import Refusal
from kbpassess.evaluations.material import load_documents
from kbpassess.evaluations.models import Evaluation
from kbpassess.jobs.queue import request_job
from kbpassess.jobs.runner import Progress
from kbpassess.links.linking import find_linker, is_ready, request_linking
from kbpassess.links.mentions import load_mentions, select_mentions
from kbpassess.links.models import Linker, Mention
from kbpassess.links.outcomes import load_decisions
from kbpassess.links.runs import load_link_runs
from kbpassess.work.bulk import take_turns, update_rows
from linking import records
from linking.linker import train_linker
from linking.records import Link, is_nil


class Examples(NamedTuple):
    """Decided mentions, with the other mentions of their documents, which the linker reads as context."""

    gold: dict[str, Link]
    mentions: list[records.Mention]
    documents: dict[str, str]


def choose_method(evaluation: Evaluation, method: str) -> None:
    """Weights belong to one method, so a linker that was trained is trained anew."""
    with evaluation.lock():
        changing = Linker.objects.filter(pk=find_linker(evaluation).pk).exclude(method=method)
        was_trained = changing.filter(trained_on__gt=0).exists()
        if changing.update(method=method, weights=None, trained_on=0, trained_at=None):
            if was_trained:
                request_job(evaluation, "train-linker")
            request_linking(evaluation)


def request_training(evaluation: Evaluation) -> None:
    if not is_ready(evaluation) or not select_mentions(evaluation).filter(verdict__gt="").exists():
        raise Refusal("Training needs a knowledge base, and gold links or decisions to learn from.")
    with evaluation.lock():
        request_job(evaluation, "train-linker")


def load_examples(evaluation: Evaluation) -> Examples:
    gold = load_decisions(evaluation)
    mentions = load_mentions(evaluation)
    docids = {mention.docid for mention in mentions if mention.id in gold}
    return Examples(gold, [m for m in mentions if m.docid in docids], load_documents(evaluation, docids))


def retrain_linker(evaluation: Evaluation, progress: Progress) -> None:
    """Decisions for entries that the base lacks are left out: no linker could give them."""
    linker, base = find_linker(evaluation), prepare_base(evaluation, progress)
    progress(0, "Reading the decisions")
    decided, mentions, documents = load_examples(evaluation)
    gold = {query_id: link for query_id, link in decided.items() if is_nil(link.link) or (base and base.get(link.link))}
    if base is None or not gold:
        raise Refusal("There is no decision to learn from that names an entry of this knowledge base, or NIL.")
    runs = load_link_runs(evaluation, [mention.id for mention in mentions])
    weights = train_linker(base, mentions, documents, gold, method=linker.method, runs=runs, progress=progress)
    tasks = select_mentions(evaluation).filter(is_learned=False).values_list("pk", "query_id")
    for some in take_turns([(True, pk) for pk, query_id in tasks if query_id in gold]):
        with evaluation.lock():
            update_rows(Mention, ["is_learned"], some)
    with evaluation.lock():
        unchanged = Linker.objects.filter(evaluation=evaluation, method=linker.method)
        if unchanged.update(weights=weights, trained_on=len(gold), trained_at=timezone.now()):
            request_linking(evaluation)
