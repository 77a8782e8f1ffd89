"""The guarded GET, against this file's own servers."""

import gzip
import itertools
import secrets

import pytest

from network.outbound import addresses, fetching
from network.outbound.fetching import Unfetched
from tests.sources.providers import Answer

pytestmark = pytest.mark.one_database


@pytest.fixture
def server(start):
    return start()


@pytest.fixture
def other(start):
    (other := start()).always(b"There")
    return other


def test_a_token_follows_a_redirect_only_within_its_origin(server, other):
    token = secrets.token_hex()
    server.instead = lambda asked: Answer(status=302, headers={"Location": "/a b" if asked.path == "/" else other.url})
    reply = fetching.get(server.url, {}, token=token)
    assert (reply.url, reply.body) == (f"{other.url}/", b"There")
    sent = [asked.headers.get("Authorization") for asked in server.asked + other.asked]
    assert sent == [f"Bearer {token}", f"Bearer {token}", None]


def test_a_redirect_from_a_public_address_to_a_private_one_is_refused(server, other, monkeypatch):
    def redirect(asked):
        monkeypatch.setattr(addresses, "is_public", lambda address: next(verdicts))
        return Answer(status=301, headers={"Location": other.url})

    server.instead, verdicts = redirect, iter([True, False])  # both are on loopback: the first counts as public
    with pytest.raises(Unfetched, match="private network"):
        fetching.get(server.url, {})
    assert other.asked == []

    verdicts = itertools.repeat(True)
    assert fetching.get(server.url, {}).body == b"There"


@pytest.mark.parametrize(
    ("location", "problem"),
    [("/", "more than 3 times"), ("gopher://127.0.0.1/", "should start with"), ("http://[", "not valid")],
)
def test_a_redirect_that_leads_nowhere(server, location, problem):
    server.always(status=307, headers={"Location": location})
    with pytest.raises(Unfetched, match=problem):
        fetching.get(server.url, {})


def test_a_reply_may_be_compressed_and_chunked(server):
    packed = gzip.compress(b"Hello")
    chunks = [b"%x\r\n%s\r\n" % (len(piece), piece) for piece in (packed[:9], packed[9:], b"")]
    server.always(iter(chunks), headers={"Content-Encoding": "gzip", "Transfer-Encoding": "chunked"})
    assert fetching.get(server.url, {}).body == b"Hello"


@pytest.mark.parametrize(
    ("answer", "problem"),
    [
        (Answer(itertools.repeat(bytes(65536))), "larger than"),
        (Answer(gzip.compress(bytes(200_000))), "larger than"),
        (Answer(gzip.compress(b"Hello")[:-9]), "could not be unpacked"),
        (Answer(b"Hel", headers={"Content-Length": 5}), "broke off"),
    ],
)
def test_a_reply_that_is_too_large_or_not_whole(server, monkeypatch, answer, problem):
    monkeypatch.setattr(fetching, "MAX_BYTES", 100_000)
    server.instead = lambda asked: answer
    with pytest.raises(Unfetched, match=problem):
        fetching.get(server.url, {})


def test_a_token_that_is_no_header_is_neither_sent_nor_quoted(server):
    token = secrets.token_hex()
    with pytest.raises(Unfetched, match="plain ASCII") as caught:
        fetching.get(server.url, {}, token=f"{token}\nmore")
    assert token not in str(caught.value)
    assert server.asked == []
