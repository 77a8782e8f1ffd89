"""Signed requests over HTTP. Replies come back as the server wrote them, so nothing from here may reach a model.

This uses urllib, since importing httpx would take too much of the session hook's time.
"""

import http.client
import math
import time
import urllib.error
import urllib.request
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from nacl.signing import SigningKey

from chaperone_client.address import Address
from network.protocol import calls, signing
from network.protocol.calls import ChaperoneError

MAX_REPLY_BYTES = 2 * 1024 * 1024
SHORT_WAIT_SECONDS = 3
LONGEST_WAIT_SECONDS = 86_400


class NoAnswer(ChaperoneError):
    """The server gave no answer in the protocol, so the request may or may not have been carried out."""


class Wire:
    def __init__(self, server: Address, timeout: float) -> None:
        self._server, self._timeout = server, timeout
        self._clock_offset = 0.0
        self._held_back: dict[tuple[str, str], tuple[float, ChaperoneError]] = {}

    def now(self) -> float:
        """Return the time by the server's clock, as far as that is known."""
        return time.time() + self._clock_offset

    def request(self, key: SigningKey, agent_id: str, method: str, route: str, fields: Mapping[str, object]) -> Any:
        """Send a request. Retry once after a clock error and once after a short 429, which both change nothing."""
        self._honour_retry_after(method, route)
        retried = set()
        while True:
            try:
                return self._once(key, agent_id, method, route, fields)
            except ChaperoneError as refusal:
                wait, server_time = refusal.details.get("retry_after"), refusal.details.get("server_time", 0)
                is_first = refusal.code not in retried
                retried.add(refusal.code)
                is_plausible_time = type(server_time) is int and 0 < server_time < 2**40
                if is_first and refusal.code == "stale_timestamp" and is_plausible_time:
                    self._clock_offset = server_time - time.time()
                elif refusal.code != "rate_limited" or type(wait) is not int:
                    raise
                elif is_first and wait <= SHORT_WAIT_SECONDS:
                    time.sleep(max(wait, 0))
                else:
                    self._hold_back(method, route, refusal, wait)
                    raise

    def _hold_back(self, method: str, route: str, refusal: ChaperoneError, seconds: int) -> None:
        """Refuse this route locally for a while, if the limit is a proxy's or the budget `requests`.

        Only the server knows whether a call spends any other budget, and whether that budget has been raised since.
        """
        if refusal.details.get("budget") in (None, "requests"):
            self._held_back[method, route] = (time.monotonic() + min(seconds, LONGEST_WAIT_SECONDS), refusal)

    def _honour_retry_after(self, method: str, route: str) -> None:
        until, refusal = self._held_back.get((method, route), (0, None))
        if refusal and (left := until - time.monotonic()) > 0:
            raise ChaperoneError(refusal.code, refusal.message, **refusal.details | {"retry_after": math.ceil(left)})

    def _once(self, key: SigningKey, agent_id: str, method: str, route: str, fields: Mapping[str, object]) -> Any:
        target, body = calls.encode(method, route, fields)
        headers = signing.sign(key, agent_id, method, target, body, clock_offset=self._clock_offset)
        headers |= {"Content-Type": "application/json", "User-Agent": "chaperone-client"}
        request = urllib.request.Request(f"{self._server}{target}", body or None, headers, method=method)  # noqa: S310
        wait = fields.get("wait")
        seconds = self._timeout + (wait if isinstance(wait, int | float) else 0)
        status, retry_after, reply = self._exchange(request, seconds)
        if status == 429:
            raise _rate_limited(retry_after, reply)
        if 300 <= status < 400:
            raise NoAnswer("redirected", f"{self._server} answered with a redirect, which is never followed.")
        if status >= 500:
            raise NoAnswer("unavailable", f"{self._server} has failed or is down (HTTP {status}). Try again shortly.")
        return calls.decode(status, reply)

    def _exchange(self, request: urllib.request.Request, seconds: float) -> tuple[int, str, bytes]:
        deadline, reply = time.monotonic() + seconds, bytearray()
        try:
            with self._opener.open(request, timeout=seconds) as response:
                while chunk := response.read1(65536):
                    reply += chunk
                    if len(reply) > MAX_REPLY_BYTES:
                        raise NoAnswer("reply_too_large", f"{self._server} sent more than 2 MiB, which was dropped.")
                    if time.monotonic() > deadline:
                        raise TimeoutError
                return response.status, response.headers.get("Retry-After", ""), bytes(reply)
        except (OSError, http.client.HTTPException) as error:
            cause = error.reason if isinstance(error, urllib.error.URLError) else error
            why = getattr(cause, "strerror", None) or type(cause).__name__
            raise NoAnswer("unreachable", f"No answer from {self._server}: {why}.") from None

    @cached_property
    def _opener(self) -> urllib.request.OpenerDirector:
        opener = urllib.request.OpenerDirector()  # with no handler for redirects or errors, each comes back as it is
        opener.add_handler(urllib.request.ProxyHandler({} if self._server.is_loopback else None))
        is_tls = self._server.scheme == "https"
        opener.add_handler(urllib.request.HTTPSHandler() if is_tls else urllib.request.HTTPHandler())
        return opener


def _rate_limited(retry_after: str, reply: bytes) -> ChaperoneError:
    """Build the error for a 429. A proxy's 429 has the Retry-After header but not the protocol's body."""
    refusal = ChaperoneError("rate_limited", "The server asks for fewer requests.", retry_after=60)
    try:
        calls.decode(429, reply)
    except ChaperoneError as said:
        refusal = said if said.code == refusal.code else refusal
    if retry_after.isdecimal() and len(retry_after) < 10:
        refusal.details["retry_after"] = int(retry_after)
    return refusal
