def train_types(cases, gold, start):
    return {}


def choose_types(cases, chances, weights):
    return ["PER"] * len(cases)
