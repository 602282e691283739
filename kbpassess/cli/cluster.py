"""The `cluster` command."""

from pathlib import Path

import click

from kbpassess.cli.link import read_lesson
from kbpassess.cli.terminal import EXISTING, OUTPUT, show_progress, warn, write_output
from kbpassess.errors import Refusal
from kbpassess.wording import count
from linking.clustering.catalogue import DEFAULT, METHODS, NAMING, load_shipped_weights

_NAMING = "\n\n".join(f"{part}: {', '.join(names)}." for part, names in NAMING.items())


def _check_method(context: click.Context, option: click.Parameter, name: str) -> str:
    if name not in METHODS:
        raise click.BadParameter(f"There is no method “{name}”.\n\n{_NAMING}")
    return name


@click.command(epilog=_NAMING)
@click.argument("folder", type=EXISTING)
@click.option("--out", type=OUTPUT, required=True, help="Write each query's id, NIL cluster, type and confidence.")
@click.option("--train", type=EXISTING, metavar="FOLDER", help="Learn first from these gold links.")
@click.option("--method", metavar="M", default=DEFAULT, show_default=True, callback=_check_method, help="See below.")
def cluster(folder: Path, out: Path, train: Path | None, method: str) -> None:
    """Group the queries in FOLDER by what they refer to.

    Every query is taken as NIL, so no knowledge base is needed. FOLDER's gold links are never used.
    """
    from kbpassess.formats.links.edl import write_run
    from kbpassess.formats.links.linking_set import read_linking
    from linking.clustering.paper.limits import TooManyMentionsError
    from linking.clustering.running import cluster_as_links, train_clusterer

    target, weights = read_linking(folder, without_gold=True, warn=warn), None
    if train:
        lesson = read_lesson(train, target)
        with show_progress() as progress:
            progress(0, "Training")
            weights = train_clusterer(lesson.mentions, lesson.documents, lesson.gold, method=method)
        if weights == load_shipped_weights(method):
            warn(f"The training links did not change {method}, so it runs as shipped.")
    try:
        with show_progress() as progress:
            links = cluster_as_links(
                target.mentions, target.documents, method=method, weights=weights, progress=progress
            )
    except TooManyMentionsError as error:
        raise Refusal(str(error)) from error
    write_output(out, write_run(target.mentions, links))
    warn(f"Wrote {count(len(links), 'link')} in {count(len({each.link for each in links.values()}), 'cluster')}.")
