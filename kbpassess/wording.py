def count(number: int, noun: str, plural: str = "") -> str:
    """Return "1 run" or "1,200 runs"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
