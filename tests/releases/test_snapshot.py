from concurrent.futures import ThreadPoolExecutor

from django.db import connection

from kbpassess.releases import freezing


def test_a_verdict_neither_waits_for_a_release_nor_tears_it(
    transactional_db, evaluation, admin, assessor, ids, monkeypatch
):
    admin.judge(ids["Ivo Vesk"])
    before, write_files = admin.download().encode(), freezing._write_files

    def judge():
        assessor.judge(next(pk for filler, pk in ids.items() if filler != "Ivo Vesk"))
        connection.close()

    with ThreadPoolExecutor() as threads:

        def judge_and_write(evaluation):
            threads.submit(judge).result(timeout=60)
            return write_files(evaluation)

        monkeypatch.setattr(freezing, "_write_files", judge_and_write)
        admin.post("releases", name="v1")
    release = evaluation.releases.get()
    assert (release.rows, bytes(release.files.get(name="key.tsv").content)) == (1, before)
    assert len(admin.download().splitlines()) == 2
