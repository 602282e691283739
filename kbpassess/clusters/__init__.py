"""NIL clusters: what the model proposes, what people say about pairs of mentions, and what follows from both."""
