"""The application that gunicorn serves. Like every command, it first brings the schema up to date."""

from django.core.wsgi import get_wsgi_application
from django.db import connection

from kbpassess.cli.database import open_database
from kbpassess.serving import prepare_to_serve

open_database()
connection.close()  # Requests run on other threads.
application = get_wsgi_application()

from kbpassess.jobs.dispatcher import start_dispatcher  # noqa: E402  (needs the models loaded)

start_dispatcher()
prepare_to_serve()
