"""Train every linking method from scratch on PATH/train, and write the shipped models into linking/data/models.

PATH holds kb/ and train/. The base's index is kept in the home folder.
"""

import json
from pathlib import Path

import click

import linking
from benchmarks.commands import pools_argument
from benchmarks.poorer_bases import study_poorer
from kbpassess.formats.indexing import ensure_index
from kbpassess.formats.links.linking_set import read_linking
from kbpassess.home import open_home
from linking.base.index import KnowledgeBase
from linking.cases import study
from linking.linker import train_on_cases
from linking.methods.catalogue import DEFAULT, METHODS


@click.command(help=__doc__)
@pools_argument
@click.option("--method", "methods", type=click.Choice(list(METHODS)), multiple=True, help="Only this one. Repeatable.")
def main(path: Path, methods: tuple[str, ...]) -> None:
    train = read_linking(path / "train", kb=path / "kb", needs_gold=True)
    assert train.base is not None
    base = KnowledgeBase(ensure_index(train.base, open_home(), lambda share, step: None))
    cases = list(study(base, train.mentions, train.documents))
    for method in methods or METHODS:
        if method == DEFAULT:
            with study_poorer(train) as (more, links):
                weights = train_on_cases([*cases, *more], {**train.gold, **links}, method=method, start=None)
        else:
            weights = train_on_cases(cases, train.gold, method=method, start=None)
        _write(method, weights["links"])
        if method == DEFAULT:
            _write("types", weights["types"])


def _write(name: str, model: object) -> None:
    target = Path(linking.__file__).parent / "data" / "models" / f"{name}.json"
    target.write_text(json.dumps(model, ensure_ascii=False, separators=(",", ":")) + "\n", encoding="utf-8")
    click.echo(f"{target}\t{target.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
