"""MCP clients whose client_id is the address of a metadata document. The document's host is a loopback server."""

import ssl
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.utils import timezone
from oauth2_provider.models import Application

from network.outbound import addresses, http
from tests.sources.providers import Answer, Provider
from tests.support.agents import error, ok
from tests.support.certificates import self_signed
from tests.support.oauth import Remote
from tests.support.waiting import eventually

pytestmark = pytest.mark.one_database


@pytest.fixture
def host(start, client, tmp_path, monkeypatch):
    """Serves `client`'s document over TLS that the server trusts."""
    certificate, tls = self_signed(tmp_path, "localhost"), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate)

    class Host(Provider):
        def get_request(self):
            connection, address = super().get_request()
            return tls.wrap_socket(connection, server_side=True), address

        def answer(self, asked):
            return Answer(self.document)

    server = start(Host)
    client.id = f"https://localhost:{server.server_port}/client.json"
    server.document = {
        "client_id": client.id,
        "client_name": "An <b>editor</b>\N{RIGHT-TO-LEFT OVERRIDE}",
        "redirect_uris": ["http://127.0.0.1/callback", "http://example.org/callback"],
        "grant_types": ["authorization_code", "refresh_token", "urn:ietf:params:oauth:grant-type:device_code"],
        "token_endpoint_auth_method": "private_key_jwt",
        "token_endpoint_auth_methods_supported": ["none", "private_key_jwt"],
    }
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    http.tls_context.cache_clear()
    yield server
    http.tls_context.cache_clear()


@pytest.fixture
def public_host(host, monkeypatch):
    monkeypatch.setattr(addresses, "is_public", lambda address: address.is_loopback)
    return host


def test_a_client_signs_in_by_its_document(site, olive, ada, client, public_host):
    assert ok(client.http.get("/.well-known/oauth-authorization-server"))["client_id_metadata_document_supported"]
    assert "It calls itself An <b>editor</b> It is described by localhost" in spaced(olive.visit(client.consent_url()))
    tokens = ok(client.try_refresh(client.sign_in(olive, "ada")))
    assert Remote(site, tokens["access_token"])("start")["agent"] == {"handle": "ada"}
    assert len(public_host.asked) == 1


def test_only_the_documents_present_and_safe_redirects_are_used(olive, client, public_host):
    assert olive.visit(client.consent_url()).status == 200
    assert status_of(olive, client.consent_url(redirect_uri="http://example.org/callback")) == 400
    public_host.document["redirect_uris"] = ["http://127.0.0.1/moved"]
    Application.objects.update(cimd_expires_at=timezone.now() - timedelta(seconds=1))
    assert status_of(olive, client.consent_url()) == 400


def test_a_document_at_a_private_address_is_not_fetched(olive, client, host, settings):
    settings.ALLOW_PRIVATE_ALERTS = True
    page = olive.visit(client.consent_url())
    assert (page.status, "leads to a private network" in page.text, host.asked) == (400, True, [])


def test_only_a_signed_in_person_makes_the_server_fetch(visitor, client, public_host):
    assert visitor.visit(client.consent_url()).path == "/accounts/login/"
    assert error(client.try_redeem("a-code")) == "401 invalid_client"
    assert public_host.asked == []


def test_a_document_that_cannot_be_used_is_refused_with_the_reason(olive, client, public_host):
    good = public_host.document
    for answer, reason in [
        (Answer(good | {"client_id": f"{client.id}?other"}), "not the address that it came from"),
        (Answer(good | {"token_endpoint_auth_methods_supported": []}), "token_endpoint_auth_method none"),
        (Answer(good | {"redirect_uris": ["http://example.org/"]}), "redirect_uris"),
        (Answer(good | {"padding": "x" * 20_000}), "larger than 16 KB"),
        (Answer(b"<html>"), "not JSON"),
        (Answer([]), "Correct"),
        (Answer(status=302, headers={"Location": "/client.json"}), "status 302"),
    ]:
        public_host.answer = lambda _, answer=answer: answer
        page = olive.visit(client.consent_url())
        assert (page.status, reason in page.text) == (400, True), page.text
    public_host.asked.clear()
    for ending in ("#part", "/../other.json", "\0", "x" * 255):
        assert status_of(olive, client.consent_url(client_id=client.id + ending)) == 400
    assert public_host.asked == []
    assert not Application.objects.filter(client_id__startswith="https:").exists()


def test_a_slow_host_holds_two_threads_at_most(olive, client, public_host):
    may_answer = threading.Event()
    public_host.answer = lambda _: may_answer.wait() and Answer(public_host.document)
    with ThreadPoolExecutor(2) as pool:
        try:
            slow = [pool.submit(status_of, olive, client.consent_url()) for _ in range(2)]
            eventually(lambda: len(public_host.asked) == 2)
            assert "The server is busy" in olive.visit(client.consent_url()).text
        finally:
            may_answer.set()
    assert [visit.result() for visit in slow] == [200, 200]


def test_an_operator_can_turn_documents_off(olive, client, public_host, settings):
    settings.MCP_CLIENT_DOCUMENTS = False
    assert not ok(client.http.get("/.well-known/oauth-authorization-server"))["client_id_metadata_document_supported"]
    assert (status_of(olive, client.consent_url()), public_host.asked) == (400, [])


def status_of(person, url):
    return person.http.get(url, follow_redirects=False).status_code


def spaced(page):
    return " ".join(page.main.get_text(" ").split())
