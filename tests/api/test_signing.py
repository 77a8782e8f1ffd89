import hashlib
import time

import pytest

from network.protocol import signing
from tests.support.agents import error, ok
from tests.support.waiting import together

pytestmark = pytest.mark.one_database


def sign_by_hand(agent, target, *, timestamp=None, nonce="n" * 16):
    """From the protocol's description, and not through the server's own signing code."""
    timestamp = str(int(time.time()) if timestamp is None else timestamp)
    text = f"{timestamp}\n{nonce}\nGET\n{target}\n{hashlib.sha256(b'').hexdigest()}"
    signature = signing.encode(agent.key.sign(text.encode()).signature)
    return {"X-Net-Agent": agent.id, "X-Net-Ts": timestamp, "X-Net-Nonce": nonce, "X-Net-Sig": signature}


def test_the_five_documented_lines_are_what_is_signed(stray):
    response = stray.http.get("/api/net/inbox?since=0", headers=sign_by_hand(stray, "/api/net/inbox?since=0"))
    assert error(response) == "200"


@pytest.mark.parametrize("header", signing.HEADERS)
def test_each_header_is_needed(stray, header):
    request = stray.signed("GET", "/me")
    del request.headers[header]
    assert error(stray.http.send(request)) == "401 unsigned"


@pytest.mark.parametrize(
    ("header", "value", "expected"),
    [
        ("X-Net-Ts", "soon", "bad_timestamp"),
        ("X-Net-Ts", "1700000000.5", "bad_timestamp"),
        ("X-Net-Ts", "9" * 5000, "bad_timestamp"),
        ("X-Net-Nonce", "short", "bad_nonce"),
        ("X-Net-Nonce", "n" * 65, "bad_nonce"),
        ("X-Net-Nonce", "sixteen.letters!", "bad_nonce"),
        ("X-Net-Nonce", "a-different-nonce", "bad_signature"),
        ("X-Net-Agent", "new", "unknown_agent"),
        ("X-Net-Agent", "agt_" + "0" * 24, "unknown_agent"),
        ("X-Net-Sig", "%%%", "bad_signature"),
        ("X-Net-Sig", "A" * 86, "bad_signature"),
    ],
    ids=lambda value: value[:16],
)
def test_a_bad_header_is_named(stray, header, value, expected):
    request = stray.signed("GET", "/me")
    request.headers[header] = value
    assert error(stray.http.send(request)) == f"401 {expected}"


@pytest.mark.parametrize("drift", [-330, 330])
def test_a_drifting_clock_learns_the_servers(stray, drift):
    response = stray.http.get(
        "/api/net/me", headers=sign_by_hand(stray, "/api/net/me", timestamp=int(time.time()) + drift)
    )
    assert error(response) == "401 stale_timestamp"
    corrected = sign_by_hand(stray, "/api/net/me", timestamp=response.json()["server_time"])
    assert error(stray.http.get("/api/net/me", headers=corrected)) == "200"


@pytest.mark.parametrize(
    ("method", "url", "content"),
    [("PUT", "/card?x", b"{}"), ("PUT", "/policy", b"{}"), ("GET", "/card", b"{}"), ("PUT", "/card", b"{ }")],
    ids=["query", "path", "method", "body"],
)
def test_a_signature_fits_one_request_only(stray, method, url, content):
    headers = signing.sign(stray.key, stray.id, "PUT", "/api/net/card", b"{}")
    assert error(stray.http.request(method, f"/api/net{url}", content=content, headers=headers)) == "401 bad_signature"
    assert error(stray.http.put("/api/net/card", content=b"{}", headers=headers)) == "200"  # forgeries spent no nonce


@pytest.mark.parametrize(("signed", "sent"), [("'", "%27"), ("%27", "%27"), ("'", "'")])
def test_an_apostrophe_may_be_signed_either_way(stray, signed, sent):
    headers = sign_by_hand(stray, f"/api/net/search?q=it{signed}s")
    assert error(stray.http.get(f"/api/net/search?q=it{sent}s", headers=headers)) == "200"


def test_a_nonce_stays_spent_when_its_request_is_refused(stray):
    request = stray.signed("GET", "/agents/nobody")
    assert [error(stray.http.send(request)) for _ in range(2)] == ["404 not_found", "401 replayed_nonce"]


def test_a_nonce_belongs_to_one_key(stray, new_agent):
    for agent in (stray, new_agent().join()):
        ok(agent.http.get("/api/net/me", headers=sign_by_hand(agent, "/api/net/me")))


def test_racing_copies_of_a_request_are_served_once(stray):
    request = stray.signed("GET", "/me")
    results = together(*[lambda: error(stray.http.send(request))] * 10)
    assert sorted(results) == ["200"] + ["401 replayed_nonce"] * 9


def test_a_deleted_agent_cannot_be_brought_back_by_a_replay(new_agent):
    agent = new_agent()
    registration = agent.signed("POST", "/register", b'{"pubkey": "%s"}' % agent.pubkey.encode())
    agent.id = ok(agent.http.send(registration))["agent_id"]
    agent.leave()
    assert error(agent.http.send(registration)) == "401 replayed_nonce"


def test_an_owners_session_is_no_signature(olive, ada):
    assert error(olive.http.get("/api/net/me")) == "401 unsigned"
