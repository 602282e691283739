import os

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "kbpassess.settings")
application = get_wsgi_application()

from kbpassess.jobs.dispatcher import start_dispatcher  # noqa: E402  (needs the models loaded)

start_dispatcher()
