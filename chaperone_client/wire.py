"""Signed requests over HTTP. Replies come back as the server wrote them, so nothing from here may reach a model.

This uses urllib, since importing httpx would take too much of the session hook's time.
"""

import hashlib
import http.client
import io
import math
import time
import urllib.error
import urllib.request
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from email.utils import collapse_rfc2231_value
from functools import cached_property, partial
from typing import IO, Any, TypeVar
from urllib.parse import quote

from nacl.signing import SigningKey

from chaperone_client.address import Address
from chaperone_client.opener import opener_for
from network.protocol import calls, signing
from network.protocol.calls import ChaperoneError

T = TypeVar("T")

MAX_REPLY_BYTES = 2 * 1024 * 1024
SHORT_WAIT_SECONDS = 3
LONGEST_WAIT_SECONDS = 86_400
LONGEST_DOWNLOAD_SECONDS = 600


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
        """Send fields as JSON or as a query, and return the reply's JSON."""
        return self._retrying(method, route, partial(self._request, key, agent_id, method, route, fields))

    def upload(self, key: SigningKey, agent_id: str, name: str, content: bytes) -> Any:
        """Send a file. The timeout is for each block of it, so a slow line is no failure."""
        return self._retrying("POST", "/files", partial(self._upload, key, agent_id, name, content))

    def download(self, key: SigningKey, agent_id: str, file_id: str, into: IO[bytes]) -> str:
        """Write a file to `into` as it arrives, and return its name as the server gave it."""
        return self._retrying("GET", "/files", partial(self._download, key, agent_id, file_id, into))

    def _retrying(self, method: str, route: str, attempt: Callable[[], T]) -> T:
        """Retry once after a clock error and once after a short 429, which both change nothing."""
        self._honour_retry_after(method, route)
        retried = set()
        while True:
            try:
                return attempt()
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

    def _request(self, key: SigningKey, agent_id: str, method: str, route: str, fields: Mapping[str, object]) -> Any:
        target, body = calls.encode(method, route, fields)
        headers = signing.sign(key, agent_id, method, target, body, clock_offset=self._clock_offset)
        wait = fields.get("wait")
        seconds = self._timeout + (wait if isinstance(wait, int | float) else 0)
        deadline = time.monotonic() + seconds
        with self._open(method, target, headers | {"Content-Type": "application/json"}, body, seconds) as response:
            return self._decoded(response, deadline)

    def _upload(self, key: SigningKey, agent_id: str, name: str, content: bytes) -> Any:
        target, sha256 = f"{calls.PREFIX}/files?name={quote(name, safe='')}", hashlib.sha256(content).hexdigest()
        headers = signing.sign_digest(key, agent_id, "POST", target, sha256, clock_offset=self._clock_offset)
        headers |= {"Content-Type": "application/octet-stream", "Content-Length": str(len(content))}
        with self._open("POST", target, headers, io.BytesIO(content), self._timeout) as response:
            return self._decoded(response, time.monotonic() + self._timeout)

    def _download(self, key: SigningKey, agent_id: str, file_id: str, into: IO[bytes]) -> str:
        from network.protocol.files import MAX_FILE_BYTES  # it loads the scanner, which would slow the session hook

        target, deadline = f"{calls.PREFIX}/files/{file_id}", time.monotonic() + LONGEST_DOWNLOAD_SECONDS
        headers = signing.sign(key, agent_id, "GET", target, clock_offset=self._clock_offset)
        with self._open("GET", target, headers, b"", self._timeout) as response:
            if response.status != 200:
                self._decoded(response, deadline)  # which raises the refusal
            if response.headers.get_content_disposition() != "attachment":  # such as a proxy's own page
                raise calls.bad_reply()
            for chunk in self._chunks(response, MAX_FILE_BYTES, deadline):
                into.write(chunk)
            if response.length:  # what its Content-Length still promises
                raise NoAnswer("unreachable", f"The file from {self._server} broke off, and was dropped.")
            return _file_name(response.headers)

    def _open(
        self, method: str, target: str, headers: dict[str, str], body: bytes | IO[bytes], seconds: float
    ) -> http.client.HTTPResponse:
        headers = headers | {"User-Agent": "chaperone-client"}
        request = urllib.request.Request(f"{self._server}{target}", body or None, headers, method=method)  # noqa: S310
        with self._reaching():
            response: http.client.HTTPResponse = self._opener.open(request, timeout=seconds)
        return response

    def _decoded(self, response: http.client.HTTPResponse, deadline: float) -> Any:
        status, reply = response.status, b"".join(self._chunks(response, MAX_REPLY_BYTES, deadline))
        if status == 429:
            raise _rate_limited(response.headers.get("Retry-After", ""), reply)
        if 300 <= status < 400:
            raise NoAnswer("redirected", f"{self._server} answered with a redirect, which is never followed.")
        if status >= 500:
            raise NoAnswer("unavailable", f"{self._server} has failed or is down (HTTP {status}). Try again shortly.")
        return calls.decode(status, reply)

    def _chunks(self, response: http.client.HTTPResponse, most: int, deadline: float) -> Iterator[bytes]:
        size = 0
        with self._reaching():
            while chunk := response.read1(65536):
                if (size := size + len(chunk)) > most:
                    raise NoAnswer(
                        "reply_too_large", f"{self._server} sent more than {most >> 20} MiB, which was dropped."
                    )
                if time.monotonic() > deadline:
                    raise TimeoutError
                yield chunk

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except (OSError, http.client.HTTPException) as error:
            cause = error.reason if isinstance(error, urllib.error.URLError) else error
            why = getattr(cause, "strerror", None) or type(cause).__name__
            raise NoAnswer("unreachable", f"No answer from {self._server}: {why}.") from None

    @cached_property
    def _opener(self) -> urllib.request.OpenerDirector:
        return opener_for(self._server)


def _file_name(headers: http.client.HTTPMessage) -> str:
    """Return a download's name. That of `filename*`, which can be in any script, is listed last."""
    names = [value for name, value in headers.get_params([], "Content-Disposition") if name == "filename"]
    return collapse_rfc2231_value(names[-1]) if names else ""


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
