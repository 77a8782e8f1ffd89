"""Finds the secrets among environment variables, judging by the variables' names."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from urllib.parse import unquote, urlsplit

from network.protocol.screening.secrets import SHORTEST_KNOWN

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Za-z][a-z]*")
_SECRET_WORD = re.compile(
    r"""[a-z]* (?: secrets? | token | passwords? | passwd | passphrase | passcode | credentials? | mnemonic )
      | (?: api | access | secret | private | priv | master | auth | app | licen[sc]e | signing ) keys?
      | (?: db | pg | smtp ) (?: pass | pwd | pw )""",
    re.VERBOSE,
)
# These words have other uses, as in AUTH_REALM=internal. If the value is a plain word, they count only as the last.
_DOUBTFUL_WORDS = {
    *("key", "keys", "pass", "pwd", "pw", "pin", "pat", "tokens", "creds", "auth", "authorization", "bearer"),
    *("cookie", "jwt", "pepper", "salt", "seed"),
}
# With one of these words after the secret one, a variable says something about a secret: TOKEN_TTL, PASSWORD_FILE.
_ABOUT_A_SECRET = {
    *("file", "filename", "path", "dir", "directory", "sock", "socket", "url", "uri", "endpoint", "host", "domain"),
    *("name", "user", "username", "email", "header", "prefix", "type", "method", "mode", "provider", "backend"),
    *("algorithm", "format", "scope", "scopes", "issuer", "audience", "region", "command", "helper", "policy"),
    *("ttl", "timeout", "expiry", "expires", "expiration", "lifetime", "age", "length", "size", "limit", "count"),
    *("budget", "version", "enabled"),
}
# These names end in a secret word but mean something else: PUBLIC_KEY, SORT_KEY, MAX_TOKENS, RANDOM_SEED.
_ANOTHER_KIND = re.compile(r"\b(?:(?:public|publishable|sort|partition|cache) keys?|max .*tokens|random seed)$")
_TRIVIAL = {
    *("enabled", "disabled", "default", "required", "optional", "undefined", "unknown", "missing", "nothing"),
    *("password", "secret", "changeme", "example", "placeholder", "testing", "development", "production"),
    *("postgres", "localhost"),
}
_PATH = re.compile(r"(?:~|\.{1,2})[/\\].*|[A-Za-z]:[/\\].*|(?:/[a-z0-9._-]+){2,}/?")
_ADDRESS_WITH_A_KEY = {"webhook", "dsn", "rpc"}
_KEY_IN_ADDRESS = re.compile(r"(?=[\w-]*\d)(?=[\w-]*[A-Za-z])[\w-]{20,}", re.ASCII)
_PASSWORD_SETTING = re.compile(r"\b(?:password|pwd|accountkey)=([^;&\s]+)", re.IGNORECASE)
_SCHEME = re.compile(r"^(?:bearer|basic|token) +", re.IGNORECASE)


def secrets_in(variables: Mapping[str, str]) -> set[str]:
    """Return the values of the variables that are named as secrets, and the passwords inside any other value."""
    found = set()
    for name, value in variables.items():
        words = [word.lower() for word in _WORD.findall(name)]
        values = [*_within_address(words, value), *_PASSWORD_SETTING.findall(value)]
        if _names_a_secret(words, value) and not _is_path(value):
            values += [_SCHEME.sub("", value.strip()), *_keys_in_list(value)]
        found |= {value for value in values if not _is_trivial(value)}
    return found


def _names_a_secret(words: list[str], value: str) -> bool:
    doubtful = _DOUBTFUL_WORDS.intersection(words[-1:] if value.isalpha() else words)
    places = [place for place, word in enumerate(words) if word in doubtful or _SECRET_WORD.fullmatch(word)]
    if not places or words == ["pwd"]:
        return False
    after = places[-1] + 1
    return _ABOUT_A_SECRET.isdisjoint(words[after:]) and not _ANOTHER_KIND.search(" ".join(words[:after]))


def _is_trivial(value: str) -> bool:
    return len(value) < SHORTEST_KNOWN or len(set(value)) == 1 or value.lower() in _TRIVIAL


def _is_path(value: str) -> bool:
    """Return True if the value looks like a path or exists as one. A key in base64 can start with a slash too."""
    return bool(_PATH.fullmatch(value)) or (value.startswith("/") and os.path.exists(value))  # noqa: PTH110


def _within_address(words: list[str], value: str) -> Iterator[str]:
    with suppress(ValueError):
        if "://" in value and (password := urlsplit(value).password):
            yield from (password, unquote(password))
        if "://" in value and not _ADDRESS_WITH_A_KEY.isdisjoint(words):
            parts = urlsplit(value)
            yield from _KEY_IN_ADDRESS.findall(f"{parts.username or ''} {parts.path} {parts.query}")


def _keys_in_list(value: str) -> list[str]:
    """Return the items of a value such as `key1,key2` or `user:password` that are not plain words."""
    items = re.split("[,;:]", value) if re.fullmatch(r"[^\s/{]+", value) else []
    return [item for item in items if not item.isalpha()]
