from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import pytest

from kbpassess.formats.contents import Contents
from kbpassess.formats.folder import read_folder


@pytest.fixture(scope="session")
def read(tmp_path_factory: pytest.TempPathFactory) -> Callable[..., Contents]:
    """Write files into a new folder and read it."""

    def read(files: Mapping[str, str | bytes], **options: Any) -> Contents:
        folder = tmp_path_factory.mktemp("evaluation")
        for name, content in files.items():
            path = Path(folder, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_folder(folder, **options)

    return read


@pytest.fixture(scope="session")
def only_problem() -> Callable[[Contents], str]:
    def only_problem(contents: Contents) -> str:
        (problem,) = contents.report.problems
        return str(problem)

    return only_problem
