"""Keeps a method from starting on a name that it would take too long over."""

from linking.clustering.contract import Block


class TooManyMentionsError(ValueError):
    """The message is meant for the person who chose the method."""


def check_size(block: Block, most: int) -> None:
    if len(block.mentions) > most:
        raise TooManyMentionsError(
            f"“{block.names[0]}” has {len(block.mentions):,} mentions, and this method takes at most {most:,} of one "
            "name. Use the default method."
        )
