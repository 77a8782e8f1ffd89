"""Parsers for the settings that are URLs. No error quotes the value, since it may hold a password."""

import re
from typing import Any
from urllib.parse import SplitResult, parse_qsl, quote, unquote, urlencode, urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

WEB_SCHEMES = ("http", "https")

_ENCODING_ADVICE = (
    "Percent-encode the user name and the password: # is %23, / is %2F, ? is %3F, @ is %40, [ is %5B, ] is %5D "
    "and % is %25."
)
# An @ after the host is ordinary in these options of PostgreSQL's, and at the start of a web path's segment.
_OPTION_WITH_AT = re.compile(r"(?<=[?&])(user|password|application_name|host|options|passfile|ssl\w+)=[^&]*")
_SMTP_IMPLICIT_TLS_PORT, _SMTP_SUBMISSION_PORT, _SMTP_RELAY_PORT = 465, 587, 25


def parse(name: str, value: str, schemes: tuple[str, ...], example: str) -> SplitResult:
    """Split the value of the setting `name`, and refuse it if a password could be mistaken for a host or a path."""
    scheme, separator, rest = value.partition("://")
    malformed = f"{name} should look like {example}"
    if not separator or scheme.lower() not in schemes:
        raise ImproperlyConfigured(malformed)
    try:
        url = urlsplit(value)
        is_well_formed = url.port != 0 and not _has_split_credentials(url)
        unquote(url.netloc, errors="strict")
    except ValueError:
        is_well_formed = False
    if not is_well_formed:
        raise ImproperlyConfigured(f"{malformed}. {_ENCODING_ADVICE}" if re.search("[@#]", rest) else malformed)
    if not url.hostname and url.scheme in WEB_SCHEMES:
        raise ImproperlyConfigured(malformed)
    return url


def origin(url: SplitResult) -> str:
    """Return the scheme, host and port, as a browser writes them in an Origin header."""
    host = f"[{url.hostname}]" if ":" in (url.hostname or "") else url.hostname
    port = "" if url.port in (None, {"http": 80, "https": 443}.get(url.scheme)) else f":{url.port}"
    return f"{url.scheme}://{host}{port}"


def database(value: str) -> dict[str, Any]:
    """Return DATABASE_URL as an entry of Django's DATABASES."""
    example = "postgres://user:password@host/name"
    url = parse("DATABASE_URL", value, ("postgres", "postgresql", "sqlite"), example)
    if url.scheme == "sqlite" and (url.netloc or "#" in value):
        raise ImproperlyConfigured(
            "DATABASE_URL should look like sqlite:////absolute/path or sqlite:///relative/path, with # written as %23."
        )
    config = environ.Env.db_url_config(url.scheme + value[len(url.scheme) :]) if url.path else {}
    if config.get("NAME") in (None, "", ":memory:"):
        raise ImproperlyConfigured(f"DATABASE_URL should name a database: {example}")
    return dict(config)


def redis(value: str) -> str:
    """Return REDIS_URL in a form from which Celery's broker and redis-py make the same connection."""
    example = "redis://host:6379/0"
    url = parse("REDIS_URL", value, ("redis", "rediss"), example)
    if not re.fullmatch("/?[0-9]*", path := url.path.rstrip("/")):
        raise ImproperlyConfigured(f"REDIS_URL should end with the number of a database: {example}")
    options = dict(parse_qsl(url.query))
    if url.scheme == "rediss":  # without this option, the broker accepts any certificate
        options["ssl_cert_reqs"] = options.get("ssl_cert_reqs", "required").lower().removeprefix("cert_")
    credentials, at, host = url.netloc.rpartition("@")
    # The broker takes a bare ; for the start of a second address.
    credentials = ":".join(quote(unquote(part), safe="") for part in credentials.split(":", 1))
    address = f"{url.scheme}://{credentials}{at}{host}{path}?{urlencode(options)}".removesuffix("?")
    if options:
        _check_redis_options(address)
    return address


def email(value: str) -> dict[str, Any]:
    """Return EMAIL_URL as Django's EMAIL_ settings."""
    example = "smtp+tls://user:password@host:587"
    url = parse("EMAIL_URL", value, ("smtp", "smtps", "smtp+tls", "smtp+ssl", "consolemail"), example)
    config = dict(environ.Env.email_url_config(url.geturl()))
    if url.scheme == "consolemail":
        return config
    if not url.hostname:
        raise ImproperlyConfigured(f"EMAIL_URL should name a host: {example}")
    if url.query:
        raise ImproperlyConfigured("EMAIL_URL takes no options. For STARTTLS use smtp+tls://, and for TLS smtps://.")
    if not unquote(url.netloc.rpartition("@")[0]).isascii():
        raise ImproperlyConfigured("EMAIL_URL should have an ASCII user name and password: no others can be sent.")
    implicit_tls, starttls = _smtp_security(url)
    return config | {"EMAIL_USE_SSL": implicit_tls, "EMAIL_USE_TLS": starttls}


def s3(value: str) -> dict[str, str]:
    """Return CHAPERONE_S3_URL as the options of django-storages' backend."""
    name, example = "CHAPERONE_S3_URL", "s3://key:secret@host/bucket?region=eu-west-1"
    url = parse(name, value, ("s3", "s3+http"), example)
    bucket, _, folder = unquote(url.path).strip("/").partition("/")
    has_host = re.fullmatch(r"[a-z0-9]([a-z0-9.-]*[a-z0-9])?|[0-9a-f:]+", url.hostname or "")
    if not (url.username and url.password and has_host and re.fullmatch(r"[\w.-]{3,63}", bucket, re.ASCII)):
        raise ImproperlyConfigured(f"{name} should have an access key, its secret, a host and a bucket: {example}")
    options = dict(parse_qsl(url.query))
    region, addressing = options.pop("region", "us-east-1"), options.pop("addressing", "path")
    if options or addressing not in ("path", "virtual") or not re.fullmatch("[A-Za-z0-9]+(-[A-Za-z0-9]+)*", region):
        raise ImproperlyConfigured(f"{name} takes two options: region=NAME, and addressing=path or virtual.")
    return {
        "endpoint_url": origin(url._replace(scheme="https" if url.scheme == "s3" else "http")),
        "access_key": unquote(url.username),
        "secret_key": unquote(url.password),
        "bucket_name": bucket,
        "location": folder,
        "region_name": region,
        "addressing_style": addressing,
    }


def _has_split_credentials(url: SplitResult) -> bool:
    """Return True if an @ follows the host, as when a bare #, / or ? in the password has ended the host early."""
    if url.scheme == "sqlite":
        return False
    if url.scheme in WEB_SCHEMES:
        return ":" in url.netloc and "@" in f"{url.path}?{url.query}#{url.fragment}".replace("/@", "")
    query = _OPTION_WITH_AT.sub("", f"?{url.query}") if url.scheme.startswith("postgres") else url.query
    return bool(url.fragment) or "@" in url.path + query


def _check_redis_options(address: str) -> None:
    from redis import ConnectionPool, RedisError  # slow to import, and many servers have no Redis

    try:
        ConnectionPool.from_url(address).make_connection()  # it only builds the object, and connects to nothing
    except (TypeError, ValueError, RedisError):
        raise ImproperlyConfigured(
            "REDIS_URL has an option that Redis's client does not take. For TLS, start it with rediss://, "
            "and name a private certificate authority with ?ssl_ca_certs=FILE."
        ) from None


def _smtp_security(url: SplitResult) -> tuple[bool, bool]:
    """Return whether to use TLS from the first byte, and whether to use STARTTLS."""
    # Providers say "TLS" and "SSL" for either, and the wrong one only times out, so a well-known port decides.
    if url.port == _SMTP_IMPLICIT_TLS_PORT:
        return True, False
    if url.scheme == "smtp":
        return False, url.port == _SMTP_SUBMISSION_PORT and bool(url.password)
    starttls = url.scheme == "smtp+tls" or url.port in (_SMTP_SUBMISSION_PORT, _SMTP_RELAY_PORT)
    return not starttls, starttls
