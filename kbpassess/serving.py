"""What both web servers do before their first request."""

import gc
import sys
from importlib import import_module

from django.conf import settings

SWITCH_SECONDS = 0.001


def prepare_to_serve() -> None:
    import_module(settings.ROOT_URLCONF)
    gc.freeze()  # What is loaded by now stays, and walking it again would stall a request each time.
    # After each query a thread waits this long for a busy one to yield, often while it holds an evaluation's lock.
    sys.setswitchinterval(SWITCH_SECONDS)
