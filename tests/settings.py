"""The product's settings, kept away from the real home folder. DATABASE_URL and CELERY_BROKER_URL apply as usual."""

import atexit
import os
import shutil
import tempfile

os.environ["KBPASSESS_HOME"] = tempfile.mkdtemp(prefix="kbpassess-tests-")
os.environ.pop("KBPASSESS_URL", None)
atexit.register(shutil.rmtree, os.environ["KBPASSESS_HOME"], ignore_errors=True)

from kbpassess.settings import *  # noqa: F403
from kbpassess.settings import DATABASES, HOME

# On SQLite, a file rather than memory, so that threads meet the same locks as in use.
_IS_SQLITE = DATABASES["default"]["ENGINE"].endswith("sqlite3")
DATABASES["default"]["TEST"] = {"NAME": str(HOME / "test.sqlite3") if _IS_SQLITE else f"test_kbpassess_{os.getpid()}"}

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
