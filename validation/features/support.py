"""How strongly the runs stand behind each response, and how trustworthy those runs look before any verdict."""

import numpy as np
from scipy.special import logit

from linking.arrays import Floats, Ints
from validation.features.kinship import Kinship
from validation.features.votes import find_group_maximum, rank_confidences, tabulate, tabulate_teams
from validation.pool import Pool, combine_groups


class Support:
    """`fit` is 1 where a response's filler is of the type that its slot wants, -1 where it is not, else 0."""

    def __init__(self, pool: Pool, fit: Floats) -> None:
        self._pool, self._lines = pool, pool.lines
        self._fit = fit
        self.teams = self._count_teams(pool.answer)
        self._is_shared = 1.0 * (self.teams > 1)[pool.lines.response]
        self._team = pool.team_of_run[pool.lines.run]
        self._agreement = average(pool.lines.run, self._is_shared, 0.3)
        self._confidence = rank_confidences(pool)
        self.votes = self._weigh(pool.answer)

    def describe_votes(self) -> dict[str, Floats]:
        pool, each = self._pool, np.arange(len(self._pool))
        runs = tabulate(pool.answer[self._lines.response], self._lines.run, (pool.answer.max() + 1, len(pool.runs)))
        return {
            "weighted votes": np.log(self.votes),
            "weighted votes beyond a weak team's": np.log(self.votes * 3).clip(0),
            "weighted votes beyond a strong team's": np.log(self.votes).clip(0),
            "teams giving the answer": np.log(self.teams),
            "teams beyond the second": np.log(self.teams / 2).clip(0),
            "runs giving the answer": np.log(runs.sum(axis=1)[pool.answer] / self.teams),
            "teams giving the citation": np.log(self._count_teams(each)),
            "votes for this document": np.log(self._weigh(combine_groups(pool.answer, pool.document)) / self.votes),
            "citations of the answer": np.log(np.bincount(pool.answer)[pool.answer] / self.teams),
        }

    def describe_rivals(self, kinship: Kinship) -> dict[str, Floats]:
        pool, votes = self._pool, self.votes
        by_answer = np.zeros(kinship.size)
        by_answer[pool.answer] = votes
        in_kit = np.log(votes / find_group_maximum(pool.kit, votes))
        features = {
            "votes against the kit's best": in_kit,
            "votes against the best, where the slot takes one": in_kit * pool.is_single,
            "the kit's best": 1.0 * (in_kit == 0),
            "teams answering in the kit": np.log(self._count_teams(pool.kit) / self.teams),
            "responses in the kit": np.log(np.bincount(pool.kit)[pool.kit]) / 2,
            "teams citing the document for the query": np.log(
                self._count_teams(combine_groups(pool.query, pool.document))
            ),
        }
        for kind in kinship.kinds:
            most = kinship.find_most(kind, by_answer, 0)[pool.answer]
            features |= {f"votes for {kind}": np.log1p(most), f"{kind} has more votes": 1.0 * (most > votes)}
        return features

    def describe_other_uses(self) -> dict[str, Floats]:
        """A parent is no sibling, and one person's birthday is seldom another's."""
        pool, features = self._pool, {}
        for name, group in {
            "other slots": combine_groups(pool.query, pool.filler),
            "other queries": combine_groups(pool.slot, pool.filler, pool.document),
        }.items():
            against = np.log(self.votes / find_group_maximum(group, self.votes))
            kits = tabulate(group, pool.kit, (group.max() + 1, pool.kit.max() + 1)).sum(axis=1)[group]
            features[f"votes against the filler's in {name}"] = against
            features[f"the filler has more votes in {name}"] = 1.0 * (against < 0)
            features[f"{name} given the filler"] = np.log(kits)
        return features

    def describe_runs(self) -> dict[str, Floats]:
        pool, lines = self._pool, self._lines
        kit, slot, run = pool.kit[lines.response], pool.slot[lines.response], lines.run
        in_kit, in_slot = combine_groups(run, kit), combine_groups(run, slot)
        by_line = {
            "agreement with other teams": logit(self._agreement),
            "agreement with other teams in this slot": logit(average(in_slot, self._is_shared, self._agreement)),
            "agreement with two other teams": logit(average(run, 1.0 * (self.teams > 2)[lines.response], 0.2)),
            "fillers of the right type": 3 * average(run, self._fit[lines.response], 0),
            "few answers in this kit": -np.log(np.bincount(in_kit)[in_kit]),
        }
        features = {}
        for name, values in by_line.items():
            features[f"best run's {name}"] = find_best(pool, pool.answer, values)
            features[f"citing run's {name}"] = find_best(pool, np.arange(len(pool)), values)
        return features

    def describe_confidence(self) -> dict[str, Floats]:
        pool, lines = self._pool, self._lines
        answer, centred = pool.answer[lines.response], 2 * self._confidence - 1
        return {
            "highest confidence in the citation": find_best(pool, np.arange(len(pool)), centred),
            "highest confidence in the answer": find_best(pool, pool.answer, centred),
            "mean confidence in the answer": (np.bincount(answer, centred) / np.bincount(answer))[pool.answer],
            "confidence of a well-supported run": find_best(pool, pool.answer, 2 * self._confidence * self._agreement),
        }

    def _count_teams(self, group: Ints) -> Floats:
        return np.asarray(tabulate_teams(self._pool, group).sum(axis=1)[group])

    def _weigh(self, group: Ints) -> Floats:
        """Count the teams behind each group, each by how often others agree with its best run there.

        A team's runs are near copies and the worst runs are the largest, so a plain count of runs misleads.
        """
        of_line = group[self._lines.response]
        vote = combine_groups(of_line, self._team)
        weight = find_group_maximum(vote, self._agreement**2) / np.bincount(vote)[vote]
        return np.asarray(np.bincount(of_line, weight)[group], dtype=float)


def find_best(pool: Pool, group: Ints, by_line: Floats) -> Floats:
    """Return for each response the greatest value among the lines that give anything in its group."""
    best = np.empty(len(pool))
    best[pool.lines.response] = find_group_maximum(group[pool.lines.response], by_line)
    return best


def average(group: Ints, values: Floats, prior: Floats | float) -> Floats:
    """Return for each row its group's mean, drawn towards `prior` as by five more rows."""
    return (np.bincount(group, values)[group] + 5 * prior) / (np.bincount(group)[group] + 5)
