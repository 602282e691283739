#!/usr/bin/env python
"""Django's own commands, such as makemigrations. The product's commands are `./run`."""

import os

from django.core.management import execute_from_command_line

if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "kbpassess.settings")
    execute_from_command_line()
