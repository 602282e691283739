"""How a server's threads share the interpreter."""

import sys


def switch_often() -> None:
    """Keep a long request, such as an export, from holding up short ones.

    A thread gives up the interpreter at each query, and by default waits 5 ms to take it back from a busy one.
    """
    sys.setswitchinterval(0.0005)
