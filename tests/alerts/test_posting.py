"""The guarded POST, against this file's own servers."""

import socket
import ssl
import threading
import time

import pytest

from network.outbound import addresses, posting
from network.outbound.posting import Request, Undelivered
from tests.support.certificates import self_signed

pytestmark = pytest.mark.one_database

NAME = "hooks.example"


def post(url, allow_private=True):
    posting.post(Request(url, {}, b"{}"), allow_private=allow_private)


@pytest.fixture
def looked_up(monkeypatch):
    """Every name leads to loopback, and is noted."""
    names, real = [], socket.getaddrinfo

    def getaddrinfo(host, *args, **options):
        names.append(host)
        return real("127.0.0.1", *args, **options)

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
    return names


@pytest.fixture
def certificate(tmp_path):
    return self_signed(tmp_path, NAME)


def test_tls_is_verified_for_the_name_but_made_to_the_checked_address(
    new_endpoint, certificate, looked_up, monkeypatch
):
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate)
    endpoint = new_endpoint(tls)
    authority = f"{NAME}:{endpoint.server_port}"
    with pytest.raises(Undelivered, match="certificate"):
        post(f"https://{authority}/")
    monkeypatch.setattr(posting, "tls_context", lambda: ssl.create_default_context(cafile=certificate))
    with pytest.raises(Undelivered, match="certificate"):
        post(f"https://other.{authority}/")

    looked_up.clear()
    post(f"https://{authority}/a?b=c")
    assert looked_up == [NAME, "127.0.0.1"]
    assert [(request.headers["Host"], request.path) for request in endpoint.received] == [(authority, "/a?b=c")]


def test_a_name_that_leads_to_a_private_address_is_never_called(endpoint, looked_up):
    with pytest.raises(Undelivered, match="private network"):
        post(f"https://{NAME}:{endpoint.server_port}/", allow_private=False)
    assert endpoint.connections == 0


def test_a_redirect_is_not_followed(endpoint):
    endpoint.status = 307
    with pytest.raises(Undelivered, match="Redirects are not followed"):
        post(endpoint.url)
    assert len(endpoint.received) == 1


def test_a_proxy_in_the_environment_is_ignored(new_endpoint, monkeypatch):
    endpoint, proxy = new_endpoint(), new_endpoint()
    monkeypatch.setenv("http_proxy", proxy.url)
    monkeypatch.setenv("no_proxy", "")
    post(endpoint.url)
    assert (len(endpoint.received), proxy.connections) == (1, 0)


def test_a_reply_that_trickles_for_ever_is_cut_off(endpoint, monkeypatch):
    def trickle(handler):
        while True:
            handler.wfile.write(b"H")
            time.sleep(0.01)

    endpoint.answer = trickle
    monkeypatch.setattr(posting, "TOTAL_SECONDS", 0.2)
    with pytest.raises(Undelivered, match="did not answer"):
        post(endpoint.url)


def test_a_body_without_end_is_not_read(endpoint):
    def flood(handler):
        handler.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n")
        while True:
            handler.wfile.write(bytes(65536))

    endpoint.answer = flood
    post(endpoint.url)
    assert len(endpoint.received) == 1


def test_a_look_up_that_hangs_is_given_up(monkeypatch):
    over = threading.Event()
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: over.wait() and [])
    monkeypatch.setattr(addresses, "LOOKUP_SECONDS", 0.05)
    with pytest.raises(Undelivered, match="could not be found"):
        post(f"https://{NAME}/")
    over.set()
