"""The urllib opener for one server. It follows no redirect, and returns an error's response like any other."""

import http.client
import ssl
import urllib.request
from contextlib import suppress
from functools import cached_property
from typing import Any

from chaperone_client.address import Address


class _Http(http.client.HTTPConnection):
    def request(self, *arguments: Any, **options: Any) -> None:
        """Go on to read the answer if the server hangs up, since it can refuse an upload before it has the bytes."""
        self.connect()
        with suppress(ConnectionError, ssl.SSLEOFError):
            super().request(*arguments, **options)


class _Https(_Http, http.client.HTTPSConnection):
    pass


class _Handler(urllib.request.AbstractHTTPHandler):
    http_request = https_request = urllib.request.AbstractHTTPHandler.do_request_

    def http_open(self, request: urllib.request.Request) -> http.client.HTTPResponse:
        return self.do_open(_Http, request)

    def https_open(self, request: urllib.request.Request) -> http.client.HTTPResponse:
        return self.do_open(_Https, request, context=self._tls)

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        return ssl.create_default_context()


def opener_for(server: Address) -> urllib.request.OpenerDirector:
    opener = urllib.request.OpenerDirector()
    opener.add_handler(urllib.request.ProxyHandler({} if server.is_loopback else None))
    opener.add_handler(_Handler())
    return opener
