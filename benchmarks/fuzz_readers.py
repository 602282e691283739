"""Look for files on which `check-files` raises or hangs, with atheris. Run it for SECONDS, keeping inputs in WORK.

Each folder under SEEDS is a starting point. The tests of the readers leave hundreds:

pytest tests/formats --basetemp /tmp/seeds
pip install --target /tmp/atheris atheris
PYTHONPATH=/tmp/atheris python -m benchmarks.fuzz_readers /tmp/seeds /tmp/work 240
"""

import sys
import tempfile
import traceback
import zlib
from importlib import import_module
from pathlib import Path

import click
from click.testing import CliRunner

_NEXT_FILE = b"\x1e\x1e"
_LONGEST = 6000


def pack(folder: Path) -> bytes:
    """An input is some files, each a line with its name and then its content."""
    files = sorted(file for file in folder.rglob("*") if file.is_file())
    return _NEXT_FILE.join(bytes(file.relative_to(folder)) + b"\n" + file.read_bytes() for file in files)


def unpack(data: bytes, folder: Path) -> None:
    for part in data.split(_NEXT_FILE):
        name, _, content = part.partition(b"\n")
        file = folder.joinpath(*(step for step in name.decode("latin-1").split("/") if step != ".."))
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)


@click.command(help=__doc__)
@click.argument("seeds", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("work", type=click.Path(file_okay=False, path_type=Path))
@click.argument("seconds", type=int)
def main(seeds: Path, work: Path, seconds: int) -> None:
    atheris = import_module("atheris")
    with atheris.instrument_imports(include=["kbpassess"]):
        from kbpassess.cli.check_files import check_files
        from kbpassess.errors import Refusal

        for module in ("folder", "checks", "links.checks"):  # The command would import them later, and uninstrumented.
            import_module(f"kbpassess.formats.{module}")

    (inputs := work / "inputs").mkdir(parents=True, exist_ok=True)
    for seed in seeds.iterdir():
        if seed.is_dir() and 0 < len(data := pack(seed)) <= _LONGEST:
            # Property tests leave thousands that are much alike, and which here overwrite one another.
            (inputs / f"{zlib.crc32(data[:24])}-{len(data) // 40}").write_bytes(data)
    places: set[tuple[str, int | None]] = set()

    def try_input(data: bytes) -> None:
        with tempfile.TemporaryDirectory() as folder:
            try:
                unpack(data, Path(folder))
            except (OSError, ValueError):  # No folder can have these names.
                return
            error = CliRunner().invoke(check_files, [folder]).exception
        if error is None or isinstance(error, SystemExit | Refusal):
            return
        # Carry on, so that one run finds every fault and not only the first.
        frame = traceback.extract_tb(error.__traceback__)[-1]
        if (frame.filename, frame.lineno) not in places:
            places.add((frame.filename, frame.lineno))
            (finding := work / f"finding-{len(places)}").write_bytes(data)
            click.echo(f"{finding}:\n{''.join(traceback.format_exception(error, limit=-4))}")

    options = [f"-max_total_time={seconds}", f"-max_len={_LONGEST}", "-timeout=20", f"-artifact_prefix={work}/"]
    atheris.Setup([sys.argv[0], *options, "-seed=1", str(inputs)], try_input)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
