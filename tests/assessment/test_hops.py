"""Cold Start in the database: hop-1 answers under their parents, from import to the exported key."""

from uuid import uuid4

import pytest

from kbpassess.assessment.second_pass import list_awaiting
from kbpassess.formats.keys import read_key
from kbpassess.formats.problems import Report
from kbpassess.formats.runs import write_run
from kbpassess.pool.models import Response
from kbpassess.quality.cases import Reason, list_cases
from kbpassess.reports.collection import load_collection
from kbpassess.reports.summary import summarise_key, tally_pool
from kbpassess.work.dealing import select_waiting
from tests.cast import finish_jobs
from tests.cold_start import DOCUMENTS, ColdStart
from validation.cold_table import tabulate
from validation.collection import Collection
from validation.hops import count_hops


class Quills:
    """The evaluation of `tests.cold_start`, with its responses' ids by their names there."""

    def __init__(self, admin, year=2016, *, with_key=False):
        self.admin, self.evaluation, self.files = admin, admin.evaluation, ColdStart(year)
        assert admin.upload(self.files.list_files(with_key=with_key)).state == "imported"
        self.evaluation.refresh_from_db()
        stored = {response.to_record(): response.pk for response in Response.objects.all()}
        self.ids = {name: stored[response] for name, response in self.files.responses.items()}

    def __getitem__(self, name):
        return self.ids[name]

    def list_open_children(self):
        waiting = set(select_waiting(self.evaluation, Response.KIND).values_list("pk", flat=True))
        return {name for name, pk in self.ids.items() if pk in waiting and count_hops(self.files.responses[name].query)}

    def read_key(self):
        """Return the judgment, mention type and class of each exported row, which the reader must take as it is."""
        lines, report = list(enumerate(self.admin.download().splitlines(), 1)), Report()
        rows = read_key(lines, "key.tsv", report).rows
        assert not report.problems
        names = {response: name for name, response in self.files.responses.items()}
        cells = {names.get(row.response, row.response.filler): lines[n - 1][1].split("\t") for n, row in rows}
        return {name: (row[5], row[6], row[8].removeprefix(self.files.first)) for name, row in cells.items()}


@pytest.fixture
def quills(admin):
    return Quills(admin)


@pytest.mark.parametrize("year", [2015, 2016])
def test_an_exported_key_scores_as_the_imported_one(admin, year):
    quills = Quills(admin, year, with_key=True)
    stored = load_collection(quills.evaluation)
    files = quills.files
    original = Collection(stored.layout, stored.slots, stored.pairs, stored.queries, {}, files.runs, files.key)

    def drop_row_ids(text):
        return sorted(line.partition("\t")[2] for line in text.splitlines())

    assert drop_row_ids(admin.download()) == drop_row_ids(files.list_files()["key.tsv"])
    assert [tabulate(stored, run) for run in stored.runs] == [tabulate(original, run) for run in files.runs]
    assert {query.group for query in stored.queries.values()} == {files.group}
    assert list_awaiting(quills.evaluation) == []
    assert admin.upload(files.list_files()).changes == []


def test_a_child_waits_until_its_parent_is_correct_or_inexact(quills, assessor):
    assert quills.list_open_children() == set()
    assert tally_pool(quills.evaluation).held_back == 6

    assessor.judge(quills["ilo"])
    assessor.judge(quills["una"], "inexact")
    assessor.judge(quills["bo"], "wrong")

    assert quills.list_open_children() == {"ilo_9", "ilo_12", "una_12"}
    assert tally_pool(quills.evaluation).held_back == 3


@pytest.mark.parametrize("how", ["undone", "changed", "sent back"])
def test_a_child_leaves_the_key_with_its_parent_and_returns_with_it(quills, admin, assessor, how):
    verdict = assessor.judge(quills["ilo"])
    assessor.judge(quills["ilo_9"])
    if how == "undone":
        assessor.act("undo", target=verdict)
    elif how == "changed":
        assessor.judge(quills["ilo"], "wrong")
    else:
        signature = admin.read("case", quills["ilo"]).context["dossier"].signature
        fields = {"item": quills["ilo"], "signature": signature, "request_id": uuid4()}
        admin.post("case", quills["ilo"], how="reopen", note="Look again.", **fields)

    assert quills.list_open_children() == set()
    assert "ilo_9" not in quills.read_key()
    assert "1 judged response left out" in summarise_key(quills.evaluation).cautions[0]
    assert "held back" in assessor.read("item", quills["ilo_9"]).text

    assessor.judge(quills["ilo"], eclass=7)
    assert quills.read_key()["ilo_9"] == ("C", "NAM", ":7:1")
    assert quills.list_open_children() == {"ilo_12"}


def test_any_citation_of_a_filler_can_be_the_parent(quills, admin):
    other = quills.files.responses["ilo"]._replace(justification_offsets="ENG_D1:18-50")
    quills.files.responses["other"] = other
    admin.upload({"cedar_1.tsv": "".join(write_run(quills.files.build_run("cedar_1", "other"), 2016))})
    admin.judge(quills["ilo"], "wrong")
    assert quills.list_open_children() == set()

    admin.judge(Response.objects.get(justification_offsets=other.justification_offsets).pk)
    admin.judge(quills["ilo_9"])

    assert quills.read_key()["ilo_9"] == ("C", "NAM", ":1:1")


def test_a_disputed_parent_takes_its_children_out_of_the_key(quills, assessor, colleague):
    assessor.judge(quills["ilo"])
    assessor.judge(quills["ilo_9"])
    assessor.judge(quills["ilo_12"], "wrong")
    colleague.judge(quills["ilo"], "wrong")
    assert quills.read_key() == {}


def test_children_of_equivalent_parents_share_classes_and_follow_a_split(quills, assessor):
    assessor.judge(quills["ilo"], eclass=1)
    assessor.judge(quills["ilo_again"], eclass=1)
    assessor.judge(quills["una"], "inexact")
    for child in ("una_12", "ilo_9", "ilo_again_9"):
        assessor.judge(quills[child])

    def list_classes():
        return [quills.read_key()[name][2] for name in ("una", "una_12", "ilo_9", "ilo_again_9")]

    assert list_classes() == [":2", ":2:1", ":1:1", ":1:1"]
    card = assessor.read("item", quills["ilo_12"]).context["card"]
    assert [eclass.fillers for eclass in card.classes] == [["9"]]
    assessor.act("move", items=[quills["ilo_again"]], eclass="new")
    assert list_classes() == [":2", ":2:1", ":1:1", ":3:1"]


def test_merging_parents_sends_their_children_to_the_second_pass(quills, assessor):
    for name in ("ilo", "ilo_again", "ilo_9", "ilo_again_9"):
        assessor.judge(quills[name], eclass="new")
    first, second = (Response.objects.get(pk=quills[name]).kit_id for name in ("ilo", "ilo_9"))

    def count_split_fillers():
        return sum(Reason.TWO_CLASSES in case.reasons for case in list_cases(quills.evaluation))

    assert (list_awaiting(quills.evaluation), count_split_fillers()) == ([first], 0)

    assessor.act("merge", kit=first, classes=[1, 2])

    assert (list_awaiting(quills.evaluation), count_split_fillers()) == ([first, second], 1)


def test_the_mention_type_is_a_name_unless_it_is_changed(quills, assessor):
    assessor.judge(quills["ilo"], marks={"justification": "W"})
    assessor.judge(quills["boy"], eclass=1, marks={"mention": "NOM"})
    assessor.judge(quills["bo"], "wrong", marks={"mention": "NOM"})
    assert quills.read_key() == {"ilo": ("C", "NAM", ":1"), "boy": ("C", "NOM", ":1"), "bo": ("W", "0", "0")}


def test_nothing_is_already_known_and_nothing_is_audited(quills, admin):
    assert "no verdict" in admin.attempt("judge", item=quills["ilo"], verdict="redundant")
    admin.judge(quills["ilo"])
    page = admin.read("item", quills["ilo"])
    assert "Already known" not in page.text
    assert "empty" in admin.attempt("known", kit=page.context["card"].response.kit_id, eclass=1, known=True)
    assert "no audit" in admin.read("progress").text
    assert "no audit" in admin.post("change-audit", do="start").text


def test_an_added_answer_hangs_under_the_same_parent(quills, assessor):
    assessor.judge(quills["una"])
    at = DOCUMENTS["ENG_D1"].index("aged 12")
    fields = {"slot": "per:age", "docid": "ENG_D1", "filler": "aged 12", "selection": [at, at + 7]}
    assessor.act("add", item=quills["una_12"], **fields)
    assert quills.read_key()["aged 12"] == ("C", "NAM", ":1:1")


def test_a_script_is_led_through_both_hops(quills, admin):
    rows = {row.response[:7]: row for row in quills.files.key}
    parents = []
    while (reply := admin.call("api-next")).status_code == 200:
        item = reply.json()
        row = rows.get(tuple(item[name] for name in quills.files.key[0].response._fields[:7]))
        fields = {"verdict": row.verdict, "class": row.eclass, "marks": row.marks} if row else {"verdict": "wrong"}
        assert admin.call("api-judgments", {"item": item["id"], "request_id": uuid4(), **fields}).status_code == 201
        parents += [(item["entity"], item["parent"]["entity"])] if item["parent"] else []
    admin.read("scores")
    finish_jobs(quills.evaluation)

    assert ("Ilo Varn", "Marta Quill") in parents
    assert set(quills.read_key()) == set(quills.ids) - {"bo_61"}
    # Of six facts, birch_1 finds Ilo from both entry points and his age from one, in six responses.
    birch = next(run for run in admin.read("scores").context["runs"] if run["run"] == "birch_1")
    assert (birch["right"], birch["responses"], birch["answers"]) == (3, 6, 6)
    assert [cell["f1"] for cell in birch["hops"][:3]] == pytest.approx([2 / 3, 1 / 3, 1 / 2])
