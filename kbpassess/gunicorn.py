"""Gunicorn's settings: `gunicorn -c python:kbpassess.gunicorn`. Its own options override them."""

from kbpassess.environment import read_log_level
from kbpassess.logs import configure_logs

wsgi_app = "kbpassess.wsgi"
bind = "127.0.0.1:8000"
workers = 2
# A threaded worker is not killed for taking long over one upload or download.
threads = 8
control_socket_disable = True

logconfig_dict = configure_logs(read_log_level())
