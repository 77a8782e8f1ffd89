"""Parses and checks the addresses that users ask the server to call."""

import queue
import re
import socket
import threading
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

MAX_URL_LENGTH = 2000
LOOKUP_SECONDS = 3

_PORTS = {"https": 443, "http": 80}
VISIBLE_ASCII = re.compile(r"[!-~]+")
_HOST = re.compile(r"([a-z0-9_-]{1,63}\.)*[a-z0-9_-]{1,63}\.?|[0-9a-f.]*:[0-9a-f:.]+")
_NAT64 = ip_network("64:ff9b::/96")
_GLOBAL_UNICAST = ip_network("2000::/3")
# Special ranges that some versions of Python count as global.
_SPECIAL = [ip_network(block) for block in ("192.0.0.0/24", "192.88.99.0/24", "2001::/23", "3fff::/20")]


class BadAddress(Exception):
    """An address is refused. The message completes "The address …"."""


@dataclass(frozen=True)
class Target:
    scheme: str
    host: str
    port: int
    path: str

    @property
    def authority(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return host if self.port == _PORTS[self.scheme] else f"{host}:{self.port}"

    @property
    def origin(self) -> str:
        return f"{self.scheme}://{self.authority}"


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address):
        if carried := _ipv4_inside(address):
            return is_public(carried)
        if address not in _GLOBAL_UNICAST:
            return False
    return address.is_global and not address.is_multicast and not any(address in block for block in _SPECIAL)


def parse(url: str, *, allow_private: bool) -> Target:
    if len(url) > MAX_URL_LENGTH:
        raise BadAddress(f"should be {MAX_URL_LENGTH:,} characters at most")
    if not VISIBLE_ASCII.fullmatch(url):
        raise BadAddress("should be in plain ASCII, with no spaces")
    try:
        parts = urlsplit(url)
        port = parts.port
    except ValueError:
        raise BadAddress("has a host or port that is not valid") from None
    if parts.scheme not in (_PORTS if allow_private else ["https"]):
        raise BadAddress(f"should start with https://{' or http://' if allow_private else ''}")
    if parts.username is not None:
        raise BadAddress("should not contain a user name or password")
    if port == 0 or not parts.hostname or not _HOST.fullmatch(parts.hostname):
        raise BadAddress("has a host or port that is not valid")
    path = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
    return Target(parts.scheme, parts.hostname, port or _PORTS[parts.scheme], path)


def resolve(target: Target, *, allow_private: bool) -> list[str]:
    """Return the checked IP addresses to connect to. A second lookup could give others, which nobody has checked."""
    found = _look_up(target.host)
    if not found:
        raise BadAddress("names a host that could not be found")
    if not allow_private and not all(is_public(ip_address(address)) for address in found):
        raise BadAddress("leads to a private network, which this server does not allow")
    return found


def _ipv4_inside(address: IPv6Address) -> IPv4Address | None:
    return IPv4Address(address.packed[-4:]) if address in _NAT64 else address.ipv4_mapped or address.sixtofour


def _look_up(host: str) -> list[str]:
    """Resolve the host on a thread of its own, because the system's resolver takes no timeout."""
    answer: queue.SimpleQueue[list[str]] = queue.SimpleQueue()

    def ask() -> None:
        try:
            answer.put([str(entry[4][0]) for entry in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)])
        except (OSError, UnicodeError):
            answer.put([])

    threading.Thread(target=ask, name="look-up", daemon=True).start()
    with suppress(queue.Empty):
        return answer.get(timeout=LOOKUP_SECONDS)
    return []
