"""The live model's features, in families that share a prior and a way of being put into words."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from scipy import sparse

from linking.arrays import Bools, Ints
from linking.names import list_words
from validation.features import context, provenance, spelling
from validation.features.columns import Columns, indicate, indicate_cases, measure
from validation.features.consistency import describe_consistency
from validation.features.kinship import Kinship
from validation.features.support import Support
from validation.features.votes import rank_confidences, tabulate
from validation.gazetteers import fits_type
from validation.passages import Passage
from validation.pool import Pool, combine_groups, find_distinct
from validation.slots import Slot


class Family(NamedTuple):
    """`trained` and `live` are how far each weight is expected to move in training and in judging.

    `group` is the reason that the family counts towards. A `local` family names runs, teams or queries, so its
    weights never leave the pool.
    """

    group: str
    trained: float
    live: float
    local: bool = False


MEMORY, SECOND_LOOK = "memory", "second look"

FAMILIES = {
    "base": Family("", 3, 0.7),
    "votes": Family("votes", 1, 0.3),
    "rivals": Family("rivals", 1, 0.25),
    "other uses": Family("consistency", 1, 0.25),
    "consistency": Family("consistency", 1, 0.25),
    "run signs": Family("runs", 0.3, 0.2),
    "confidence": Family("confidence", 1, 0.25),
    "type": Family("spelling", 0.7, 0.4),
    "edges": Family("spelling", 0.7, 0.3),
    "likeness": Family("spelling", 0.7, 0.4),
    "filler words": Family("spelling", 0.7, 0.6),
    "slot": Family("slot", 0.5, 0.7),
    "offsets": Family("citation", 0.15, 0.3),
    "source": Family("citation", 0.01, 0.3, local=True),
    "kit": Family("verdicts", 0.01, 0.3, local=True),
    "missing": Family("position", 1, 0.7),
    "position": Family("position", 0.5, 0.2),
    "position by slot": Family("position", 0.3, 0.25),
    "keywords": Family("wording", 0.5, 0.2),
    "neighbours": Family("wording", 0.45, 0.3),
    "words": Family("wording", 1, 0.7),
    "run": Family("runs", 0.2, 0.4, local=True),
    "team by slot": Family("runs", 0.3, 0.6, local=True),
    "team confidence": Family("confidence", 0.2, 0.4, local=True),
    "query": Family("verdicts", 0.01, 0.35, local=True),
    SECOND_LOOK: Family("whole", 0, 0.4),
    MEMORY: Family("verdicts", 1, 0.6),
}


def describe_pool(pool: Pool, kinship: Kinship) -> dict[str, Columns]:
    """Return the families that need neither documents nor verdicts."""
    responses, slots = pool.responses, pool.slots
    names = {key: query.name for key, query in pool.queries.items()}
    likeness = ((r.slot, spelling.relate_to_entity(r.filler, names.get(r.query, ""))) for r in responses)
    distinct, row = find_distinct((response.filler, response.slot) for response in responses)
    fillers = [(filler, slots[slot]) for filler, slot in distinct]
    fit = np.array([{True: 1.0, None: 0.0, False: -1.0}[fits_type(f, slot.filler_type)] for f, slot in fillers])
    support = Support(pool, fit[row])
    return {
        "base": measure({"base rate": np.ones(len(pool))}),
        "votes": measure(support.describe_votes()),
        "rivals": measure(support.describe_rivals(kinship)),
        "other uses": measure(support.describe_other_uses()),
        "consistency": measure(describe_consistency(pool, support.votes)),
        "run signs": measure(support.describe_runs()),
        "confidence": measure(support.describe_confidence()),
        "type": indicate(spelling.describe_type(filler, slot.filler_type) for filler, slot in fillers).select(row),
        "edges": indicate(spelling.describe_edges(filler) for filler, _ in fillers).select(row),
        "likeness": indicate_cases(likeness, lambda case: _describe_likeness(slots[case[0]], case[1])),
        "filler words": indicate(
            ([f"{slot.name}: “{word}” in the filler" for word in list_words(f)[:8]] for f, slot in fillers),
            softened=True,
        ).select(row),
        "slot": indicate_cases((r.slot for r in responses), lambda slot: [f"the slot is {slot}"]),
        "query": indicate_cases((r.query for r in responses), lambda query: [f"the query is {query}"]),
        "kit": indicate_cases((r.pair for r in responses), lambda pair: [f"{pair[1]}: the query is {pair[0]}"]),
        "offsets": indicate_cases((provenance.describe_offsets(r, pool.queries.get(r.query)) for r in responses), list),
        "source": indicate_cases(
            (r.docid for r in responses), lambda d: [f"the source is {provenance.find_source(d)}"]
        ),
        **_identify_runs(pool),
    }


def describe_text(pool: Pool, passages: list[Passage | None], has_document: Bools) -> dict[str, Columns]:
    """Return the families that are read from documents. Their rows are empty where there is no passage."""
    own = {name: frozenset(slot.keywords) for name, slot in pool.slots.items()}
    by_type: dict[str, frozenset[str]] = defaultdict(frozenset)
    for slot in pool.slots.values():
        by_type[slot.filler_type] |= own[slot.name]

    # Responses that differ only in their offsets mostly share a passage, which is then read once.
    distinct, row = find_distinct((r.slot, p) for r, p in zip(pool.responses, passages, strict=True))
    cases = [(slot, context.find_topic(slot), passage) for slot, passage in distinct]
    positions = [context.describe_position(passage) + context.describe_citation(passage) for *_, passage in cases]
    keywords = [context.describe_keywords(p, own[slot], by_type[pool.slots[slot].filler_type]) for slot, _, p in cases]
    families = {
        "position": indicate(positions),
        "keywords": indicate(keywords),
        "position by slot": indicate(
            [f"{slot}: {sign}" for sign in position + keyword]
            for (slot, *_), position, keyword in zip(cases, positions, keywords, strict=True)
        ),
        "neighbours": indicate(
            [f"{scope}: “{pattern}”" for pattern in context.list_neighbours(p) for scope in (topic, "any slot")]
            for _, topic, p in cases
        ),
        "words": indicate(
            ([f"{topic}: {word}" for word in context.list_words_around(p)] for _, topic, p in cases), softened=True
        ),
    }
    is_missing = has_document & np.array([passage is None for passage in passages])
    missing = measure({"the filler is not in the document": is_missing})
    return {"missing": missing} | {name: columns.select(row) for name, columns in families.items()}


def _describe_likeness(slot: Slot, relation: str) -> list[str]:
    return [f"{what}: filler is {relation} the entity's name" for what in (slot.filler_type, slot.name)]


def _identify_runs(pool: Pool) -> dict[str, Columns]:
    lines, teams = pool.lines, list(dict.fromkeys(pool.teams))
    team, slots = pool.team_of_run[lines.run], list(dict.fromkeys(response.slot for response in pool.responses))

    def spread(column: Ints, width: int) -> sparse.csr_array:
        """Mark a response for its own runs, and half as much for those that gave its answer otherwise."""
        own = tabulate(lines.response, column, (len(pool), width))
        answers = tabulate(pool.answer[lines.response], column, (pool.answer.max() + 1, width))
        return (own + answers[pool.answer]) / 2

    vote = combine_groups(lines.response, team)
    confidence = (2 * rank_confidences(pool) - 1) / np.bincount(vote)[vote]
    return {
        "run": Columns(
            [*(f"given by run {run}" for run in pool.runs), *(f"given by team {name}" for name in teams)],
            sparse.hstack([spread(lines.run, len(pool.runs)), spread(team, len(teams))], format="csr"),
        ),
        "team by slot": Columns(
            [f"{slot}: given by team {name}" for name in teams for slot in slots],
            spread(team * len(slots) + pool.slot[lines.response], len(teams) * len(slots)),
        ),
        "team confidence": Columns(
            [f"confidence of team {name}" for name in teams],
            sparse.csr_array((confidence, (lines.response, team)), shape=(len(pool), len(teams))),
        ),
    }
