"""Sends one request on a bare connection, with no proxy, no redirects and a deadline for the whole exchange."""

import socket
import ssl
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import cache
from http.client import HTTPConnection, HTTPException, HTTPResponse

from network.outbound.addresses import BadAddress, Target


@cache
def tls_context() -> ssl.SSLContext:
    return ssl.create_default_context()


@contextmanager
def attempt(seconds: float, failure: Callable[[str], Exception]) -> Iterator[float]:
    """Yield a deadline, and raise `failure` for any error, with a sentence that quotes nothing from the other end."""
    deadline = time.monotonic() + seconds
    try:
        yield deadline
    except BadAddress as problem:
        raise failure(f"The address {problem}.") from None
    except ssl.SSLCertVerificationError:
        raise failure("Its TLS certificate could not be verified.") from None
    except (OSError, HTTPException) as error:
        if isinstance(error, TimeoutError) or time.monotonic() >= deadline:
            raise failure(f"It did not answer within {seconds} seconds.") from None
        raise failure("The connection was refused or broke off.") from None


@contextmanager
def exchange(
    target: Target,
    checked: list[str],
    headers: dict[str, str],
    body: bytes | None,
    *,
    deadline: float,
    tls: Callable[[], ssl.SSLContext] = tls_context,
) -> Iterator[HTTPResponse]:
    """POST the body, or GET if there is none, to one of the checked IP addresses, and yield the response."""
    with (
        _connect(checked, target.port, deadline) as raw_socket,
        _cut_at(deadline, raw_socket),
        closing(HTTPConnection(target.host, target.port)) as connection,
    ):
        is_tls = target.scheme == "https"
        connection.sock = (
            tls().wrap_socket(raw_socket, server_hostname=target.host.rstrip(".")) if is_tls else raw_socket
        )
        headers = {"Host": target.authority, "User-Agent": "Chaperone", "Connection": "close", **headers}
        connection.request("GET" if body is None else "POST", target.path, body, headers)
        with connection.getresponse() as response:
            yield response


def _connect(checked: list[str], port: int, deadline: float) -> socket.socket:
    *earlier, last = checked[:4]
    for address in earlier:
        with suppress(OSError):  # half of the time, so that a dead address leaves some for the next
            return socket.create_connection((address, port), _left(deadline) / 2)
    return socket.create_connection((last, port), _left(deadline))


def _left(deadline: float) -> float:
    return max(0.01, deadline - time.monotonic())


@contextmanager
def _cut_at(deadline: float, raw_socket: socket.socket) -> Iterator[None]:
    """Shut the socket at the deadline. Its own timeout restarts with every byte, so would never end a slow reply."""

    def cut() -> None:
        with suppress(OSError):
            handle.shutdown(socket.SHUT_RDWR)

    raw_socket.settimeout(_left(deadline))
    with raw_socket.dup() as handle:  # TLS takes the original over
        timer = threading.Timer(_left(deadline), cut)
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            timer.join()
