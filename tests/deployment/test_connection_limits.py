"""With no proxy in front, no client can use up the server's connections or memory."""

import signal
import socket
import time
from contextlib import ExitStack, suppress
from urllib.parse import urlsplit

import pytest
from websockets.exceptions import ConnectionClosed

from chaperone.asgi import gateway
from chaperone.server import connections
from tests.support.agents import Agent, error, http_client
from tests.support.oauth import Remote
from tests.support.owners import Owner
from tests.support.plain_http import answer_on, as_bytes, is_closed
from tests.support.processes import COMMAND, Processes
from tests.support.sockets import open_socket
from tests.support.waiting import eventually

pytestmark = [pytest.mark.one_database, pytest.mark.slow]

GET = b"GET /livez HTTP/1.1\r\nHost: localhost\r\n"
POST = b"POST /api/net/register HTTP/1.1\r\nHost: localhost\r\n"
STALLS = {
    "silent": b"",
    "half the headers": GET,
    "most of a body": POST + b"Content-Length: 250000\r\n\r\n" + b"x" * 240_000,
    "idle": GET + b"\r\n",
}


@pytest.fixture(scope="module")
def small_server(tmp_path_factory, model_name):
    """`chaperone serve` with the matching model, 1,024 open files and 1 GB of memory."""
    processes = Processes(tmp_path_factory.mktemp("small"))
    processes.env["CHAPERONE_EMBEDDING_MODEL"] = model_name
    limited = ("sh", "-c", 'ulimit -n 1024 && ulimit -v 1000000 && exec "$@"', "sh")
    processes.server = processes.start(*limited, COMMAND, "serve", "--port", str(processes.port))
    processes.await_health(processes.server, processes.url)
    eventually(lambda: "The matching model is ready" in processes.log)
    Agent(processes.url).join().search("Logo design")  # which loads all that matching needs
    yield processes
    processes.end_all()
    assert "Traceback" not in processes.log


def assert_pause_works(url):
    """All on new connections."""
    owner = Owner(url).sign_up()
    mine, theirs = owner.claim(Agent(url).join()), Agent(url).join()
    owner.set_mode(mine, "Paused")
    assert error(mine.try_send(theirs, "Hello.")) == "403 paused"


@pytest.mark.parametrize("sent", STALLS.values(), ids=STALLS)
def test_1100_stalled_connections_and_a_16_mb_header_leave_pause_working(small_server, connect, sent):
    stalled = [connect(small_server.url, sent) for _ in range(1100)]
    huge = connect(small_server.url, GET + b"Cookie: " + b"x" * 16_000_000 + b"\r\n\r\n")
    assert answer_on(huge)[0] == 431
    assert_pause_works(small_server.url)
    assert (is_closed(stalled[0]), is_closed(stalled[-1])) == (True, False)  # so Pause did not wait for a timeout


def test_nor_do_they_stop_it_by_all_arriving_at_one_moment(small_server, connect):
    small_server.server.send_signal(signal.SIGSTOP)
    for _ in range(1100):
        connect(small_server.url)
    behind_them = connect(small_server.url, GET + b"\r\n")
    small_server.server.send_signal(signal.SIGCONT)
    assert answer_on(behind_them) == (200, {"ok": True})


@pytest.mark.parametrize("path", [b"/api/net/me", b"/healthz", b"/static/chaperone.css"])
def test_nor_do_1100_whole_requests_at_once(small_server, connect, path):
    owner = Owner(small_server.url).sign_up()
    mine = owner.claim(Agent(small_server.url).join())
    pause = owner.prepare(f"/agents/{mine.handle}/", "Paused")
    for _ in range(1100):
        connect(small_server.url, GET.replace(b"/livez", path) + b"\r\n")
    with http_client(small_server.url, cookies=owner.http.cookies, headers=owner.http.headers) as new_connection:
        assert new_connection.post(pause.url, data=pause.data).status_code == 302
    eventually(lambda: error(mine.get("/inbox")) == "403 paused")


def test_waiting_agents_leave_room_for_owners_and_for_each_other(small_server, connect):
    url = small_server.url
    greedy, modest = [Agent(url).join() for _ in range(13)], Agent(url).join()
    for agent in greedy:
        waits = [connect(url, as_bytes(agent.signed("GET", "/inbox?wait=25"))) for _ in range(64)]
    assert answer_on(waits[-1])[0] in (429, 503)
    eventually(lambda: modest.get("/me").is_success)
    waiting = connect(url, as_bytes(modest.signed("GET", "/inbox?wait=25")))
    assert_pause_works(url)
    greedy[0].send(modest, "Hello.")
    assert answer_on(waiting)[1]["next_since"] == 1


def test_the_oldest_websocket_makes_way_when_they_have_an_eighth_of_the_connections(small_server):
    owner = Owner(small_server.url).sign_up()
    with ExitStack() as opened:
        pages = [opened.enter_context(open_socket(small_server.url, owner)) for _ in range(768 // 8 + 1)]
        with pytest.raises(ConnectionClosed):
            pages[0].recv(timeout=20)
        assert pages[1].ping().wait(20)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        (b"Cookie: " + b"x" * 32_000 + b"\r\n", 200),
        (b"Cookie: " + b"x" * 33_000 + b"\r\n", 431),
        (b"A: b\r\n" * 99, 200),
        (b"A: b\r\n" * 100, 431),
    ],
    ids=["32,000 bytes", "33,000 bytes", "100 headers", "101 headers"],
)
def test_headers_are_limited_for_each_request_of_a_connection(site, connect, headers, status):
    client = connect(site, GET + b"Cookie: " + b"x" * 20_000 + b"\r\n\r\n")
    assert answer_on(client)[0] == 200
    client.sendall(GET + headers + b"\r\n")
    assert answer_on(client)[0] == status


@pytest.mark.parametrize(
    "sent",
    [POST + b"Transfer-Encoding: chunked\r\n\r\n0\r\nTrailer: " + b"x" * 100_000, (GET + b"\r\n") * 1000],
    ids=["an endless trailer", "a thousand requests at once"],
)
def test_other_ways_to_fill_its_memory_end_the_connection(site, connect, sent):
    client = connect(site, sent)
    eventually(lambda: is_closed(client), seconds=connections.PATIENCE_SECONDS / 2)


@pytest.mark.parametrize("sent", [*STALLS.values(), GET + b"\r\n\r\n"], ids=[*STALLS, "idle but for a blank line"])
def test_a_stalled_connection_is_closed_in_time(site, connect, monkeypatch, sent):
    monkeypatch.setattr(connections, "PATIENCE_SECONDS", 0.2)
    client = connect(site, sent)
    eventually(lambda: is_closed(client), seconds=15)


def test_a_trickle_gains_no_time_and_a_waiting_inbox_is_not_cut_off(site, stray, connect, monkeypatch):
    monkeypatch.setattr(connections, "PATIENCE_SECONDS", 0.3)
    waiting = connect(site, as_bytes(stray.signed("GET", "/inbox?wait=1")))
    client = connect(site, POST + b"Content-Length: 1000\r\n\r\n")
    with suppress(ConnectionError):
        for _ in range(1000):
            client.sendall(b" ")
            time.sleep(0.02)
    assert (answer_on(client)[0], answer_on(waiting)[0]) == (408, 200)


def test_a_client_that_reads_nothing_is_dropped(site, monkeypatch):
    monkeypatch.setattr(connections, "PATIENCE_SECONDS", 0.3)
    request = b"GET /static/vendor/inter/inter-latin-ext-wght-normal.woff2 HTTP/1.1\r\nHost: localhost\r\n\r\n"
    with socket.create_connection(("127.0.0.1", urlsplit(site).port)) as client, pytest.raises(ConnectionError):  # noqa: PT012
        for _ in range(200):  # far more than the system's buffers hold
            client.sendall(request)
            time.sleep(0.01)
        time.sleep(1)
        client.sendall(request)


def test_an_agent_has_64_waits_over_both_transports(site, olive, ada, bob, connect):
    remote = Remote(site, olive.confirm_password().make_token(ada))
    waits = [connect(site, as_bytes(ada.signed("GET", "/inbox?wait=25"))) for _ in range(64)]
    eventually(lambda: gateway.waiting == 64)
    assert error(ada.get("/inbox?wait=25")) == "429 rate_limited"
    assert "the limit is 64" in remote("inbox", wait=25)["message"]
    assert (error(ada.get("/inbox")), error(bob.get("/inbox?wait=1"))) == ("200", "200")
    waits.pop().close()
    eventually(lambda: gateway.waiting == 63)
    assert error(ada.get("/inbox?wait=1")) == "200"
    bob.send(ada, "Hello.")
    assert {answer_on(wait)[1]["next_since"] for wait in waits} == {1}
