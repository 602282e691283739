"""Works out what to show for a response. Runs cite sloppily, so offsets are checked, never trusted."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from linking.names import Range, find_mentions, find_phrase, is_normalised_date
from linking.scripts import isolate
from validation.markup import find_sentences, read_range
from validation.quotes import is_quote_lost, locate_quote
from validation.records import Query, Response, Span

FILLER, ENTITY, JUSTIFICATION = "filler", "entity", "justification"

_SHORTEST_JUSTIFICATION = 4
_LONGEST_PASSAGE = 1500
_CONTEXT = 200
_MOST_ANCHORS = 50  # Each occurrence of the filler is measured against each of these.


@dataclass(slots=True)
class Evidence:
    """The spans to mark by role, the cited documents that are missing, and what the assessor should be told."""

    spans: dict[str, list[Span]] = field(default_factory=dict)
    missing: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def list_marks(self, docid: str) -> list[tuple[str, Range]]:
        return [(role, _to_range(span)) for role, spans in self.spans.items() for span in spans if span.docid == docid]


def list_cited_documents(response: Response) -> list[str]:
    spans = response.spans(response.filler_offsets) + response.spans(response.justification_offsets)
    return list(filter(None, dict.fromkeys([response.docid, *[span.docid for span in spans]])))


def locate_evidence(response: Response, query: Query, documents: Mapping[str, str]) -> Evidence:
    cited = list_cited_documents(response)
    texts = {docid: documents[docid] for docid in cited if docid in documents}
    evidence = Evidence(missing=[docid for docid in cited if docid not in texts])
    if is_lost := is_quote_lost(response, texts):
        evidence.notes.append(_explain_lost_quote(response, has_document=bool(texts)))
    elif not cited:
        evidence.notes.append("The run cited no document.")
    if not texts:
        return evidence

    quoted = locate_quote(response, texts)
    given = (quoted,) if quoted else response.spans(response.justification_offsets)
    justification = [span for span in _keep_readable(given, texts) if span.end - span.beg >= _SHORTEST_JUSTIFICATION]
    mentions = _find_spans(texts, {d: find_mentions(text, query.name, query.entity_type) for d, text in texts.items()})
    entity = _keep_readable(response.spans(response.entity_offsets), texts) or mentions
    filler, note = _locate_filler(response, texts, near=(justification or entity)[:_MOST_ANCHORS])
    evidence.spans = {JUSTIFICATION: justification, ENTITY: entity, FILLER: filler}

    if note and not (quoted and filler):
        evidence.notes.append(note)
    elif not justification and not is_lost:
        problem = "The justification's offsets fit no passage" if given else "The run gave no justification"
        evidence.notes.append(f"{problem}, so this is the text around the filler.")
    if not entity:
        evidence.notes.append(f"The name “{isolate(query.name)}” was not found in the cited text.")
    return evidence


def locate_query(query: Query, text: str) -> Range | None:
    """Return where the query's own document names its entity."""
    found = find_phrase(text, query.name)
    return min(found, key=lambda span: abs(span[0] - (query.beg or 0)), default=None)


def choose_passages(text: str, marks: list[tuple[str, Range]]) -> list[Range]:
    """Return the stretches worth reading: filler and justification with a sentence or so around them."""
    anchors = [span for role, span in marks if role != ENTITY and span[1] - span[0] <= _LONGEST_PASSAGE]
    entities = [span for role, span in marks if role == ENTITY]
    passages = [widen(text, span, _CONTEXT) for span in anchors]
    if entities and not any(a <= start < b for a, b in passages for start, _ in entities):
        # The passage says "she" or "the company": add the sentence that last gave the name.
        earlier = [span for span in entities if passages and span[0] < passages[0][0]]
        passages.append(widen(text, earlier[-1] if earlier else entities[0], 0))
    merged: list[Range] = []
    for start, stop in sorted(passages):
        if merged and not read_range(text, (merged[-1][1], start)):
            merged[-1] = (merged[-1][0], max(stop, merged[-1][1]))
        else:
            merged.append((start, stop))
    return merged or [widen(text, (0, 1), 3 * _CONTEXT)]


def widen(text: str, span: Range, margin: int) -> Range:
    """Grow a range to whole sentences, with those that reach within `margin` characters of it.

    Text without full stops is one endless sentence, so growth has a limit.
    """
    touched = [(a, b) for a, b in find_sentences(text) if a < span[1] + margin and b > span[0] - margin]
    if not touched:
        return span
    limit = margin + 2 * _CONTEXT
    return max(min(span[0], touched[0][0]), span[0] - limit), min(max(span[1], touched[-1][1]), span[1] + limit)


def _explain_lost_quote(response: Response, *, has_document: bool) -> str:
    words = f" The run quoted: “{isolate(response.quote)}”"
    if not has_document:
        return f"The quoted evidence cannot be checked without its document: the citation may be invented.{words}"
    return f"The quoted evidence is not in the document: the citation may be invented.{words}"


def _locate_filler(response: Response, texts: dict[str, str], *, near: list[Span]) -> tuple[list[Span], str]:
    given = _keep_readable(response.spans(response.filler_offsets), texts)
    is_date = is_normalised_date(response.filler)
    found = _find_spans(texts, {docid: find_phrase(text, response.filler) for docid, text in texts.items()})
    if overlapping := [span for span in found if any(_measure_gap(span, other) == 0 for other in given)]:
        return overlapping, ""
    if is_date and any(span.end > span.beg for span in given):
        return given, ""
    if is_date and not found:
        found = _find_spans(texts, {docid: find_phrase(text, response.filler[:4]) for docid, text in texts.items()})
    if found:
        nearest = min(found, key=lambda span: min((_measure_gap(span, other) for other in near), default=0))
        has_offsets = response.filler_offsets and not response.filler_offsets.endswith(":0-0")
        problem = "The run's offsets do not point at the filler" if has_offsets else "The run gave no offsets"
        return [nearest], f"{problem}, so it was found by searching for its words."
    if given:
        return given, "The filler's own words are not in the cited text. What the run pointed at is marked instead."
    return [], "The filler's words are not in the cited text."


def _keep_readable(spans: Iterable[Span], texts: dict[str, str]) -> list[Span]:
    return [span for span in spans if span.docid in texts and read_range(texts[span.docid], _to_range(span))]


def _find_spans(texts: dict[str, str], ranges: dict[str, list[Range]]) -> list[Span]:
    return _keep_readable((Span(docid, a, b - 1) for docid, found in ranges.items() for a, b in found), texts)


def _measure_gap(first: Span, second: Span) -> float:
    return max(first.beg - second.end, second.beg - first.end, 0) if first.docid == second.docid else float("inf")


def _to_range(span: Span) -> Range:
    return span.beg, span.end + 1
