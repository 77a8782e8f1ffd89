"""Django's settings. All that an operator can set comes from the environment: see docs/operators/settings.md."""

import os
from pathlib import Path

from csp.constants import NONE, SELF

from chaperone import environment
from network import limits
from network.matching import model_files
from network.protocol.bodies import MAX_BODY_BYTES

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries templates/ and static/ inside this package; a checkout has them beside it.
ASSETS_DIR = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

DATA_DIR = environment.data_dir()
SECRET_KEY = environment.secret_key(DATA_DIR)
PREVIOUS_SECRET_KEYS = environment.previous_secret_keys(DATA_DIR)  # only for decrypting: they sign nobody in
DEBUG = environment.flag("CHAPERONE_DEBUG")
LIMIT_SCALE = environment.positive_number("CHAPERONE_LIMIT_SCALE", 1)
TRUSTED_PROXIES = environment.trusted_proxies()
TRUSTED_NETWORKS = environment.trusted_networks()
METRICS_TOKEN = environment.metrics_token()
LOG_REQUESTS = environment.flag("CHAPERONE_LOG_REQUESTS")
DEMO_PASSWORD = ""  # set only by the demo's own settings
TOOL_GROUPS = environment.tool_groups()
A2A = environment.flag("CHAPERONE_A2A")
MCP_ORIGINS = environment.mcp_origins()
MCP_CLIENT_DOCUMENTS = environment.flag("CHAPERONE_MCP_CLIENT_DOCUMENTS", default=True)
ALLOW_PRIVATE_ALERTS = environment.flag("CHAPERONE_ALLOW_PRIVATE_ALERTS")
ALLOW_PRIVATE_PEERS = environment.flag("CHAPERONE_ALLOW_PRIVATE_PEERS")

_model = environment.text("CHAPERONE_EMBEDDING_MODEL", model_files.NAME)
EMBEDDING_MODEL = "" if _model.lower() == "off" else _model
POST_DAYS = min(environment.positive_number("CHAPERONE_POST_DAYS", 30), 36_500)
AUDIT_DAYS = min(environment.positive_number("CHAPERONE_AUDIT_DAYS", 400), 36_500)

EXTRACT_URL = environment.model_url("CHAPERONE_EXTRACT_URL")
EXTRACT_MODEL = environment.text("CHAPERONE_EXTRACT_MODEL")
EXTRACT_KEY = environment.api_key("CHAPERONE_EXTRACT_KEY")
EXTRACT_SECONDS = min(environment.positive_number("CHAPERONE_EXTRACT_SECONDS", 30), 120)
EXTRACT_MAX_TOKENS = environment.optional_count("CHAPERONE_EXTRACT_MAX_TOKENS")
EXTRACT_REASONING_EFFORT = environment.text("CHAPERONE_EXTRACT_REASONING_EFFORT").lower()

AGENT_URL = environment.model_url("CHAPERONE_AGENT_URL")
AGENT_MODEL = environment.text("CHAPERONE_AGENT_MODEL")
AGENT_KEY = environment.api_key("CHAPERONE_AGENT_KEY")
AGENT_PROVIDER = environment.text("CHAPERONE_AGENT_PROVIDER")
AGENT_SECONDS = min(environment.positive_number("CHAPERONE_AGENT_SECONDS", 60), 240)
AGENT_MAX_TOKENS = environment.optional_count("CHAPERONE_AGENT_MAX_TOKENS")
AGENT_REASONING_EFFORT = environment.text("CHAPERONE_AGENT_REASONING_EFFORT").lower()

MODEL_CALLS = {  # a day, by budget
    budget.name: int(environment.positive_number(name, budget.limit))
    for name, budget in [
        ("CHAPERONE_EXTRACT_DAILY_CALLS", limits.EXTRACTS),
        ("CHAPERONE_AGENT_DAILY_CALLS", limits.HOSTED_CALLS),
        ("CHAPERONE_AGENT_OWNER_CALLS", limits.HOSTED_OWNER_CALLS),
        ("CHAPERONE_AGENT_SENDER_CALLS", limits.HOSTED_SENDER_CALLS),
    ]
}

WALLET = environment.wallet()

OIDC = environment.oidc()
OIDC_NAME = OIDC.get("name", "")

# Links, hosts, origins and cookies all follow from the public URL.
_public = environment.public_url()
_LOOPBACK = ["127.0.0.1", "localhost", "[::1]"]
_host = _public.netloc.removesuffix(f":{_public.port}")
_is_https = _public.scheme == "https"
PUBLIC_URL, PUBLIC_HOST = _public.geturl(), _public.netloc
ALLOWED_HOSTS = _LOOPBACK if _host in _LOOPBACK else [_host]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL.replace(_host, host, 1) for host in ALLOWED_HOSTS]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _is_https
SECURE_HSTS_SECONDS = 180 * limits.DAY if _is_https else 0
SECURE_REFERRER_POLICY = "same-origin"  # keeps claim links from other sites; no-referrer would break the CSRF check
CSRF_COOKIE_HTTPONLY = True
_websocket_origins = [origin.replace("http", "ws", 1) for origin in CSRF_TRUSTED_ORIGINS if "[" not in origin]
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "connect-src": [SELF, *_websocket_origins],
        "img-src": [SELF, "data:"],  # the QR code for an authenticator app
        # form-action covers redirects too, and a provider may use several hosts, so its whole scheme is allowed.
        "form-action": [SELF, *([OIDC["settings"]["server_url"].partition("/")[0]] if OIDC else [])],
        "base-uri": [NONE],
        "object-src": [NONE],
        "frame-ancestors": [NONE],
    }
}

INSTALLED_APPS = [
    "network",
    "dashboard",
    "chaperone",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    *(["allauth.socialaccount.providers.openid_connect"] if OIDC else []),
    "django_htmx",
    "oauth2_provider",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "dashboard.middleware.SignInRequiredMiddleware",
    "dashboard.middleware.PrivatePagesMiddleware",
]
ROOT_URLCONF = "chaperone.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "dashboard.context_processors.frame",
            ],
            "builtins": ["django.templatetags.static", "dashboard.templatetags.components"],
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
TIME_ZONE = "UTC"
USE_I18N = False

DATABASES = {"default": environment.database(DATA_DIR)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
# Only allauth's attempt counts live here. They are rows, like every other budget, and the size prevents eviction.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "network_cache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    }
}

STORAGES = {"default": environment.file_store(DATA_DIR)}
FILE_QUOTA_BYTES = round(min(environment.positive_number("CHAPERONE_FILE_QUOTA_MB", 1024), 2**30) * 2**20)
FILE_UPLOAD_TEMP_DIR = DATA_DIR if os.access(DATA_DIR, os.W_OK) else None  # the system's own may be in memory
FILE_UPLOAD_MAX_MEMORY_SIZE = MAX_BODY_BYTES
FILE_UPLOAD_HANDLERS = [
    "django.core.files.uploadhandler.MemoryFileUploadHandler",
    "network.file_store.spooling.FormFileHandler",
]

REDIS_URL = environment.redis_url()
# The core Redis layer drops idle sockets when redis-py's read times out; pub/sub does not.
_redis_layer = {"BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer", "CONFIG": {"hosts": [REDIS_URL]}}
_local_layer = {"BACKEND": "network.realtime.channel_layer.InProcessChannelLayer"}
CHANNEL_LAYERS = {"default": _redis_layer if REDIS_URL else _local_layer}

_email = environment.email()
EMAIL_ENABLED = bool(_email)
EMAIL_BACKEND = "django.core.mail.backends.dummy.EmailBackend"
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = environment.text("CHAPERONE_EMAIL_FROM", f"Chaperone <chaperone@{_host}>")
globals().update(_email)

AUTH_USER_MODEL = "network.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
PASSWORD_HASHERS = ["django.contrib.auth.hashers.Argon2PasswordHasher"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.NumericPasswordValidator"},
]
SESSION_ENGINE = "dashboard.sessions"
SESSION_SERIALIZER = "dashboard.sessions.EncryptingSerializer"
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
CSRF_FAILURE_VIEW = "dashboard.views.errors.stale_form"
ACCOUNT_ADAPTER = "dashboard.accounts.AccountAdapter"
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_CHANGE_EMAIL = True
ACCOUNT_DEFAULT_HTTP_PROTOCOL = _public.scheme
ACCOUNT_EMAIL_SUBJECT_PREFIX = "Chaperone: "
ACCOUNT_EMAIL_NOTIFICATIONS = EMAIL_ENABLED  # of a changed password, address or second factor
ACCOUNT_EMAIL_VERIFICATION = "mandatory" if EMAIL_ENABLED else "none"
# A code is typed into the tab that asked for it, so sign-up still returns to the claim page.
ACCOUNT_EMAIL_VERIFICATION_BY_CODE_ENABLED = ACCOUNT_EMAIL_VERIFICATION_SUPPORTS_RESEND = EMAIL_ENABLED
ACCOUNT_REAUTHENTICATION_REQUIRED = True
ACCOUNT_REAUTHENTICATION_METHODS = ["password", "mfa"]  # not a code by email: an agent may read its owner's mail
SOCIALACCOUNT_ADAPTER = "dashboard.accounts.SingleSignOnAdapter"
SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": [OIDC], "OAUTH_PKCE_ENABLED": True}} if OIDC else {}
MFA_SUPPORTED_TYPES = ["totp", "webauthn", "recovery_codes"]
MFA_PASSKEY_LOGIN_ENABLED = True
MFA_ALLOW_UNVERIFIED_EMAIL = not EMAIL_ENABLED
MFA_ADAPTER = "dashboard.second_factor.SecondFactorAdapter"
MFA_TOTP_TOLERANCE = 1
MFA_TOTP_ISSUER = "Chaperone"
ACCOUNT_RATE_LIMITS = {
    action: f"{budget.allowance(LIMIT_SCALE)}/{budget.seconds}s/{per}"
    for action, budget, per in [
        ("signup", limits.SIGN_UPS, "ip"),
        ("login", limits.SIGN_INS, "ip"),
        ("login_failed", limits.WRONG_PASSWORDS, "key"),
        ("reset_password", limits.ACCOUNT_FORMS, "ip"),
        ("reset_password_from_key", limits.ACCOUNT_FORMS, "ip"),
        ("change_password", limits.ACCOUNT_FORMS, "user"),
        ("manage_email", limits.ACCOUNT_FORMS, "user"),
        ("reauthenticate", limits.ACCOUNT_FORMS, "user"),
    ]
}

OAUTH2_PROVIDER = {
    "OAUTH2_VALIDATOR_CLASS": "network.api.mcp.validator.Validator",
    "ACCESS_TOKEN_GENERATOR": "network.api.mcp.validator.new_token",
    "ACCESS_TOKEN_EXPIRE_SECONDS": limits.HOUR,
    "AUTHORIZATION_CODE_EXPIRE_SECONDS": 5 * limits.MINUTE,
    "OIDC_ISS_ENDPOINT": PUBLIC_URL,
    "SCOPES": {"agent": "Act as one agent"},
    "ALLOWED_REDIRECT_URI_SCHEMES": ["https", "http", "cursor", "vscode", "vscode-insiders", "windsurf", "zed"],
    "ALLOW_LOCALHOST_LOOPBACK": True,
    **{
        f"COMPLIANT_BCP_RFC9700_{rule}": True
        for rule in ("IMPLICIT_GRANT", "PASSWORD_GRANT", "PKCE_METHOD", "PKCE_REQUIRED", "AUTHZ_RESPONSE_ISS")
    },
}

_log_format = environment.choice("CHAPERONE_LOG_FORMAT", "text", "json")
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "text": {"()": "chaperone.server.logs.TextFormatter"},
        "json": {"()": "chaperone.server.logs.JsonFormatter"},
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": _log_format}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},  # a 4xx is logged with its path, which is a stranger's text
        "chaperone": {"level": "INFO"},
        "channels_redis": {"level": "CRITICAL"},  # it logs a traceback a second while Redis is down
        "huggingface_hub": {"level": "ERROR"},
        "mcp": {"level": "CRITICAL"},  # it quotes the requests that it cannot read
        "network": {"level": "INFO"},
    },
}
