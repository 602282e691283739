"""Settings, read from the environment. docs/operating.md lists the variables."""

from datetime import timedelta
from hashlib import sha256
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from django.http.request import split_domain_port

from kbpassess import environment
from kbpassess.home import load_secret_key, open_home
from kbpassess.logs import configure_logs

HOME = open_home()
SECRET_KEY = load_secret_key(HOME)

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries templates/ and static/ inside the package; a checkout has them beside it.
_ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "axes",
    "django_htmx",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "kbpassess.accounts",
    "kbpassess.bases",
    "kbpassess.evaluations",
    "kbpassess.jobs",
    "kbpassess.work",
    "kbpassess.pool",
    "kbpassess.ranking",
    "kbpassess.slots",
    "kbpassess.uploads",
    "kbpassess.audits",
    "kbpassess.replays",
    "kbpassess.team",
    "kbpassess.quality",
    "kbpassess.dashboard",
    "kbpassess.releases",
    "kbpassess.leaderboard",
    "kbpassess.links",
    "kbpassess.review",
    "kbpassess.clusters",
    "kbpassess.boards",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "kbpassess.logs.log_requests",
    "kbpassess.middleware.add_page_policies",
    "kbpassess.sizes.refuse_large_bodies",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "kbpassess.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "kbpassess.middleware.refuse_nul_paths",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "axes.middleware.AxesMiddleware",
]

ROOT_URLCONF = "kbpassess.urls"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["django.contrib.humanize.templatetags.humanize", "django.templatetags.static"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "kbpassess.accounts.provider.expose_provider",
                "kbpassess.evaluations.access.expose_member",
            ],
        },
    }
]
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"

STATIC_URL = "/static/"
STATICFILES_DIRS = [_ASSETS / "static"]
WHITENOISE_USE_FINDERS = True

# Database

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
DATABASES: dict[str, dict[str, Any]] = {
    "default": environment.read_database()
    or {"ENGINE": "django.db.backends.sqlite3", "NAME": HOME / "kbpassess.sqlite3"}
}
DATABASES["default"] |= {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["ENGINE"] = "kbpassess.queued_sqlite3"
    DATABASES["default"]["OPTIONS"] = {
        # IMMEDIATE makes a second writer wait its turn instead of failing; FULL makes each commit survive a power cut.
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA cache_size=-32000",
    }
else:
    # A host that has vanished would otherwise hold each request, and `doctor`, for minutes.
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 5)

# Jobs

CELERY_BROKER_URL = environment.read_broker_url() or f"sqla+sqlite:///{HOME / 'broker.sqlite3'}"
if CELERY_BROKER_URL.startswith("redis"):
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        # Installations that share a Redis must not take each other's messages.
        "global_keyprefix": f"kbpassess-{sha256(SECRET_KEY.encode()).hexdigest()[:8]}:",
        # An acknowledgement that fails to reach Redis keeps the worker's one place for a message taken, and the worker
        # deaf. None is needed, since the dispatcher sends again what is lost.
        "ack_emulation": False,
    }
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_PREFETCH_MULTIPLIER = 1

# Access

PUBLIC_URL = environment.read_public_url()
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(split_domain_port(urlsplit(PUBLIC_URL).netloc)[0])
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
_HAS_TLS = PUBLIC_URL.startswith("https:")
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = SECURE_HSTS_INCLUDE_SUBDOMAINS = _HAS_TLS
# Neither server speaks TLS, so an https address means that a proxy stands in front.
PROXY_COUNT = environment.read_proxy_count(default=int(_HAS_TLS))
if _HAS_TLS:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    # Entering the browsers' preload list binds a whole domain for years, which only its owner can decide.
    SILENCED_SYSTEM_CHECKS = ["security.W021"]
# Browsers share cookies between ports, so the default names would clash with other local Django sites.
SESSION_COOKIE_NAME = "kbpassess_session"
CSRF_COOKIE_NAME = "kbpassess_csrf"

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "login"
LOGIN_REDIRECT_URL = "home"
OIDC_PROVIDER = environment.read_provider()

# Locking on name and address together keeps one person's typing errors from shutting out a whole office.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_CLIENT_IP_CALLABLE = "kbpassess.proxies.find_client_address"
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_ON_SUCCESS = True
AXES_LOCKOUT_TEMPLATE = "accounts/locked.html"

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "kbpassess.api.authentication.HashedTokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "UNICODE_JSON": False,  # An error may quote half of a surrogate pair, which only an escape can carry.
    "EXCEPTION_HANDLER": "kbpassess.api.errors.handle_exception",
    "DEFAULT_SCHEMA_CLASS": "kbpassess.api.schema.AutoSchema",
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "kbpassess",
    "DESCRIPTION": "Everything that the pages do. Send `Authorization: Token ...`, or log in and try the calls here.",
    "VERSION": "1",
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_PERMISSIONS": ["rest_framework.permissions.IsAuthenticated"],
    "PREPROCESSING_HOOKS": ["kbpassess.api.schema.keep_public"],
    "COMPONENT_SPLIT_REQUEST": True,
    "POSTPROCESSING_HOOKS": [],  # Choices stay beside their fields, where two called `state` cannot clash.
}

# Each file of an upload is held open until all have arrived, and many systems allow a process 1,024.
DATA_UPLOAD_MAX_NUMBER_FILES = 500
UPLOAD_MAX_BYTES = 2 * 1024**3

USE_I18N = False
TIME_ZONE = "UTC"

LOGGING = configure_logs(environment.read_log_level())
