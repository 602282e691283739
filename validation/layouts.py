"""What differs between the years of TAC slot filling, apart from the order of columns."""

from dataclasses import dataclass

from validation.records import RIGHT, Response, Span, Verdict, escape_docid, sort_spans

DEFAULT_YEAR = 2014
"""The layout of an evaluation whose files show none."""

COLD_START_YEARS = range(2015, 2017)

# Cold Start's tools cut off whatever passes these.
MOST_SPANS = 4
LONGEST_SPAN = 150


@dataclass(frozen=True, slots=True)
class Mark:
    """A judgment of provenance that a key holds beside the verdict. Only 2016's mention type changes a score."""

    name: str
    label: str
    choices: dict[str, str]

    @property
    def key(self) -> str:
        """The letter that changes it on the judging screen."""
        return "M" if self.name == "filler" else self.name[0].upper()


@dataclass(frozen=True, slots=True)
class Layout:
    year: int
    marks: tuple[Mark, ...] = ()

    @property
    def is_cold_start(self) -> bool:
        return self.year in COLD_START_YEARS

    @property
    def classed(self) -> frozenset[Verdict]:
        """The verdicts that need an equivalence class."""
        return frozenset({Verdict.CORRECT, Verdict.INEXACT}) if self.is_cold_start else RIGHT

    @property
    def verdicts(self) -> tuple[Verdict, ...]:
        """The verdicts that this year's key can hold."""
        if self.is_cold_start:
            return Verdict.CORRECT, Verdict.INEXACT, Verdict.WRONG
        return tuple(verdict for verdict in Verdict if self.year >= 2013 or verdict is not Verdict.IGNORED)

    def identify(self, response: Response) -> tuple[str, ...]:
        """Return what the official scorer matches on. Responses that agree on it are judged once."""
        if self.year <= 2012:
            return response[:4]
        if self.year == 2013:
            return response[:7]
        return (*response[:3], sort_spans(response.filler_offsets), sort_spans(response.justification_offsets))

    def default_marks(self, response: Response, verdict: Verdict) -> dict[str, str]:
        """Return the marks that follow from a verdict unless the assessor says otherwise."""
        code = {Verdict.WRONG: "W", Verdict.IGNORED: "I"}.get(verdict, "C")
        marks = {mark.name: code for mark in self.marks}
        if "filler" in marks and verdict is Verdict.INEXACT:
            marks["filler"] = "X"
        if "mention" in marks:
            marks["mention"] = "0" if verdict is Verdict.WRONG else "NAM"
        if self.year == 2013 and code != "I" and response.slot.endswith(":alternate_names"):
            given = {"entity": response.entity_offsets, "justification": response.justification_offsets}
            marks |= {name: "0" for name, offsets in given.items() if not offsets}
        return marks

    def cite(
        self, query: str, slot: str, filler: str, *, at: Span, entity: Span | None, justification: Span
    ) -> Response:
        """Build a response with its provenance spelled as this year's runs spell it."""
        if self.year <= 2011:
            return Response(query, slot, filler, at.docid)
        if self.is_cold_start:
            at, justification = (s._replace(end=min(s.end, s.beg + LONGEST_SPAN - 1)) for s in (at, justification))
        pattern = {2012: "{1}:{2}", 2013: "{1}-{2}"}.get(self.year, "{0}:{1}-{2}")
        mention = pattern.format(*entity) if entity and self.year == 2013 else ""
        place, support = (pattern.format(escape_docid(span.docid), span.beg, span.end) for span in (at, justification))
        return Response(query, slot, filler, at.docid, place, mention, support)


_MENTION = {"C": "correct", "X": "inexact", "W": "wrong"}
_JUSTIFICATION = Mark(
    "justification", "Justification", {"C": "correct", "S": "too short", "L": "too long", "W": "wrong"}
)

LAYOUTS = {
    layout.year: layout
    for layout in (
        Layout(2010),
        Layout(2011),
        Layout(2012, (Mark("justification", "Justification", {"C": "correct", "S": "inexact", "W": "wrong"}),)),
        Layout(
            2013,
            (_JUSTIFICATION, Mark("filler", "Filler mention", _MENTION), Mark("entity", "Entity mention", _MENTION)),
        ),
        Layout(2014, (_JUSTIFICATION,)),
        Layout(2015, (_JUSTIFICATION,)),
        Layout(2016, (_JUSTIFICATION, Mark("mention", "Mention type", {"NAM": "name", "NOM": "nominal"}))),
    )
}
