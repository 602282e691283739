"""The ways to choose among a mention's candidates, all built from the same parts."""
