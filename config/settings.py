"""Django's settings. What an owner may change comes from the environment: see docs/configuration.md."""

import sys
from pathlib import Path
from urllib.parse import urlsplit

import environ
import platformdirs

from config import environment as env
from core import key_files

BASE_DIR = Path(__file__).resolve().parent.parent
MEGABYTE = 1024 * 1024

# The data folder and its keys

HOME = Path(env.text("REMEMBRANCER_HOME") or platformdirs.user_data_dir("remembrancer")).expanduser().resolve()
MASTER_KEY = key_files.checked(key_files.read("REMEMBRANCER_MASTER_KEY", HOME / "master.key"))
SIGNING_KEY = key_files.read("REMEMBRANCER_SECRET_KEY", HOME / "secret.key")
SECRET_KEY = SIGNING_KEY.value

# The address

PUBLIC_URL = env.origin("REMEMBRANCER_URL")
IS_HTTPS = PUBLIC_URL.startswith("https://")
TRUSTED_PROXIES = env.networks("REMEMBRANCER_TRUSTED_PROXIES")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.items("REMEMBRANCER_OTHER_HOSTS")]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = IS_HTTPS
SECURE_HSTS_SECONDS = 180 * 24 * 3600 if IS_HTTPS else 0
ACCOUNT_DEFAULT_HTTP_PROTOCOL = "https" if IS_HTTPS else "http"
# Browsers share cookies between the ports of one host, where other Django sites may run.
SESSION_COOKIE_NAME = "remembrancer_session"
CSRF_COOKIE_NAME = "remembrancer_csrf"
CORS_ALLOWED_ORIGINS = [origin.rstrip("/") for origin in env.items("REMEMBRANCER_CORS_ORIGINS")]
CORS_URLS_REGEX = r"^/(api|v1)/"
CORS_EXPOSE_HEADERS = ["X-Remembrancer-Memory", "X-Remembrancer-Chat", "X-Remembrancer-Earlier-Answers", "Retry-After"]
CORS_ALLOW_HEADERS = ["*", "authorization"]

# Limits

RATE_LIMIT = env.whole("REMEMBRANCER_RATE_LIMIT", 1200)  # API calls a minute, for each person
IMPORT_LIMIT = 16 * MEGABYTE
UPLOADS_PATH = "/api/v1/uploads/"
# By the first prefix of the path that fits.
BODY_LIMITS = {
    UPLOADS_PATH: 1024 * MEGABYTE,
    "/api/v1/import/": IMPORT_LIMIT,
    "/settings/memory/import/": IMPORT_LIMIT,
    "/api/v1/files/": IMPORT_LIMIT,
    "/settings/memory/files/": IMPORT_LIMIT,
    "/v1/": 32 * MEGABYTE,
    "/": 8 * MEGABYTE,
}
# Bodies up to this size stay in memory: a temporary file would put them on the disk in the clear. Under a path with a
# higher limit, the view reads the body as it arrives.
DATA_UPLOAD_MAX_MEMORY_SIZE = FILE_UPLOAD_MAX_MEMORY_SIZE = 32 * MEGABYTE
DATA_UPLOAD_MAX_NUMBER_FIELDS = 11_000  # an import can have a tick for each note
FILE_UPLOAD_HANDLERS = ["django.core.files.uploadhandler.MemoryFileUploadHandler"]
# These can take many seconds. A person has one running at a time, on threads that serve nothing else.
LONG_REQUESTS = [
    r"/api/v1/(import|export|files|moving-in/offers|chats/[^/]+/learn)/",
    r"/settings/(memory/(import|first|files/change|files/zip)|moving-in/offers|data/export)/",
]
INDEX_CACHE_BYTES = env.whole("REMEMBRANCER_CACHE_MB", 128, least=1) * MEGABYTE
WEB_THREADS = env.whole("REMEMBRANCER_WEB_THREADS", 8, least=2)

EMBEDDING_MODEL = env.text("REMEMBRANCER_EMBEDDING_MODEL")  # a hub name or a folder; empty for the built-in one

# Storage

if DATABASE_URL := env.url("DATABASE_URL", "postgres://USER:PASSWORD@HOST/NAME", "postgres", "postgresql"):
    DATABASES = {"default": environ.Env.db_url_config(DATABASE_URL, engine="core.postgresql")}
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 3)
else:
    DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": HOME / "remembrancer.sqlite3"}}
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        "init_command": (
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON; PRAGMA temp_store=MEMORY"
        ),
    }
# Requests run on a fixed set of threads (core.threads), so each may keep its connection.
DATABASES["default"] |= {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

REDIS_URL = env.redis_url("REDIS_URL")
QUEUE_FOLDER = HOME / "queue"
if REDIS_URL:
    CACHES = {
        "default": {
            "BACKEND": "core.cache.RedisOrLocal",
            "LOCATION": REDIS_URL,
            "KEY_PREFIX": "remembrancer",
            "OPTIONS": {"socket_connect_timeout": 0.5, "socket_timeout": 0.5},
        }
    }
else:
    CACHES = {
        "default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache", "OPTIONS": {"MAX_ENTRIES": 100_000}}
    }

# Background jobs. A message holds a task's name and a person's id, and losing one loses no work.

WORKER_APPLICATION = "config.celery.app"
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, object]
if REDIS_URL:
    CELERY_BROKER_URL = REDIS_URL
    CELERY_BROKER_TRANSPORT_OPTIONS = {"socket_connect_timeout": 5, "socket_timeout": 10, "socket_keepalive": True}
else:
    CELERY_BROKER_URL, CELERY_BROKER_TRANSPORT = "folder", "core.broker:Transport"
    CELERY_BROKER_TRANSPORT_OPTIONS = {"folder": str(QUEUE_FOLDER)}
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_CHANNEL_ERROR_RETRY = True
CELERY_TASK_DEFAULT_QUEUE = "default"
CELERY_TASK_QUEUES: dict[str, dict] = {"default": {}, "learning": {}, "indexing": {}, "imports": {}}
CELERY_TASK_ROUTES = {
    "learning.tasks.learn": {"queue": "learning"},
    "search.tasks.index_past_chats": {"queue": "indexing"},
    "transfer.tasks.move_in": {"queue": "imports"},
}
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False
CELERY_WORKER_POOL = "threads"  # they share one copy of the embedding model
CELERY_WORKER_CONCURRENCY = env.whole("REMEMBRANCER_JOB_THREADS", 4, least=1)
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = False
CELERY_WORKER_ENABLE_REMOTE_CONTROL = bool(REDIS_URL)  # a folder cannot broadcast
CELERY_DB_REUSE_MAX = 1000  # tasks that a database connection serves
CELERY_BEAT_SCHEDULER = "core.scheduler:Scheduler"
CELERY_BEAT_SCHEDULE = {
    name: {"task": task, "kwargs": kwargs, "schedule": seconds, "options": {"expires": 10 + seconds}}
    for name, task, kwargs, seconds in [
        ("dispatch urgent jobs", "core.tasks.dispatch", {"urgent": True}, 1),
        ("dispatch other jobs", "core.tasks.dispatch", {"urgent": False}, 60),
        ("release lapsed leases", "core.tasks.release_lapsed_leases", {}, 60),
        ("rewrite tables", "accounts.tasks.rewrite_tables", {}, 60),
        ("heartbeat", "accounts.tasks.heartbeat", {}, 60),
        ("remove abandoned drafts", "ops.tasks.remove_abandoned_drafts", {}, 15),
    ]
}

# The site

PRODUCT_APPS = [  # each imports only from those after it
    "ops",
    "console",
    "gateway",
    "agents",
    "transfer",
    "learning",
    "search",
    "chats",
    "providers",
    "memory",
    "projects",
    "accounts",
    "core",
]
INSTALLED_APPS = [
    *PRODUCT_APPS,
    "django.contrib.admin.apps.SimpleAdminConfig",  # registers nothing: console.admin chooses what is shown
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.openid_connect",
    "corsheaders",
    "django_filters",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "ops.metrics.measure",
    "core.middleware.no_store",
    "corsheaders.middleware.CorsMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
]
ROOT_URLCONF = "config.urls"
ASGI_APPLICATION = "config.asgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [BASE_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True  # serves the files where they are installed, with no collectstatic step
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'none'"],
        "script-src": ["'self'"],
        "style-src": ["'self'"],
        "img-src": ["'self'", "data:"],
        "connect-src": ["'self'"],
        "form-action": ["'self'"],
        "base-uri": ["'none'"],
        "frame-ancestors": ["'none'"],
    }
}
CSRF_FAILURE_VIEW = "core.error_views.stale_form"
USE_I18N = False
TIME_ZONE = "UTC"

# Signing in

SESSION_ENGINE = "accounts.sessions"
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"  # by default, a readable cookie
AUTH_USER_MODEL = "accounts.Person"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.NumericPasswordValidator"},
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
ACCOUNT_ADAPTER = "accounts.adapters.AccountAdapter"
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_PASSWORD_RESET_TOKEN_GENERATOR = "accounts.adapters.PasswordLinkTokenGenerator"
ACCOUNT_LOGIN_ON_PASSWORD_RESET = True
ACCOUNT_LOGOUT_REDIRECT_URL = "account_login"
ACCOUNT_REAUTHENTICATION_METHODS = ["password", "mfa"]  # not by a mailed code
ACCOUNT_SESSION_REMEMBER = True
MFA_ADAPTER = "accounts.adapters.TwoFactorAdapter"
MFA_TOTP_ISSUER = "Remembrancer"
MFA_TOTP_TOLERANCE = 1
MFA_ALLOW_UNVERIFIED_EMAIL = True

if MAIL_URL := env.url("REMEMBRANCER_MAIL_URL", "smtp+tls://USER:PASSWORD@HOST:587", *environ.Env.EMAIL_SCHEMES):
    globals().update(environ.Env.email_url_config(MAIL_URL))
DEFAULT_FROM_EMAIL = env.text("REMEMBRANCER_MAIL_FROM", f"remembrancer@{urlsplit(PUBLIC_URL).hostname or 'localhost'}")
EMAIL_TIMEOUT = 15
ACCOUNT_EMAIL_VERIFICATION = "optional" if MAIL_URL else "none"
ACCOUNT_EMAIL_SUBJECT_PREFIX = "Remembrancer: "
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False

SOCIALACCOUNT_ADAPTER = "accounts.adapters.SingleSignOnAdapter"
SOCIALACCOUNT_PROVIDERS = {}
if OIDC_URL := env.url("REMEMBRANCER_OIDC_URL", "https://id.example.org", "http", "https"):
    SOCIALACCOUNT_PROVIDERS["openid_connect"] = {
        "OAUTH_PKCE_ENABLED": True,
        "APP": {
            "provider_id": "sso",
            "name": env.text("REMEMBRANCER_OIDC_NAME", "single sign-on"),
            "client_id": env.text("REMEMBRANCER_OIDC_CLIENT_ID"),
            "secret": env.text("REMEMBRANCER_OIDC_CLIENT_SECRET"),
            "settings": {"server_url": OIDC_URL},
        },
    }
    # Signing in is a form that ends at the provider, whose pages may be on another of its hosts.
    CONTENT_SECURITY_POLICY["DIRECTIVES"]["form-action"] += ["https:", "{}://{}".format(*urlsplit(OIDC_URL))]

# The API

REST_FRAMEWORK = {
    "DEFAULT_SCHEMA_CLASS": "accounts.api.schema.BaseSchema",
    "EXCEPTION_HANDLER": "core.api.exception_handler.exception_handler",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Remembrancer",
    "DESCRIPTION": "Keeps short notes about each person, and gives the right ones to a model in every turn.",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1/",
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_AUTHENTICATION": [],
    "COMPONENT_SPLIT_REQUEST": True,
    "POSTPROCESSING_HOOKS": [],  # leaves each list of choices where it is used
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
}

# Watching

METRICS_TOKEN = env.text("REMEMBRANCER_METRICS_TOKEN")
LOG_LEVEL = env.choice("REMEMBRANCER_LOG_LEVEL", "warning", "info").upper()
LOG_FORMAT = env.choice("REMEMBRANCER_LOG_FORMAT", "text" if sys.stderr.isatty() else "json", "text", "json")
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "text": {"()": "core.log_formatters.ContentFreeFormatter"},
        "json": {"()": "core.log_formatters.JSONFormatter"},
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": LOG_FORMAT}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "core": {"level": LOG_LEVEL},
        "ops": {"level": LOG_LEVEL},
        # Below errors these report each refused request.
        "django.request": {"level": "ERROR"},
        "django.security.csrf": {"level": "ERROR"},
    },
}
