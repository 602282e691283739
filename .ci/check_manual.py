"""Try the commands that README.md and docs/*.md show, on the installed package.

Every command and option shown must exist. In an `sh` block, the `./run` lines from the first that names a sample must
also succeed, in a folder and home that their page shares. Servers and lines with a PLACEHOLDER are not run.
"""

import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from markdown_it import MarkdownIt

import kbpassess
from kbpassess.cli import main as program

ROOT = Path(__file__).resolve().parents[1]
SAMPLES = "kbpassess/sample"
MUST_RUN = {"cluster", "link", "replay", "score"}  # These load the shipped models and tables.

CALL = re.compile(r"(?:\./run|(?:^|bin/|exec \w+ )kbpassess) +([a-z][\w-]*)((?:[^#;&|)\n]|\|\S)*)", re.MULTILINE)
OPTION = re.compile(r"(?<![\w-])--?[a-z][\w-]*")
NOT_TO_RUN = re.compile(r"^\./run (demo|serve|worker|test)\b|[ \[][A-Z_]{2,}\b")


def read_code(page: Path) -> Iterator[tuple[str, str]]:
    """Yield the language and text of each block and each span of code."""
    for block in MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8")):
        for token in block.children or [block]:
            if token.type in {"fence", "code_inline"}:
                yield token.info, token.content.replace("\\\n", " ")


def find_unknown(name: str, arguments: str) -> Iterator[str]:
    command = program.commands.get(name)
    if command is None:
        yield f"there is no command `{name}`"
    elif not command.context_settings.get("ignore_unknown_options"):
        parameters = command.get_params(click.Context(command, **program.context_settings))
        known = {option for parameter in parameters for option in parameter.opts + parameter.secondary_opts}
        yield from (f"`{name}` has no option {option}" for option in OPTION.findall(arguments) if option not in known)


def choose_examples(block: str) -> list[str]:
    lines = [line.partition(" #")[0].strip() for line in block.splitlines() if line.startswith("./run ")]
    first = next((number for number, line in enumerate(lines) if SAMPLES in line), len(lines))
    return [line for line in lines[first:] if not NOT_TO_RUN.search(line)]


def find_failures(examples: list[str]) -> Iterator[str]:
    """Run them where `./run` and the samples are the installed package's."""
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "run").symlink_to(Path(sys.executable).with_name("kbpassess"))
        (folder / SAMPLES).parent.mkdir()
        (folder / SAMPLES).symlink_to(Path(kbpassess.__file__).with_name("sample"))
        environment = os.environ | {"KBPASSESS_HOME": str(folder / "home")}
        for line in examples:
            command = ["bash", "-o", "pipefail", "-c", line]
            result = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=120)
            if result.returncode:
                yield f"`{line}` failed:\n{result.stderr}"


def main() -> None:
    problems, shown, ran = [], 0, []
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]:
        code = list(read_code(page))
        calls = [call for _, text in code for call in CALL.findall(text)]
        examples = [line for language, text in code if language == "sh" for line in choose_examples(text)]
        found = [problem for call in calls for problem in find_unknown(*call)] + list(find_failures(examples))
        problems += [f"{page.relative_to(ROOT)}: {problem}" for problem in found]
        shown += len(calls)
        ran += [line.split()[1] for line in examples]
    problems += [f"No page runs `{name}` on a sample." for name in sorted(MUST_RUN.difference(ran))]
    print(f"The manual shows {shown} commands, of which {len(ran)} were run.")
    sys.exit("\n".join(problems) or None)


if __name__ == "__main__":
    main()
