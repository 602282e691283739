import numpy as np


class Joint:
    def train(self, cases, answers, start):
        return {}

    def score(self, cases, weights, others):
        odds = [np.append(0.1 + 3 * case.features.get("exact title", np.zeros(0)), 1.5) for case in cases]
        return [each / each.sum() for each in odds]


JOINT = Joint()
