from uuid import uuid4

import pytest

from kbpassess.formats.folder import read_folder
from kbpassess.formats.keys import write_key
from kbpassess.formats.runs import write_run
from tests import quill
from tests.cast import read_key
from tests.leaderboard.reading import read_runs
from tests.years import ONE_HOP_YEARS
from validation.layouts import LAYOUTS
from validation.records import KeyRow, Run, RunLine, Span, Verdict
from validation.scoring import Score, Scorer
from validation.slots import scorer_slots


def respond(year, filler, slot="per:children", at=80):
    spans = {"at": Span("D1", at, at + 7), "entity": Span("D1", 5, 9), "justification": Span("D1", 5, 120)}
    return LAYOUTS[year].cite("Q1", slot, filler, **spans)


def write_runs(year, **runs):
    lines = {name: [RunLine(response, 0.5) for response in responses] for name, responses in runs.items()}
    return {f"runs/{name}": "".join(write_run(Run(name, name, lines[name]), year)) for name in runs}


def parse_key(folder, text):
    (folder / "key.tsv").write_text(text, encoding="utf-8")
    contents = read_folder(folder)
    assert not contents.report.failed
    return contents


def score(year, key, responses):
    pairs = [("Q1", "per:children"), ("Q1", "per:age")]
    return Scorer(key, layout=LAYOUTS[year], slots=scorer_slots(year), pairs=pairs).score(responses)


@pytest.mark.parametrize("year", ONE_HOP_YEARS)
def test_a_key_comes_out_as_it_went_in(admin, tmp_path, year):
    def row(filler, verdict, number=0, slot="per:children"):
        marks = {mark.name: list(mark.choices)[len(filler) % 3] for mark in LAYOUTS[year].marks}
        return KeyRow(respond(year, filler, slot), Verdict(verdict), number, marks)

    plain = [
        row("52", "correct", 7, "per:age"),
        *(row(filler, "correct", 7) for filler in ["Ivo Vesk", "Ivo"]),
        row('Pia "P" Värn', "redundant", 2),
        row("Mixed", "correct", 3),
        row("Mixed too", "redundant", 3),
        row("Given by no run", "correct", 40),
        row("son Ivo", "inexact"),
        row("Zed", "wrong"),
        *([row("Far too long", "ignored")] if year >= 2013 else []),
    ]
    renumbered = [row("Alone", "correct"), row("Alone too", "correct"), row("High", "correct", 2_000_000)]
    key = [*plain, *renumbered, row("Ivo", "wrong"), row("Ivo Vesk", "correct", 7)]
    responses = [row.response for row in plain + renumbered if "no run" not in row.response.filler]
    files = {"queries.xml": quill.QUERIES, "key.tsv": "".join(write_key(key, year)), **write_runs(year, a1=responses)}
    assert admin.upload(files).state == "imported"

    out = parse_key(tmp_path, admin.download())
    assert (out.year, len(out.key)) == (year, len(plain + renumbered))
    assert [row for row in plain if row not in out.key] == []
    assert len({row.eclass for row in out.key if row not in plain} - {0, 2, 3, 7, 40}) == len(renumbered)
    (run,) = read_runs(admin).values()
    on_page = Score(run["responses"], run["right"], run["answers"], run["unjudged"])
    assert score(year, out.key, responses) == score(year, key, responses) == on_page
    assert admin.upload(files).changes == []


@pytest.mark.parametrize("year", [2010, 2012, 2013, 2014])
def test_once_all_is_judged_every_run_line_finds_its_row(admin, tmp_path, year):
    responses = [respond(year, "Ivo Vesk"), respond(year, "Ivo Vesk", at=90), respond(year, "ivo  vesk")]
    files = write_runs(year, a1=responses, b1=[respond(year, " Ivo Vesk "), respond(year, "52", "per:age")])
    admin.upload(files)
    while (reply := admin.call("api-next")).status_code == 200:
        admin.call("api-judgments", {"item": reply.json()["id"], "verdict": "correct", "request_id": str(uuid4())})
    (tmp_path / "runs").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    out = parse_key(tmp_path, admin.download())
    assert (out.report.problems, len(out.key)) == ([], 3 if year <= 2012 else 4)
    scores = [score(year, out.key, [line.response for line in run.lines]) for run in out.runs]
    assert sorted((s.unjudged, s.right, s.answers) for s in scores) == [(0, 1, 2), (0, 2, 2)]


def upload_key(admin, *rows):
    return admin.upload({"key.tsv": quill.write_key(*rows)})


def test_a_key_corrects_an_earlier_key_but_never_a_person(evaluation, admin, assessor, ids):
    assessor.judge(ids["Pia Vesk"], "wrong")
    upload_key(admin, ("Ivo", "C", 1), ("Pia Vesk", "C", 2), ("Zed", "C", 3))
    assessor.judge(ids["Ivo"], "inexact")
    upload = upload_key(admin, ("Ivo", "R", 1), ("Pia Vesk", "C", 2), ("Zed", "W", 0))
    assert read_key(evaluation) == {"Ivo": ("inexact", 0), "Pia Vesk": ("wrong", 0), "Zed": ("wrong", 0)}
    assert "For 2 rows" in upload.problems[0]["message"]


def test_a_keys_classes_are_kept_apart_from_those_made_here(evaluation, admin, ids):
    admin.judge(ids["Ivo Vesk"])
    upload_key(admin, ("Ivo Vesk", "C", 5), ("Ivo", "C", 5), ("Pia Vesk", "C", 1))
    assert read_key(evaluation) == {"Ivo Vesk": ("correct", 1), "Ivo": ("correct", 1), "Pia Vesk": ("correct", 6)}


@pytest.mark.parametrize("revise", [str, lambda key: key.replace("C\tC\tC\t", "C\tC\tL\t")], ids=["same", "revised"])
def test_a_key_imported_again_undoes_no_move_and_no_known_mark(evaluation, admin, assessor, ids, kit, revise):
    key = quill.write_key(("Ivo Vesk", "C", 1), ("Ivo", "C", 2), ("Pia Vesk", "C", 3), ("Zed", "C", 3))
    admin.upload({"key.tsv": key})
    assessor.act("merge", kit=kit, classes=[1, 2])
    assessor.act("move", items=[ids["Zed"]], eclass="new")
    assessor.act("known", kit=kit, eclass=1, known=True)
    before = read_key(evaluation)
    admin.upload({"key.tsv": revise(key) + quill.write_key(("Oda Vesk", "C", 3), ("Vesk", "C", 2))})
    assert read_key(evaluation) == before | {"Oda Vesk": ("correct", 3), "Vesk": ("redundant", 1)}


def test_a_revised_key_regroups_only_what_nobody_moved(evaluation, admin, assessor, ids):
    upload_key(admin, ("Ivo Vesk", "C", 1), ("Ivo", "C", 2), ("Zed", "C", 1))
    assessor.act("move", items=[ids["Zed"]], eclass="new")
    upload_key(admin, ("Ivo Vesk", "C", 1), ("Ivo", "C", 1), ("Zed", "C", 2))
    assert read_key(evaluation) == {"Ivo Vesk": ("correct", 1), "Ivo": ("correct", 1), "Zed": ("correct", 3)}
