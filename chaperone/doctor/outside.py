"""The doctor's checks of the public address, through any proxy. The server echoes how the request arrived."""

import json
import ssl
from typing import Any
from urllib.parse import urlsplit

import httpx
from django.conf import settings
from websockets.exceptions import WebSocketException
from websockets.sync.client import connect

from chaperone.doctor.findings import Fault, Skipped, cause
from chaperone.server import probes
from dashboard import consumers

SECONDS = 5
TARGET = "/api/net/doctor/%41%2F?q=%27a+b"  # a proxy that tidies paths would change it
FORGED = "192.0.2.1"
RECIPES = "The recipes in docs/operators/deploying.md do."


class ProxyChecks:
    def __init__(self) -> None:
        self._url = urlsplit(settings.PUBLIC_URL)
        self._echo: dict[str, Any] = {}

    def public_url(self) -> str:
        url = settings.PUBLIC_URL
        try:
            status, body = self._get()
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            if str(error).startswith("[SSL"):  # httpx has no exception class for TLS
                cure = "Give the proxy a certificate for that name."
                raise Fault(f"TLS fails at {url}: {cause(error)}", cure) from None
            cure = "Start the server and its proxy, and set CHAPERONE_URL to the address that people use."
            raise Fault(f"Nothing answers at {url}: {cause(error)}", cure) from None
        if status in (502, 503, 504):
            raise Fault(f"The proxy at {url} answers {status}.", "Start the server, and point the proxy at its port.")
        if 300 <= status < 400:
            raise Fault(f"{url} redirects.", "Set CHAPERONE_URL to where it leads: agents sign, and do not follow.")
        if not body.startswith(b'{"host"'):
            cure = "Point CHAPERONE_URL at this server, and run the doctor with the server's own settings."
            raise Fault(f"What answers at {url} is no Chaperone with this secret key.", cure)
        self._echo = json.loads(body)
        if self._url.scheme == "http" and "127.0.0.1" not in settings.ALLOWED_HOSTS:
            raise Fault(f"{url} sends passwords in the clear.", "Put a proxy with TLS in front, and use https://.")
        return f"{url} reaches this network."

    def proxy_headers(self) -> str:
        seen = self._require_echo()
        if seen["host"].lower() != self._url.netloc:
            raise Fault(f"Host arrives as {seen['host']}.", f"Have the proxy pass Host on, with its port. {RECIPES}")
        if seen["target"] != TARGET:
            cure = f"Have it leave paths alone: in nginx, end proxy_pass with no slash. {RECIPES}"
            raise Fault("The proxy rewrites paths, which breaks agents' signatures.", cure)
        if seen["x-forwarded-for"] in (FORGED, ""):
            if self._url.scheme == "http" and not settings.TRUSTED_PROXIES:
                return "There is no proxy."
            what = "anyone can forge an address" if seen["is_forwarded"] else "all visitors share one address's budgets"
            raise Fault(f"No proxy sets X-Forwarded-For, so {what}.", f"Have the proxy set it. {RECIPES}")
        if not seen["is_forwarded"]:
            cure = f"Add {seen['address']} to CHAPERONE_TRUSTED_PROXIES."
            raise Fault("The proxy is not trusted, so all visitors share one address's budgets.", cure)
        return "The host, the path and the visitor's address all arrive."

    def csrf_origin(self) -> str:
        seen = self._require_echo()
        if seen["public_url"] != settings.PUBLIC_URL:
            what = f"The server takes its address to be {seen['public_url']}, so it refuses forms from this one."
            raise Fault(what, f"Start it with CHAPERONE_URL={settings.PUBLIC_URL}.")
        if seen["origin"] != settings.PUBLIC_URL:
            raise Fault("The proxy changes or drops Origin, so forms and live pages fail.", "Have it pass Origin on.")
        return f"Forms from {settings.PUBLIC_URL} are accepted."

    def websocket(self) -> str:
        self._require_echo()
        address = settings.PUBLIC_URL.replace("http", "ws", 1) + consumers.PATH
        try:
            with connect(address, additional_headers=self._headers(), open_timeout=SECONDS, proxy=None):
                return "Pages can stay live."
        except (OSError, WebSocketException) as error:
            cure = f"Have the proxy pass Upgrade and Connection on, over HTTP/1.1. {RECIPES}"
            raise Fault(f"Pages must poll, since {address} does not open: {cause(error)}", cure) from None

    def _get(self) -> tuple[int, bytes]:
        """Return the answer's status and first bytes. Trust the system's certificates, and ignore HTTP_PROXY."""
        client = httpx.Client(verify=ssl.create_default_context(), trust_env=False, timeout=SECONDS)
        with client, client.stream("GET", settings.PUBLIC_URL + TARGET, headers=self._headers()) as response:
            return response.status_code, next(response.iter_bytes(10_000), b"")

    def _headers(self) -> dict[str, str]:
        return {probes.DOCTOR_HEADER: probes.doctor_token(), "Origin": settings.PUBLIC_URL, "X-Forwarded-For": FORGED}

    def _require_echo(self) -> dict[str, Any]:
        if not self._echo:
            raise Skipped("It needs the public URL to answer.")
        return self._echo
