"""The `link` command, and the diagnostic tables that `score` prints."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from kbpassess.cli.terminal import EXISTING, OUTPUT, show_progress, warn, write_output
from kbpassess.errors import Refusal
from kbpassess.wording import count
from linking.methods.catalogue import DEFAULT, METHODS

if TYPE_CHECKING:
    from kbpassess.formats.links.linking_set import LinkingSet
    from linking.base.index import KnowledgeBase
    from linking.methods.contract import Weights
    from linking.records import Proposal


@click.command()
@click.argument("folder", type=EXISTING)
@click.option("--out", type=OUTPUT, required=True, help="Write each query's id, link, type and confidence.")
@click.option("--kb", type=EXISTING, metavar="PATH", help="Use this knowledge base in place of the folder's kb/.")
@click.option("--train", type=EXISTING, metavar="FOLDER", help="Learn first from these gold links to the same base.")
@click.option("--method", type=click.Choice(list(METHODS)), default=DEFAULT, show_default=True, help="How to choose.")
def link(folder: Path, out: Path, kb: Path | None, train: Path | None, method: str) -> None:
    """Link the queries in FOLDER to a knowledge base.

    A query with no entry gets a NIL cluster, as by `cluster`. Runs in runs/ vote, and FOLDER's gold links are
    never used, though gold of EDL says where the mentions are. The base is indexed once, into the home folder.
    """
    from kbpassess.formats.links.edl import write_run
    from kbpassess.formats.links.linking_set import read_linking
    from linking.chunks import settle_links
    from linking.records import is_nil

    linking_set = read_linking(folder, kb=kb, without_gold=True, warn=warn)
    lesson = read_lesson(train, linking_set) if train else None
    base = _open_base(linking_set)
    weights = _train(base, lesson, method) if lesson else None
    links = settle_links(linking_set.mentions, _propose(base, linking_set, method, weights), linking_set.documents)
    write_output(out, write_run(linking_set.mentions, links))
    nils = sum(is_nil(each.link) for each in links.values())
    warn(f"Wrote {count(len(links), 'link')}, {nils:,} of them NIL.")


def print_diagnostics(linking_set: LinkingSet) -> None:
    """Link the set with the shipped model and no votes, and print the papers' tables as TSV, a blank line between."""
    from dataclasses import replace

    from linking.cases import study
    from linking.diagnostics import diagnose

    judged = [mention for mention in linking_set.mentions if mention.id in linking_set.gold]
    if not judged:
        raise Refusal("No query has a gold link, so there is nothing to diagnose. Add queries.xml and links.tab.")
    base = _open_base(linking_set)
    proposals = _propose(base, replace(linking_set, runs=[]), DEFAULT, None)
    with show_progress() as progress:
        progress(1, "Finding where links were lost")
        tables = diagnose(base, study(base, judged, linking_set.documents), proposals, linking_set.gold, DEFAULT)
    forms = {float: "{:.4f}", type(None): "-"}
    for table in tables:
        click.echo(f"\n# {table.title}. {table.note}")
        click.echo("\t".join(table.columns))
        for row in table.rows:
            click.echo("\t".join(forms.get(type(cell), "{}").format(cell) for cell in row))


def read_lesson(folder: Path, target: LinkingSet) -> LinkingSet:
    from kbpassess.formats.links.linking_set import read_linking

    lesson = read_linking(folder, needs_gold=True, warn=warn)
    taught = {mention for mention in lesson.mentions if mention.id in lesson.gold}
    if not taught:
        raise Refusal(f"The gold links in {folder} answer none of its queries, so there is nothing to train on.")
    if seen := len(taught.intersection(target.mentions)):
        warn(f"{folder} holds the gold links of {seen:,} of the queries to link, so their score will be too high.")
    return lesson


def _open_base(linking_set: LinkingSet) -> KnowledgeBase:
    from kbpassess.formats.indexing import ensure_index
    from kbpassess.home import open_home
    from linking.base.index import KnowledgeBase

    if linking_set.base is None:
        raise Refusal(
            "There is no knowledge base. Put TAC's XML, JSON Lines, CSV or N-Triples in kb/, or give --kb PATH."
        )
    with show_progress() as progress:
        return KnowledgeBase(ensure_index(linking_set.base, open_home(), progress, warn=warn))


def _train(base: KnowledgeBase, lesson: LinkingSet, method: str) -> Weights:
    from linking.linker import load_shipped_weights, train_linker
    from linking.records import is_nil

    entries = {each.link for each in lesson.gold.values() if not is_nil(each.link)}
    if entries and not any(map(base.find_profile, entries)):
        raise Refusal(f"The knowledge base has none of the entries in the training links, such as {min(entries)}.")
    with show_progress() as progress:
        weights = train_linker(
            base, lesson.mentions, lesson.documents, lesson.gold, method=method, runs=lesson.runs, progress=progress
        )
    if weights["links"] == load_shipped_weights(method)["links"]:
        warn(f"The training links are too few or too alike to change {method}, so its shipped weights choose.")
    return weights


def _propose(base: KnowledgeBase, linking_set: LinkingSet, method: str, weights: Weights | None) -> dict[str, Proposal]:
    from linking.chunks import link_in_chunks

    mentions, documents, runs = linking_set.mentions, linking_set.documents, linking_set.runs
    proposals: dict[str, Proposal] = {}
    with show_progress() as progress:
        progress(0, "Linking")
        for chunk in link_in_chunks(base, mentions, documents, method=method, weights=weights, runs=runs):
            proposals |= chunk
            progress(len(proposals) / len(mentions), "Linking")
    return proposals
