"""The ways to order a pool. Replay and the live queue run the same ones."""
