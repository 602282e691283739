import subprocess
import sys

from click.testing import CliRunner

from kbpassess.cli import main
from tests import quill
from tests.installation import SAMPLE


def check(folder, files=()):
    for name in files:
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(files[name])
    return CliRunner().invoke(main, ["check-files", str(folder)])


def test_sound_files_are_counted_and_accepted(tmp_path):
    result = check(tmp_path, quill.FILES)
    assert result.exit_code == 0
    assert "2 runs" in result.output


def test_a_warning_names_its_line_and_does_not_fail(tmp_path):
    result = check(tmp_path, quill.FILES | {"runs/a": quill.FILES["runs/a"].replace("Q1", "Q9", 1)})
    assert result.exit_code == 0
    assert "runs/a:1: warning: There is no query “Q9”. Correct the id" in result.output


def test_an_error_names_its_line_and_fails(tmp_path):
    files = quill.FILES | {"runs/a": quill.FILES["runs/a"] + "Q1\tper:age\n"}
    result = check(tmp_path, files)
    assert result.exit_code == 1
    assert f"runs/a:{len(files['runs/a'].splitlines())}: error:" in result.output


def test_a_linking_folder_has_its_base_read():
    result = check(SAMPLE.with_name("harbour-links"))
    assert result.exit_code == 0
    assert "120 knowledge base entries" in result.output


def test_it_leaves_no_installation_behind(tmp_path, monkeypatch):
    monkeypatch.setenv("KBPASSESS_HOME", str(tmp_path / "home"))
    subprocess.run([sys.executable, "-m", "kbpassess", "check-files", SAMPLE], check=True, capture_output=True)
    assert not (tmp_path / "home").exists()
