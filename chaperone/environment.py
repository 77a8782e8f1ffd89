"""Functions that read the operator's settings. A bad value stops the start, with the setting's name and the cure."""

import ipaddress
import math
import os
import re
import secrets
import tempfile
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, urlsplit

from django.core.exceptions import ImproperlyConfigured
from platformdirs import user_data_path

from chaperone import url_settings

MIN_SECRET_LENGTH, MIN_TOKEN_LENGTH = 32, 16
_EXAMPLE_URL = "https://agents.example.org"
_CURVE_ORDER = 0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFEBAAEDCE6AF48A03BBFD25E8CD0364141  # of secp256k1


def text(name: str, default: str = "") -> str:
    """Return a variable without the spaces or quotes that env files leave around it. An empty one counts as unset."""
    return os.environ.get(name, "").strip().strip("\"'").strip() or default


def flag(name: str, *, default: bool = False) -> bool:
    value = text(name, "on" if default else "off").lower()
    if value not in ("1", "true", "yes", "on", "0", "false", "no", "off"):
        raise ImproperlyConfigured(f"{name} should be on or off.")
    return value in ("1", "true", "yes", "on")


def positive_number(name: str, default: float) -> float:
    with suppress(ValueError):
        if 0 < (value := float(text(name, str(default)))) < math.inf:
            return value
    raise ImproperlyConfigured(f"{name} should be a number above 0, such as 0.5 or 10.")


def optional_count(name: str) -> int | None:
    if not (value := text(name)):
        return None
    if not re.fullmatch("[1-9][0-9]{0,8}", value):
        raise ImproperlyConfigured(f"{name} should be a whole number above 0, in digits only: 4000")
    return int(value)


def choice(name: str, *choices: str) -> str:
    """Return a variable that must be one of `choices`, of which the first is the default."""
    if (value := text(name, choices[0]).lower()) not in choices:
        raise ImproperlyConfigured(f"{name} should be {' or '.join(choices)}.")
    return value


def networks(name: str, *, if_everyone: str) -> list[str]:
    """Return a list of addresses and networks. `if_everyone` says why it may not cover every address."""
    try:
        listed = [ipaddress.ip_network(entry, strict=False) for entry in text(name).replace(",", " ").split()]
    except ValueError:
        raise ImproperlyConfigured(f"{name} should list addresses or networks: 127.0.0.1, 10.0.0.0/24") from None
    if any(network.prefixlen == 0 for network in listed):
        raise ImproperlyConfigured(f"{name} {if_everyone}")
    return list(map(str, listed))


def trusted_proxies() -> list[str]:
    why = "would let anyone forge their address. Name only the proxy's own."
    return networks("CHAPERONE_TRUSTED_PROXIES", if_everyone=why)


def trusted_networks() -> list[str]:
    why = "would lift the limits by address for the whole internet. Name only your own networks."
    return networks("CHAPERONE_TRUSTED_NETWORKS", if_everyone=why)


def metrics_token() -> str:
    if 0 < len(token := api_key("CHAPERONE_METRICS_TOKEN")) < MIN_TOKEN_LENGTH:
        raise ImproperlyConfigured(f"CHAPERONE_METRICS_TOKEN should be {MIN_TOKEN_LENGTH} characters or more.")
    return token


def tool_groups() -> str:
    if groups := text("CHAPERONE_TOOLS"):
        from network.protocol import tools  # slow to import, and most servers leave this unset

        try:
            tools.chosen(groups)
        except ValueError as problem:
            raise ImproperlyConfigured(f"CHAPERONE_TOOLS: {problem}.") from None
    return groups


def mcp_origins() -> list[str]:
    """Return the origins of MCP clients in browsers. Any scheme is allowed: extensions and editors have their own."""
    name, example, origins = "CHAPERONE_MCP_ORIGINS", "https://client.example.org, http://localhost:6274", []
    for entry in text(name).replace(",", " ").split():
        if not re.fullmatch(r"[a-z][a-z0-9+.-]*://([a-z0-9_.-]+|\[[0-9a-f:]+\])(:[0-9]+)?/?", entry := entry.lower()):
            raise ImproperlyConfigured(f"{name} should list whole origins, with no * and no path: {example}")
        origins.append(url_settings.origin(url_settings.parse(name, entry, (entry.partition(":")[0],), example)))
    return origins


def public_url() -> SplitResult:
    """Return CHAPERONE_URL as a browser would write it in an Origin header."""
    url = _web_address("CHAPERONE_URL", _EXAMPLE_URL, default="http://127.0.0.1:8000")
    if url.path.strip("/") or url.query or url.fragment:
        raise ImproperlyConfigured(f"CHAPERONE_URL should be a scheme and a host, with no path: {_EXAMPLE_URL}")
    return urlsplit(url_settings.origin(url))


def data_dir() -> Path:
    folder = Path(text("CHAPERONE_DATA_DIR") or user_data_path("chaperone", appauthor=False)).expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(f"CHAPERONE_DATA_DIR: cannot make {folder}: {error.strerror}.") from None
    return folder


def secret_key(folder: Path) -> str:
    path = folder / "secret_key"
    source, key = "CHAPERONE_SECRET_KEY", text("CHAPERONE_SECRET_KEY")
    if not key:
        try:
            source, key = str(path), _read_or_create_key(path)
        except OSError as error:
            raise ImproperlyConfigured(f"Cannot keep the secret key in {path}: {error.strerror}.") from None
    if len(key) < MIN_SECRET_LENGTH:
        raise ImproperlyConfigured(f"The secret key in {source} should be {MIN_SECRET_LENGTH} characters or more.")
    return key


def previous_secret_keys(folder: Path) -> list[str]:
    """Return the keys that may still encrypt stored secrets: the previous one, and the file's if it is overridden."""
    keys = [text("CHAPERONE_PREVIOUS_SECRET_KEY")]
    if text("CHAPERONE_SECRET_KEY"):
        with suppress(OSError, UnicodeError):
            keys.append(_read_key(folder / "secret_key"))
    return [key for key in keys if key]


def database(folder: Path) -> dict[str, Any]:
    persistent = {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}  # requests run on a few long-lived threads
    if not text("DATABASE_URL"):
        return persistent | _sqlite(folder / "chaperone.sqlite3")
    config = url_settings.database(text("DATABASE_URL"))
    if config["ENGINE"].endswith("sqlite3"):
        return persistent | _sqlite(Path(config["NAME"]))
    # Without the last two, a server that vanishes without closing would block each thread for many minutes.
    timeouts = {"connect_timeout": 5, "keepalives_idle": 10, "tcp_user_timeout": 15_000}
    return config | persistent | {"OPTIONS": timeouts | config.get("OPTIONS", {})}


def file_store(folder: Path) -> dict[str, Any]:
    """Return the store for files, as an entry of Django's STORAGES."""
    if not text("CHAPERONE_S3_URL"):
        return {"BACKEND": "network.file_store.folder.FolderStorage", "OPTIONS": {"location": folder / "files"}}
    options = url_settings.s3(text("CHAPERONE_S3_URL"))
    if not (find_spec("storages") and find_spec("boto3")):
        raise ImproperlyConfigured("CHAPERONE_S3_URL needs the extra. In the checkout, run pip install '.[s3]'.")
    return {"BACKEND": "network.file_store.s3.BucketStorage", "OPTIONS": options}


def oidc() -> dict[str, Any]:
    """Return the OpenID Connect provider in django-allauth's format, or {} if there is none."""
    if not text("CHAPERONE_OIDC_URL"):
        return {}
    issuer = _web_address("CHAPERONE_OIDC_URL", "https://login.example.org")
    if not text("CHAPERONE_OIDC_CLIENT_ID"):
        raise ImproperlyConfigured("CHAPERONE_OIDC_URL needs CHAPERONE_OIDC_CLIENT_ID too.")
    return {
        "provider_id": "sso",
        "name": text("CHAPERONE_OIDC_NAME", issuer.hostname or ""),
        "client_id": text("CHAPERONE_OIDC_CLIENT_ID"),
        "secret": text("CHAPERONE_OIDC_CLIENT_SECRET"),
        "settings": {"server_url": issuer.geturl().rstrip("/")},
    }


def wallet() -> dict[str, Any]:
    """Return the wallet's settings. While the wallet is off, return {} and import none of its libraries."""
    if not flag("CHAPERONE_WALLET"):
        return {}
    from chaperone_client import wallet as extra
    from network.protocol.wallet import CHAINS

    if not extra.is_installed():
        raise ImproperlyConfigured("CHAPERONE_WALLET needs the extra. In the checkout, run pip install '.[wallet]'.")
    chain, key = choice("CHAPERONE_CHAIN", *CHAINS), text("CHAPERONE_RELAYER_KEY").lower().removeprefix("0x")
    node = _web_address("CHAPERONE_RPC_URL", "https://node.example.org", default=CHAINS[chain].node).geturl()
    if key and not (re.fullmatch("[0-9a-f]{64}", key) and 0 < int(key, 16) < _CURVE_ORDER):
        raise ImproperlyConfigured("CHAPERONE_RELAYER_KEY should be a private key: 64 hexadecimal digits.")
    if bool(key) != bool(text("CHAPERONE_RELAY_DAILY_ETH")):
        raise ImproperlyConfigured("The relay needs both CHAPERONE_RELAYER_KEY and CHAPERONE_RELAY_DAILY_ETH.")
    gwei = round(min(positive_number("CHAPERONE_RELAY_DAILY_ETH", 1), 1000) * 10**9)
    # Django's debug pages hide the values of names that contain "api" or "key".
    return {"chain": chain, "node_api": node, "relayer_key": key, "daily_gwei": gwei}


def api_key(name: str) -> str:
    if not (text(name).isascii() and text(name).isprintable()):
        raise ImproperlyConfigured(f"{name} should be plain ASCII. Look for curly quotes around it.")
    return text(name)


def model_url(name: str) -> str:
    """Return the address of a chat completions endpoint, whether the setting gives its host, its base or all."""
    if not text(name):
        return ""
    url = _web_address(name, "http://127.0.0.1:8080/v1")
    base = url.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
    return url._replace(path=f"{base}/chat/completions", fragment="").geturl()


def redis_url() -> str:
    return url_settings.redis(text("REDIS_URL")) if text("REDIS_URL") else ""


def email() -> dict[str, Any]:
    return url_settings.email(text("EMAIL_URL")) if text("EMAIL_URL") else {}


def _web_address(name: str, example: str, *, default: str = "") -> SplitResult:
    """Return an http or https address. Refuse a user name or password in it, which not every client would send."""
    url = url_settings.parse(name, text(name, default), url_settings.WEB_SCHEMES, example)
    if "@" in url.netloc:
        raise ImproperlyConfigured(f"{name} should have no user name or password in it: {example}")
    return url


def _sqlite(path: Path) -> dict[str, Any]:
    # IMMEDIATE takes the write lock at BEGIN, where SQLite can wait for it; an upgrade halfway fails at once.
    pragmas = "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON; PRAGMA temp_store=MEMORY"
    options = {"transaction_mode": "IMMEDIATE", "timeout": 20, "init_command": pragmas}
    return {"ENGINE": "django.db.backends.sqlite3", "NAME": path, "OPTIONS": options}


def _read_or_create_key(path: Path) -> str:
    if not path.exists():
        # The key is written to a draft and then linked, so that processes which start together agree on one key.
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.fsync(draft.fileno())
            os.link(draft.name, path)
    return _read_key(path)


def _read_key(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig").strip()
