"""Guarded GETs: `get` for an address that the operator gave, and `get_public` for one that anybody gave."""

import gzip
import io
import string
import time
import zlib
from dataclasses import dataclass
from email.message import Message
from http.client import HTTPResponse, IncompleteRead
from ipaddress import ip_address
from urllib.parse import quote, urljoin

from network.outbound import addresses, http
from network.outbound.addresses import BadAddress, Target

TOTAL_SECONDS = 15  # redirects included
MAX_BYTES = 8_000_000  # as sent, and again when unpacked
MAX_REDIRECTS = 3

_REDIRECTS = (301, 302, 303, 307, 308)
_GZIP = b"\x1f\x8b"


class Unfetched(Exception):
    """A GET failed. The message is for the operator, and quotes neither the token nor the reply."""


@dataclass(frozen=True)
class Reply:
    url: str  # after redirects
    status: int
    headers: Message
    body: bytes  # read only for status 200


def get(url: str, headers: dict[str, str], *, token: str = "") -> Reply:
    """Fetch an address that may be private or plain http. The bearer token is sent only to the first origin."""
    if token and not addresses.VISIBLE_ASCII.fullmatch(token):
        raise Unfetched("The token should be in plain ASCII, with no spaces.")
    with http.attempt(TOTAL_SECONDS, Unfetched) as deadline:
        target = addresses.parse(url, allow_private=True)
        checked = addresses.resolve(target, allow_private=True)
        home = target.origin
        for _ in range(MAX_REDIRECTS + 1):
            bearer = {"Authorization": f"Bearer {token}"} if token and target.origin == home else {}
            reply = _ask(target, checked, {"Accept-Encoding": "gzip", **headers, **bearer}, deadline, MAX_BYTES)
            if reply.status not in _REDIRECTS or "Location" not in reply.headers:
                return reply
            target, checked = _follow(reply, checked)
    raise Unfetched(f"It redirected more than {MAX_REDIRECTS} times.")


def get_public(url: str, headers: dict[str, str], *, seconds: float, max_bytes: int) -> Reply:
    """Fetch a public https address, following no redirect."""
    with http.attempt(seconds, Unfetched) as deadline:
        target = addresses.parse(url, allow_private=False)
        return _ask(target, addresses.resolve(target, allow_private=False), headers, deadline, max_bytes)


def _ask(target: Target, checked: list[str], headers: dict[str, str], deadline: float, max_bytes: int) -> Reply:
    with http.exchange(target, checked, headers, None, deadline=deadline) as response:
        body = read_body(response, max_bytes) if response.status == 200 else b""
    if time.monotonic() >= deadline:  # a reply of no stated length looks whole when it is cut off
        raise TimeoutError
    # Detect gzip by its first bytes, since the header is missing from a .gz file, and wrong after some proxies.
    body = _unpack(body, max_bytes) if body.startswith(_GZIP) else body
    return Reply(target.origin + target.path, response.status, response.headers, body)


def _follow(reply: Reply, came_from: list[str]) -> tuple[Target, list[str]]:
    is_private = not any(addresses.is_public(ip_address(address)) for address in came_from)
    location = quote(reply.headers["Location"].strip(), safe=string.punctuation, encoding="latin-1")
    try:
        target = addresses.parse(urljoin(reply.url, location), allow_private=True)
        return target, addresses.resolve(target, allow_private=is_private)
    except ValueError:
        raise Unfetched("It redirected to an address that is not valid.") from None
    except BadAddress as problem:
        raise Unfetched(f"It redirected to an address that {problem}.") from None


def read_body(response: HTTPResponse, max_bytes: int) -> bytes:
    body = bytearray()
    while piece := response.read1(65536):  # read() would never stop after a negative chunk size
        body += piece
        _check_size(len(body), max_bytes)
    if response.length:
        raise IncompleteRead(b"")
    return bytes(body)


def _unpack(packed: bytes, max_bytes: int) -> bytes:
    try:
        with gzip.open(io.BytesIO(packed)) as stream:
            body = stream.read(max_bytes + 1)
    except (OSError, EOFError, zlib.error):
        raise Unfetched("Its reply is compressed, and could not be unpacked.") from None
    _check_size(len(body), max_bytes)
    return body


def _check_size(size: int, max_bytes: int) -> None:
    if size > max_bytes:
        limit = f"{max_bytes / 1e6:g} MB" if max_bytes >= 100_000 else f"{max_bytes / 1e3:g} KB"
        raise Unfetched(f"Its reply is larger than {limit}.")
