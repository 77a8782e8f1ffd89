"""Cleans addresses as operators type them, and as posts carry them."""

import re
import string
from urllib.parse import SplitResult, parse_qs, quote, urlencode, urlsplit

from network.outbound import addresses
from network.outbound.addresses import BadAddress, Target
from network.sources.base import SourceError

_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:(?!\d+([/?#]|$))", re.IGNORECASE)  # and not a host with its port
_WRAPPERS = ("<>", '""', "''", "“”", "``")
_UNQUOTED = "".join(mark for mark in string.punctuation if mark not in '"<>\\`')


def typed(text: str) -> SplitResult:
    """Parse an address that an operator typed or pasted, or raise SourceError. The scheme defaults to https."""
    text = re.sub("[\u200b\ufeff]", "", text).strip()
    if text[:1] + text[-1:] in _WRAPPERS:
        text = text[1:-1].strip()
    if not text:
        raise SourceError("An address is needed.")
    if len(text.splitlines()) > 1 or re.search(r"\shttps?://", text, re.IGNORECASE):
        raise SourceError("Give one address at a time, on one line.")
    target = _checked(text if _SCHEME.match(text) else f"https://{text.removeprefix('//')}")
    return urlsplit(target.origin + target.path)


def built(base: str, **parameters: str | int) -> str:
    """Return the checked URL with these query parameters. Empty parameters are left out."""
    query = urlencode({name: value for name, value in parameters.items() if value != ""}, safe=":,/")
    url = f"{base}?{query}" if query else base
    _checked(url)
    return url


def base(parts: SplitResult, endpoint: str) -> str:
    """Return the URL without its query, and without the `endpoint` pattern and whatever follows it."""
    path = re.sub(rf"{endpoint}(/.*)?$", "", parts.path, flags=re.IGNORECASE)
    return f"{parts.scheme}://{parts.netloc}{path.rstrip('/')}"


def parameter(parts: SplitResult, *names: str) -> str:
    found = {name.lower(): values[0] for name, values in parse_qs(parts.query).items()}
    return next((" ".join(found[name].split()) for name in names if name in found), "")


def link(url: object) -> str:
    """Return the URL in a form that is safe to show, or "" if it has none."""
    address, mark, fragment = (url.strip() if isinstance(url, str) else "").partition("#")
    try:
        target = _checked(address)
    except SourceError:
        return ""
    whole = f"{target.origin}{target.path}{mark}{_quoted(fragment)}"
    return whole if len(whole) <= addresses.MAX_URL_LENGTH else ""


def _checked(url: str) -> Target:
    try:
        parts = urlsplit(url)
        host, colon, port = parts.netloc.partition(":")
        netloc = parts.netloc if host.isascii() else host.encode("idna").decode() + colon + port
        plain = parts._replace(netloc=netloc, path=_quoted(parts.path), query=_quoted(parts.query), fragment="")
        return addresses.parse(plain.geturl(), allow_private=True)
    except ValueError:
        raise SourceError("The address has a host or port that is not valid.") from None
    except BadAddress as problem:
        raise SourceError(f"The address {problem}.") from None


def _quoted(part: str) -> str:
    return quote(part, safe=_UNQUOTED, errors="replace")
