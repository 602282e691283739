import subprocess
import sys

from tests.installation import ROOT, SAMPLE


def test_the_script_in_the_docs_drives_a_whole_evaluation(installation):
    installation.run("import", "first", SAMPLE / "queries.xml")
    token = installation.run("user", "script", "--evaluation", "first", "--role", "admin", "--token").stdout.strip()
    installation.serve()
    command = [sys.executable, ROOT / "docs/examples/run_evaluation.py", installation.url, "trial", SAMPLE]
    result = subprocess.run(command, env={"KBPASSESS_TOKEN": token}, capture_output=True, text=True, timeout=180)
    assert result.returncode == 0, result.stderr

    def read(key):
        return {(*row[1:7], row[10]) for row in (line.split("\t") for line in key.splitlines())}

    released = read(result.stdout)
    assert len(released) == 25
    assert released <= read((SAMPLE / "key.tsv").read_text())
