"""Django's settings. What an owner may change comes from the environment: see docs/configuration.md."""

from pathlib import Path
from urllib.parse import urlsplit

import environ
import platformdirs

from config import keys

env = environ.Env()
BASE_DIR = Path(__file__).resolve().parent.parent
MEGABYTE = 1024 * 1024

# The data folder and its keys

HOME = Path(env.str("REMEMBRANCER_HOME", "") or platformdirs.user_data_dir("remembrancer")).expanduser().resolve()
MASTER_KEY = keys.read_master("REMEMBRANCER_MASTER_KEY", HOME / "master.key")
SIGNING_KEY = keys.read("REMEMBRANCER_SECRET_KEY", HOME / "secret.key")
FIELD_ENCRYPTION_KEY = MASTER_KEY.value
SECRET_KEY = SIGNING_KEY.value

# The address

PUBLIC_URL = env.str("REMEMBRANCER_URL", "").rstrip("/")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = PUBLIC_URL.startswith("https://")
# Browsers share cookies between the ports of one host, where other Django sites may run.
SESSION_COOKIE_NAME = "remembrancer_session"
CSRF_COOKIE_NAME = "remembrancer_csrf"
CORS_ALLOWED_ORIGINS = [origin.strip().rstrip("/") for origin in env.list("REMEMBRANCER_CORS_ORIGINS", default=[])]
CORS_URLS_REGEX = r"^/(api|v1)/"
CORS_ALLOW_HEADERS = ["*", "authorization"]

# Limits

RATE_LIMIT = env.int("REMEMBRANCER_RATE_LIMIT", 1200)  # API calls a minute, for each person
IMPORT_LIMIT = 16 * MEGABYTE
# By the first prefix of the path that fits.
BODY_LIMITS = {
    "/api/v1/uploads/": 1024 * MEGABYTE,
    "/api/v1/import/": IMPORT_LIMIT,
    "/settings/memory/import/": IMPORT_LIMIT,
    "/v1/": 32 * MEGABYTE,
    "/": 8 * MEGABYTE,
}
# Bodies up to this size stay in memory: a temporary file would put them on the disk in the clear. Under a path with a
# higher limit, the view reads the body as it arrives.
DATA_UPLOAD_MAX_MEMORY_SIZE = FILE_UPLOAD_MAX_MEMORY_SIZE = 32 * MEGABYTE
DATA_UPLOAD_MAX_NUMBER_FIELDS = 11_000  # an import can have a tick for each note
FILE_UPLOAD_HANDLERS = ["django.core.files.uploadhandler.MemoryFileUploadHandler"]
INDEX_CACHE_BYTES = env.int("REMEMBRANCER_CACHE_MB", 128) * MEGABYTE
WEB_THREADS = 8

EMBEDDING_MODEL = env.str("REMEMBRANCER_EMBEDDING_MODEL", "")  # a hub name or a folder; empty for the built-in one

# Storage

if env.str("DATABASE_URL", ""):
    DATABASES = {"default": env.db_url("DATABASE_URL")}
else:
    DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": HOME / "remembrancer.sqlite3"}}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        "init_command": (
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON; PRAGMA temp_store=MEMORY"
        ),
    }
# Requests run on a fixed set of threads (config.handler), so each may keep its connection.
DATABASES["default"] |= {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

REDIS_URL = env.str("REDIS_URL", "")
QUEUE_FOLDER = HOME / "queue"
if REDIS_URL:
    CACHES = {"default": {"BACKEND": "django.core.cache.backends.redis.RedisCache", "LOCATION": REDIS_URL}}
else:
    CACHES = {
        "default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache", "OPTIONS": {"MAX_ENTRIES": 100_000}}
    }

# The site

INSTALLED_APPS = [
    "config",
    "console",
    "chats",
    "memory",
    "projects",
    "accounts",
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
    "config.middleware.no_store",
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
CSRF_FAILURE_VIEW = "config.views.stale_form"
USE_I18N = False
TIME_ZONE = "UTC"

# Signing in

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
ACCOUNT_LOGIN_ON_PASSWORD_RESET = True
ACCOUNT_LOGOUT_REDIRECT_URL = "account_login"
ACCOUNT_SESSION_REMEMBER = True
MFA_ADAPTER = "accounts.adapters.TwoFactorAdapter"
MFA_TOTP_ISSUER = "Remembrancer"
MFA_TOTP_TOLERANCE = 1
MFA_ALLOW_UNVERIFIED_EMAIL = True

if MAIL_URL := env.str("REMEMBRANCER_MAIL_URL", ""):
    globals().update(env.email_url_config(MAIL_URL))
DEFAULT_FROM_EMAIL = env.str("REMEMBRANCER_MAIL_FROM", f"remembrancer@{urlsplit(PUBLIC_URL).hostname or 'localhost'}")
EMAIL_TIMEOUT = 15
ACCOUNT_EMAIL_VERIFICATION = "optional" if MAIL_URL else "none"
ACCOUNT_EMAIL_SUBJECT_PREFIX = "Remembrancer: "
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False

SOCIALACCOUNT_ADAPTER = "accounts.adapters.SingleSignOnAdapter"
SOCIALACCOUNT_PROVIDERS = {}
if OIDC_URL := env.str("REMEMBRANCER_OIDC_URL", ""):
    SOCIALACCOUNT_PROVIDERS["openid_connect"] = {
        "OAUTH_PKCE_ENABLED": True,
        "APP": {
            "provider_id": "sso",
            "name": env.str("REMEMBRANCER_OIDC_NAME", "single sign-on"),
            "client_id": env.str("REMEMBRANCER_OIDC_CLIENT_ID", ""),
            "secret": env.str("REMEMBRANCER_OIDC_CLIENT_SECRET", ""),
            "settings": {"server_url": OIDC_URL},
        },
    }
    # Signing in is a form that ends at the provider, whose pages may be on another of its hosts.
    CONTENT_SECURITY_POLICY["DIRECTIVES"]["form-action"] += ["https:", "{}://{}".format(*urlsplit(OIDC_URL))]

# The API

REST_FRAMEWORK = {
    "DEFAULT_SCHEMA_CLASS": "accounts.api.schema.DoorSchema",
    "EXCEPTION_HANDLER": "accounts.api.errors.answer",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Remembrancer",
    "DESCRIPTION": "Keeps short notes about each person, and gives the right ones to a model in every turn.",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1/",
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_AUTHENTICATION": [],
    "COMPONENT_SPLIT_REQUEST": True,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"()": "config.logs.ContentFreeFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        # Below errors these name the path of each refused request, and a sign-up link's path is a secret.
        "django.request": {"level": "ERROR"},
        "django.security.csrf": {"level": "ERROR"},
    },
}
