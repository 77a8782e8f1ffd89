"""Parses a server's address as people type or paste it."""

import ipaddress
import os
import re
from dataclasses import dataclass
from typing import Self
from urllib.parse import urlsplit

from network.protocol.calls import PREFIX, ChaperoneError

DEFAULT = "http://127.0.0.1:8000"

_PORTS = {"http": 80, "https": 443}
_HOST = re.compile(r"[a-z0-9][a-z0-9._-]*|[0-9a-f:]+")
_PASTED_PATHS = ("", PREFIX, "/mcp", "/connect")


@dataclass(frozen=True)
class Address:
    scheme: str
    host: str
    port: int

    @classmethod
    def parse(cls, typed: str | None) -> Self:
        text = (typed or "").strip() or os.environ.get("CHAPERONE_URL", "").strip() or DEFAULT
        try:
            parts = urlsplit(text if "://" in text else f"//{text}")
            host = (parts.hostname or "").encode("idna").decode()
            scheme = parts.scheme or ("http" if is_loopback(host) else "https")
            port = parts.port or _PORTS.get(scheme, 0)
        except ValueError:
            raise _bad_address() from None
        is_bare = parts.path.rstrip("/") in _PASTED_PATHS and not (parts.query or parts.username or parts.password)
        if scheme not in _PORTS or not _HOST.fullmatch(host) or not is_bare:
            raise _bad_address()
        if scheme == "http" and not is_loopback(host):
            raise ChaperoneError("bad_server", f"Use https for {host}: plain http is only for this machine.")
        return cls(scheme, host, port)

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{self.scheme}://{host}" + ("" if self.port == _PORTS[self.scheme] else f":{self.port}")

    @property
    def is_loopback(self) -> bool:
        return is_loopback(self.host)

    @property
    def folder_name(self) -> str:
        """Return the name of this server's profile folder. 127.0.0.1, ::1 and localhost share one."""
        host = "localhost" if self.host in ("127.0.0.1", "::1") else self.host.replace(":", "-")
        return f"{host}_{self.port}"


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _bad_address() -> ChaperoneError:
    return ChaperoneError(
        "bad_server", "Give the server's address with no path, such as https://chaperone.example.org."
    )
