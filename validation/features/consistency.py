"""Whether an answer agrees with the same entity's answers in other slots."""

from collections import defaultdict

import numpy as np

from linking.arrays import Floats
from linking.names import is_normalised_date
from linking.places import find_countries
from validation.features.context import find_topic
from validation.features.votes import find_group_maximum
from validation.pool import Pool, combine_groups, number_groups

_PLACES = ("city", "state", "country", "origin")


def describe_consistency(pool: Pool, votes: Floats) -> dict[str, Floats]:
    types = [pool.slots[response.slot].filler_type for response in pool.responses]
    typed = combine_groups(pool.filler, number_groups(types))
    return {
        **_compare_places(pool, votes, types),
        **_compare_dates(pool, types),
        "votes for the filler as this type, in any query": np.log(
            find_group_maximum(typed, votes) / find_group_maximum(pool.filler, votes)
        ),
    }


def _compare_places(pool: Pool, votes: Floats, types: list[str]) -> dict[str, Floats]:
    """A city implies its country, and a birthplace hints at an origin."""
    backing: dict[tuple[str, str], dict[str, float]] = defaultdict(dict)
    places = [(i, r, find_countries(r.filler)) for i, r in enumerate(pool.responses) if types[i] in _PLACES]
    for index, response, countries in places:
        for country in countries:
            by_slot = backing[response.query, country]
            by_slot[response.slot] = max(by_slot.get(response.slot, 0), votes[index])
    same_topic, any_topic = np.zeros(len(pool)), np.zeros(len(pool))
    for index, response, countries in places:
        for country in countries:
            for slot, weight in backing[response.query, country].items():
                if slot != response.slot:
                    most = same_topic if find_topic(slot) == find_topic(response.slot) else any_topic
                    most[index] = max(most[index], weight)
    return {
        "votes for the same country in a sister slot": np.log1p(same_topic),
        "votes for the same country in other slots": np.log1p(any_topic),
    }


def _compare_dates(pool: Pool, types: list[str]) -> dict[str, Floats]:
    """Of the dates given for an entity, a birth or founding tends to be the first, and a death the last."""
    years: dict[str, dict[int, int]] = defaultdict(dict)
    for index, response in enumerate(pool.responses):
        year = response.filler[:4] if is_normalised_date(response.filler) else response.filler[-4:]
        if types[index] == "date" and year.isdecimal():
            years[response.query][index] = int(year)
    features: dict[str, Floats] = {
        f"the {end} date, for {what}": np.zeros(len(pool))
        for end in ("first", "last")
        for what in ("a start", "an end")
    }
    for of_query in years.values():
        first, last = min(of_query.values()), max(of_query.values())
        for index, number in of_query.items():
            what = "an end" if pool.responses[index].slot.endswith(("death", "dissolved")) else "a start"
            features[f"the first date, for {what}"][index] = number == first
            features[f"the last date, for {what}"][index] = number == last
    return features
