"""One guarded POST. It follows no redirect, and never reads the reply's body."""

from dataclasses import dataclass

from network.outbound import addresses, http
from network.outbound.http import tls_context

TOTAL_SECONDS = 5


class Undelivered(Exception):
    """A POST failed. The message is for whoever gave the address, and quotes nothing from the other end."""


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
    with http.attempt(TOTAL_SECONDS, Undelivered) as deadline:
        target = addresses.parse(request.url, allow_private=allow_private)
        checked = addresses.resolve(target, allow_private=allow_private)
        with http.exchange(target, checked, request.headers, request.body, deadline=deadline, tls=tls_context) as reply:
            status = reply.status
    if not 200 <= status < 300:
        raise Rejected(status)
