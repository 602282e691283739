"""A small invented Cold Start evaluation: Marta Quill's children and their ages, asked from two entry points."""

from pathlib import Path

from kbpassess.formats.keys import write_key
from kbpassess.formats.runs import write_run
from validation.hops import name_child, name_entry_point
from validation.layouts import LAYOUTS
from validation.records import KeyRow, Response, Run, RunLine, Span, Verdict

SLOTS = ("per:children", "per:age")
DOCUMENTS = {
    "ENG_D1": '<DOC id="ENG_D1">\nMarta Quill has a son, Ilo Varn, aged 9, and a daughter, Una Varn, aged 12.\n</DOC>',
    "ENG_D2": '<DOC id="ENG_D2">\nQuill brought her boy Ilo, who is 9, to meet the painter Bo Tarn, 61.\n</DOC>',
}


def locate(docid: str, text: str) -> Span:
    beg = DOCUMENTS[docid].index(text, DOCUMENTS[docid].index("\n"))
    return Span(docid, beg, beg + len(text) - 1)


ENTRY_POINTS = {"Marta Quill": locate("ENG_D1", "Marta Quill"), "Quill": locate("ENG_D2", "Quill")}


class ColdStart:
    """`first` and `second` are the entry points' ids. `responses` are by name, and `key` judges all but "unjudged"."""

    def __init__(self, year: int = 2016) -> None:
        self.year = year
        self.group = f"CS{year % 100}_9001"
        prefix = f"CSSF{year % 100}_ENG"
        self.first, self.second = (name_entry_point(prefix, at, SLOTS) for at in ENTRY_POINTS.values())
        self.responses: dict[str, Response] = {}
        self.key: list[KeyRow] = []
        correct, inexact, wrong = Verdict.CORRECT, Verdict.INEXACT, Verdict.WRONG
        self._add("ilo", self.first, "ENG_D1", "Ilo Varn", correct, 1)
        self._add("ilo_again", self.first, "ENG_D2", "Ilo", correct, 1)
        self._add("boy", self.first, "ENG_D2", "her boy", correct, 1, mention="NOM")
        self._add("una", self.first, "ENG_D1", "Una", inexact, 2)
        self._add("bo", self.first, "ENG_D2", "Bo Tarn", wrong)
        self._add("unjudged", self.first, "ENG_D2", "the painter", None)
        self._add("second_ilo", self.second, "ENG_D2", "Ilo", correct, 1)
        self._add("ilo_9", "ilo", "ENG_D1", "9", correct, 1, 1)
        self._add("ilo_12", "ilo", "ENG_D1", "12", wrong)
        self._add("ilo_again_9", "ilo_again", "ENG_D2", "9", correct, 1, 1)
        self._add("una_12", "una", "ENG_D1", "12", correct, 1, 2)
        self._add("bo_61", "bo", "ENG_D2", "61", wrong)
        self._add("second_ilo_9", "second_ilo", "ENG_D2", "9", correct, 1, 1)
        self.runs = [
            self.build_run("alder_1", "ilo", "ilo_again", "boy", "una", "unjudged", "ilo_9", "ilo_again_9", "una_12"),
            self.build_run("birch_1", "ilo", "bo", "second_ilo", "ilo_12", "bo_61", "second_ilo_9"),
        ]

    def build_run(self, name: str, *answers: str) -> Run:
        responses = [self.responses[answer] for answer in answers]
        lines = [RunLine(r, 0.9, filler_type="PER" if r.slot == SLOTS[0] else "STRING") for r in responses]
        return Run(name, name.partition("_")[0], lines)

    def list_files(self, *, with_key: bool = True) -> dict[str, str]:
        """The queries are in LDC's form."""
        mentions = "".join(
            f"<mention><name>{name}</name><docid>{at.docid}</docid><beg>{at.beg}</beg><end>{at.end}</end></mention>\n"
            for name, at in ENTRY_POINTS.items()
        )
        files = {
            "queries.xml": f'<query_set>\n<query id="{self.group}">\n<mentions>\n{mentions}</mentions>\n'
            f"<enttype>per</enttype><slot0>{SLOTS[0]}</slot0><slot1>{SLOTS[1]}</slot1>\n</query>\n</query_set>\n",
            "docs.sgm": "\n".join(DOCUMENTS.values()) + "\n",
            **{f"runs/{run.name}.tsv": "".join(write_run(run, self.year)) for run in self.runs},
        }
        return files | ({"key.tsv": "".join(write_key(self.key, self.year))} if with_key else {})

    def write(self, folder: Path, *, with_key: bool = True) -> Path:
        (folder / "runs").mkdir(parents=True, exist_ok=True)
        for name, text in self.list_files(with_key=with_key).items():
            (folder / name).write_text(text, encoding="utf-8")
        return folder

    def _add(
        self,
        name: str,
        of: str,
        docid: str,
        filler: str,
        verdict: Verdict | None,
        eclass: int = 0,
        parent_class: int = 0,
        mention: str = "",
    ) -> None:
        """`of` is an entry point's id, or the name of the parent response."""
        pair = (name_child(self.responses[of]), SLOTS[1]) if of in self.responses else (of, SLOTS[0])
        sentence = locate(docid, DOCUMENTS[docid].split("\n")[1])
        response = LAYOUTS[self.year].cite(*pair, filler, at=locate(docid, filler), entity=None, justification=sentence)
        self.responses[name] = response
        if verdict:
            marks = {"mention": mention} if mention and self.year == 2016 else {}
            self.key.append(KeyRow(response, verdict, eclass, marks, parent_class))
