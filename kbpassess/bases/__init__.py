"""Knowledge bases. Each is indexed once, on disk, and serves any number of evaluations."""
