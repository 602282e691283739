"""What the commands share in taking arguments and talking to the terminal."""

import filecmp
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

import click

EXISTING = click.Path(exists=True, path_type=Path)
OUTPUT = click.Path(dir_okay=False, writable=True, readable=False, path_type=Path)


def warn(message: str) -> None:
    click.echo(message, err=True)


@contextmanager
def show_progress() -> Iterator[Callable[[float, str], None]]:
    """Give a callback that takes the share done and the step. It draws a bar if standard error is a terminal."""
    from tqdm import tqdm

    with tqdm(total=1.0, bar_format="{percentage:3.0f}% {bar:30} {desc}", leave=False, disable=None) as bar:

        def watch(share: float, step: str) -> None:
            bar.set_description_str(step, refresh=False)
            bar.update(share - bar.n)

        yield watch


def write_output(path: Path, lines: Iterable[str]) -> None:
    """Write to a path that the user named, which may be a link, a pipe or a device such as /dev/stdout."""
    if path.is_symlink() or (path.exists() and not path.is_file()):
        path.write_text("".join(lines), encoding="utf-8", newline="")
    else:
        path.parent.mkdir(parents=True, exist_ok=True)
        replace_files({path: lines})


def replace_files(files: Mapping[Path, Iterable[str]]) -> None:
    """Put the files in place once all are whole. A different file of such a name may be someone's only key: keep it."""
    drafts = {path: path.with_name(f".{path.name}.draft") for path in files}
    try:
        for path, draft in drafts.items():
            with draft.open("w", encoding="utf-8", newline="") as file:
                file.writelines(files[path])
        for path, draft in drafts.items():
            if path.exists() and not filecmp.cmp(path, draft, shallow=False):
                kept = path.rename(path.with_name(f".{path.name}.{datetime.now():%Y%m%d-%H%M%S-%f}"))
                warn(f"The earlier {path.name} is kept as {kept}.")
            draft.replace(path)
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)
