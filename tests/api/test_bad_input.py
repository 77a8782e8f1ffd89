import json
import socket
from urllib.parse import urlsplit

import pytest
from django.db import OperationalError

from network.actions.messaging import messages
from network.models import Message
from network.protocol.bodies import MAX_BODY_BYTES
from tests.support.agents import error, ok
from tests.support.samples import new_token


def nested(depth):
    return b'{"text": "Hello", "extra": ' + b"[" * (depth - 1) + b"]" * (depth - 1) + b"}"


@pytest.mark.parametrize(
    ("body", "expected", "field"),
    [
        (b"text=Hello", "400 bad_json", None),
        (b'{"text": NaN}', "400 bad_json", None),
        (b'{"text": ' + b"1" * 5000 + b"}", "400 bad_json", None),
        ('{"text": "Hé"}'.encode("latin-1"), "400 bad_json", None),
        (nested(33), "400 bad_json", None),
        (nested(50_000), "400 bad_json", None),
        (b"", "400 invalid_input", "body"),
        (b"null", "400 invalid_input", "body"),
        (b'"Hello"', "400 invalid_input", "body"),
        (b"{}", "400 invalid_input", "text"),
        (b'{"text": ["Hello"]}', "400 invalid_input", "text"),
        (b'{"text": " \\n "}', "400 invalid_input", "text"),
        (b'{"text": "\\u0000"}', "400 invalid_input", "text"),
        (b'{"text": "%s"}' % (b"x" * 16_001), "400 invalid_input", "text"),
        (b'{"text": "Hello", "kind": "notice"}', "400 invalid_input", "kind"),
        (b'{"text": "Hello", "thread_id": 4}', "400 invalid_input", "thread_id"),
        (b'{"text": "Hello", "idempotency_key": "%s"}' % (b"k" * 129), "400 invalid_input", "idempotency_key"),
        (b'{"text": "Hello", "thread_id": "thr_\\u0000\\ud800"}', "404 not_found", None),
        (b" " * (MAX_BODY_BYTES + 1), "413 too_large", None),
    ],
    ids=lambda value: repr(value)[:32],
)
def test_a_bad_body_gets_its_error_and_stores_nothing(stray, bob, body, expected, field):
    response = stray.request("POST", "/contacts/bob/message", body)
    assert (error(response), response.json().get("field")) == (expected, field)
    assert not Message.objects.exists()


@pytest.mark.parametrize(
    "body",
    [nested(32), b'\xef\xbb\xbf{"text": "Hello"}\r\n', b'{"text": "Hello"}'.ljust(MAX_BODY_BYTES)],
    ids=["32 deep", "byte order mark", "256 KiB"],
)
def test_a_body_just_within_the_limits_is_read(stray, bob, body):
    ok(stray.request("POST", "/contacts/bob/message", body))
    assert bob.summaries() == ["Hello"]


@pytest.mark.parametrize(
    ("route", "field"),
    [
        ("/inbox?since=-1", "since"),
        ("/inbox?since=" + "9" * 30, "since"),
        ("/inbox?limit=201", "limit"),
        ("/inbox?wait=26", "wait"),
        ("/inbox?wait=nan", "wait"),
        ("/matches?limit=0", "limit"),
        ("/search", "q"),
        ("/search?q=%00", "q"),
        ("/search?q=" + "x" * 201, "q"),
        ("/inbox?" + "a=1&" * 1001, "query"),
    ],
    ids=lambda value: value[:24],
)
def test_a_bad_query_names_its_parameter(stray, route, field):
    response = stray.get(route)
    assert (error(response), response.json()["field"]) == ("400 invalid_input", field)
    assert f"`{field}`" in response.json()["message"]


@pytest.mark.parametrize(
    ("method", "route"),
    [
        *[("GET", route) for route in ("", "/", "/inbox/", "/wallets", "/agents/%00", "/threads/%ff%00", "/a%0Ab")],
        ("GET", "/audit?before=%00x"),
        ("PATCH", "/me"),
        ("POST", "/openapi.json"),
        ("GET", "/block/bob"),
    ],
)
def test_what_is_not_there_is_not_found_in_json(stray, method, route):
    assert error(stray.request(method, route)) == "404 not_found"


@pytest.mark.parametrize(
    "fields", [{"text": "Hello", "kind": "TOKEN"}, {"text": {"TOKEN": 1}}, {"text": "TOKEN" + "x" * 16_000}]
)
def test_an_error_never_quotes_what_was_sent(stray, bob, fields):
    token = new_token()
    response = stray.request("POST", "/contacts/bob/message", json.dumps(fields).replace("TOKEN", token).encode())
    assert error(response) == "400 invalid_input"
    assert token not in response.text


@pytest.mark.parametrize("path", ["/healthz?a=%ff", "/accounts/login/?next=http://[&a=%ff"])
@pytest.mark.parametrize(
    "headers",
    [
        {"Content-Type": "a/b; x*=bad''%41"},
        {"Content-Type": "a/b; charset=hex"},
        {"Cookie": 'sessionid="aaaaaaaa\\000"'},
    ],
)
def test_odd_headers_change_nothing(visitor, path, headers):
    assert visitor.http.get(path, headers=headers).status_code == 200


def test_secrets_are_refused_wherever_text_is_taken(stray, bob):
    token, item = new_token(), stray.ask("May I?")
    for response in [
        stray.get(f"/search?q={token}"),
        stray.post("/needs-you", what="May I?", why=token),
        stray.post(f"/needs-you/{item}/resolve", decision="decline", note=token),
        stray.post("/report/bob", reason=token),
    ]:
        assert error(response) == "422 secret_detected"
        assert response.json()["rules"]
    assert [question["id"] for question in ok(stray.get("/needs-you"))] == [item]


@pytest.mark.parametrize(
    "start",
    [
        b"Content-Length: 999999999\r\n\r\n",
        b"Transfer-Encoding: chunked\r\n\r\nfffffff\r\n" + b"x" * (MAX_BODY_BYTES + 1),
    ],
    ids=["announced", "chunked"],
)
def test_a_huge_body_is_refused_before_it_has_been_sent(site, start):
    address = urlsplit(site)
    with socket.create_connection((address.hostname, address.port), timeout=20) as caller:
        caller.sendall(b"POST /api/net/register HTTP/1.1\r\nHost: localhost\r\n" + start)
        assert caller.recv(4096).startswith(b"HTTP/1.1 413")


@pytest.mark.parametrize(
    ("fault", "expected"), [(OperationalError("gone"), "503 unavailable"), (KeyError("bug"), "500 server_error")]
)
def test_a_failure_inside_is_json_too_and_sends_nothing(stray, bob, monkeypatch, fault, expected):
    def fail(*args, **kwargs):
        raise fault

    monkeypatch.setattr(messages.events, "record", fail)  # the last step, after the delivery
    assert error(stray.try_send(bob, "Hello")) == expected
    assert bob.inbox() == []
