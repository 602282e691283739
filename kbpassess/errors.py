class Refusal(Exception):  # noqa: N818
    """A request that cannot be met. The message tells the person why, and pages, API and commands all show it."""


class Conflict(Refusal):
    """A request that clashes with something done before it."""


class Unavailable(Refusal):
    """A sound request that cannot be met for now, and should be kept and sent again."""


class UnknownItem(Refusal):
    def __init__(self, item: int) -> None:
        super().__init__(f"This evaluation has no item {item}.")
