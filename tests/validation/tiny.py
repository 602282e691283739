"""Pools small enough to reason about."""

from validation.collection import Collection
from validation.layouts import LAYOUTS
from validation.records import Query, Response, Run, RunLine
from validation.slots import tac_slots

QUERY = Query("Q1", "Maren Quill", "PER")


def say(filler, confidence=None, *, docid="D1", slot="per:children"):
    return RunLine(Response(QUERY.id, slot, filler, docid), confidence)


def make_pool(*runs, documents=None):
    """Each run is a list of lines, and a team of its own."""
    runs = [Run(f"run{number}", f"team{number}", lines) for number, lines in enumerate(runs)]
    slots = tac_slots(2012)
    pairs = [(QUERY.id, slot) for slot in slots]
    return Collection(LAYOUTS[2012], slots, pairs, {QUERY.id: QUERY}, documents or {}, runs, []).pool
