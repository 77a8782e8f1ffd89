"""One guarded POST. It is built on a bare connection, which knows nothing of proxies or redirects."""

import socket
import ssl
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from http.client import HTTPConnection, HTTPException

from network.outbound import addresses
from network.outbound.addresses import BadAddress, Target

TOTAL_SECONDS = 5


class Undelivered(Exception):
    """The message is a sentence for whoever gave the address. It quotes nothing that the other end sent."""


class Rejected(Undelivered):
    def __init__(self, status: int) -> None:
        self.status = status
        advice = " Redirects are not followed." if 300 <= status < 400 else ""
        super().__init__(f"It answered with status {status}.{advice}")


@dataclass(frozen=True)
class Request:
    url: str
    headers: dict[str, str]
    body: bytes


def post(request: Request, *, allow_private: bool) -> None:
    deadline = time.monotonic() + TOTAL_SECONDS
    try:
        target = addresses.parse(request.url, allow_private=allow_private)
        checked = addresses.resolve(target, allow_private=allow_private)
        with _connect(checked, target.port, deadline) as line, _cut_at(deadline, line):
            status = _exchange(line, target, request)
    except BadAddress as problem:
        raise Undelivered(f"The address {problem}.") from None
    except ssl.SSLCertVerificationError:
        raise Undelivered("Its TLS certificate could not be verified.") from None
    except (OSError, HTTPException) as error:
        if isinstance(error, TimeoutError) or time.monotonic() >= deadline:
            raise Undelivered(f"It did not answer within {TOTAL_SECONDS} seconds.") from None
        raise Undelivered("The connection was refused or broke off.") from None
    if not 200 <= status < 300:
        raise Rejected(status)


@cache
def tls_context() -> ssl.SSLContext:
    return ssl.create_default_context()


def _connect(checked: list[str], port: int, deadline: float) -> socket.socket:
    *earlier, last = checked[:4]
    for address in earlier:
        with suppress(OSError):  # half of the time, so that a dead address leaves some for the next
            return socket.create_connection((address, port), _left(deadline) / 2)
    return socket.create_connection((last, port), _left(deadline))


def _left(deadline: float) -> float:
    return max(0.01, deadline - time.monotonic())


@contextmanager
def _cut_at(deadline: float, line: socket.socket) -> Iterator[None]:
    """A socket's own timeout starts again with every byte, so it would never end a reply that trickles."""

    def cut() -> None:
        with suppress(OSError):
            handle.shutdown(socket.SHUT_RDWR)

    line.settimeout(TOTAL_SECONDS)
    with line.dup() as handle:  # TLS takes the original over
        timer = threading.Timer(_left(deadline), cut)
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            timer.join()


def _exchange(line: socket.socket, target: Target, request: Request) -> int:
    """The reply's status. Its body is never read."""
    with closing(HTTPConnection(target.host, target.port)) as connection:
        is_tls = target.scheme == "https"
        connection.sock = tls_context().wrap_socket(line, server_hostname=target.host.rstrip(".")) if is_tls else line
        headers = {"Host": target.authority, "User-Agent": "Chaperone", "Connection": "close", **request.headers}
        connection.request("POST", target.path, request.body, headers)
        with connection.getresponse() as response:
            return response.status
