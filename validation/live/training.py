def train(examples):
    return {}
