"""How far people who label the same items agree, and who among them errs clearly more than the rest."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import combinations
from math import exp, lgamma, log, sqrt
from typing import NamedTuple, TypeVar

Person = TypeVar("Person", bound=Hashable)

Z_95 = 1.959964

FALSE_ALARM = 0.05
"""The most that the chance of singling out anyone may be, in a team where nobody's odds of error exceed the margin."""

ODDS_MARGIN = 1.5
LEAST_GAP = 0.1
"""People always differ a little. With enough items any difference is significant, so it must also be this large."""


class Share(NamedTuple):
    hits: int = 0
    total: int = 0

    @classmethod
    def tally(cls, outcomes: Iterable[bool]) -> "Share":
        listed = list(outcomes)
        return cls(sum(listed), len(listed))

    @property
    def misses(self) -> int:
        return self.total - self.hits

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% score interval of Wilson (1927), which stays honest for few items and for rates near 1."""
        if not self.total:
            return 0.0, 1.0
        centre = self.hits + Z_95**2 / 2
        reach = Z_95 * sqrt(self.hits * self.misses / self.total + Z_95**2 / 4)
        scale = self.total + Z_95**2
        return max(0.0, (centre - reach) / scale), min(1.0, (centre + reach) / scale)


def measure_kappa(pairs: Iterable[tuple[str, str]]) -> float | None:
    """Return the kappa of Cohen (1960). It is undefined with no pairs, or if both sides only ever give one label."""
    listed = list(pairs)
    firsts, seconds = Counter(first for first, _ in listed), Counter(second for _, second in listed)
    size, agreed = len(listed), sum(first == second for first, second in listed)
    by_chance = sum(number * seconds[label] for label, number in firsts.items())
    return (size * agreed - by_chance) / (size**2 - by_chance) if size**2 > by_chance else None


def measure_alpha(units: Iterable[Sequence[str]]) -> float | None:
    """Return Krippendorff's alpha for nominal data. Each unit lists the labels that it got, however many.

    A unit with one label pairs with nothing and is left out. Alpha is undefined unless two labels occur.
    """
    totals, observed = Counter[str](), 0.0
    for labels, times in Counter(tuple(unit) for unit in units if len(unit) > 1).items():
        counts = Counter(labels)
        observed += times * _count_unlike(counts) / (len(labels) - 1)
        totals.update({label: times * number for label, number in counts.items()})
    expected = _count_unlike(totals)
    return 1 - (totals.total() - 1) * observed / expected if expected else None


def single_out(checks: Mapping[Person, Share], units: Sequence[Mapping[Person, str]]) -> list[Person]:
    """Return the people who are clearly less accurate than the rest, the clearest first.

    `checks` counts right answers to known items, and each unit holds the independent labels of one item. Either may
    be empty. A person's misses are set against those of everyone else, and their disagreements against those of the
    pairs that they are not in, by one exact test over both tables with a Bonferroni correction. Whoever is singled
    out is dropped before the next is tested, so that nobody is blamed for disagreeing with a careless colleague.
    """
    met, agreed = Counter[frozenset[Person]](), Counter[frozenset[Person]]()
    for unit in units:
        for one, other in combinations(unit, 2):
            met[frozenset((one, other))] += 1
            agreed[frozenset((one, other))] += unit[one] == unit[other]
    sources = [
        {frozenset([person]): share for person, share in checks.items()},
        {pair: Share(agreed[pair], total) for pair, total in met.items()},
    ]
    people = list(dict.fromkeys([*checks, *(person for unit in units for person in unit)]))
    found: list[Person] = []
    while chances := {person: _test_person(person, sources) for person in people if person not in found}:
        worst = min(chances, key=chances.__getitem__)
        if chances[worst] > FALSE_ALARM / len(people):
            break
        found.append(worst)
        sources = [{who: share for who, share in source.items() if worst not in who} for source in sources]
    return found


def _count_unlike(counts: Counter[str]) -> int:
    """Count the ordered pairs of values that differ."""
    return counts.total() ** 2 - sum(number**2 for number in counts.values())


def _test_person(person: Person, sources: Sequence[Mapping[frozenset[Person], Share]]) -> float:
    """Return the chance of so many misses from someone whose odds of a miss are just at the margin."""
    tables = []
    for source in sources:
        own = {who: share for who, share in source.items() if person in who and share.total}
        rest = _add(share for who, share in source.items() if person not in who)
        has_one_partner = len(frozenset().union(*own)) == 2  # Then either of the two may be the one who errs.
        if own and rest.total and not has_one_partner:
            tables.append((_add(own.values()), rest))
    gaps = (rest.hits / rest.total - own.hits / own.total for own, rest in tables)
    if max(gaps, default=0) < LEAST_GAP:
        return 1.0
    chances = {0: 1.0}
    for table in tables:
        chances = _convolve(chances, _distribute_misses(*table))
    misses = sum(own.misses for own, _ in tables)
    return sum(chance for number, chance in chances.items() if number >= misses)


def _add(shares: Iterable[Share]) -> Share:
    return Share(*map(sum, zip(*shares, strict=True)))


def _distribute_misses(own: Share, rest: Share) -> dict[int, float]:
    """Return how many of all the misses would be the person's: Fisher's noncentral hypergeometric distribution."""
    misses = own.misses + rest.misses
    logs = {
        k: k * log(ODDS_MARGIN) + _log_choose(own.total, k) + _log_choose(rest.total, misses - k)
        for k in range(max(0, misses - rest.total), min(own.total, misses) + 1)
    }
    peak = max(logs.values())
    weights = {k: exp(value - peak) for k, value in logs.items() if value > peak - 40}
    total = sum(weights.values())
    return {k: weight / total for k, weight in weights.items()}


def _convolve(first: Mapping[int, float], second: Mapping[int, float]) -> dict[int, float]:
    sums: dict[int, float] = {}
    for i, p in first.items():
        for j, q in second.items():
            sums[i + j] = sums.get(i + j, 0.0) + p * q
    return sums


def _log_choose(n: int, k: int) -> float:
    return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)
