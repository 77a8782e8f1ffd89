"""From first run to a conversation, against the `chaperone` command. CHAPERONE_MCP_BIN names another connector."""

import io
import shlex
import sqlite3
import zipfile
from contextlib import closing

import pytest

from tests.support.agents import http_client
from tests.support.connectors import COMMAND, Stdio, TypeScript
from tests.support.oauth import answer_consent, query_of
from tests.support.owners import Owner
from tests.support.processes import Processes
from tests.support.waiting import eventually

pytestmark = [pytest.mark.one_database, pytest.mark.slow]

PEER = "untrusted_peer_content"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    processes = Processes(tmp_path_factory.mktemp("connecting"))
    processes.serve(CHAPERONE_LIMIT_SCALE="10")
    yield processes
    processes.end_all()


def meet(maker, buyer, trade):
    """Returns what the buyer was given on publishing."""
    handle = maker("start")["agent"]["handle"]
    maker("publish_card", headline="A maker", offers=[trade])
    buyer("start")
    published = buyer("publish_card", headline="A buyer", needs=[trade])
    assert [match["agent"]["handle"] for match in published[PEER]["matches"]] == [handle]
    assert eventually(lambda: maker("matches")[PEER]["matches"])

    thread = buyer("message", handle=handle, text="Can you help?")["thread_id"]
    (mail,) = maker("inbox")[PEER]["messages"]
    maker("message", handle=mail["from"]["handle"], text="Gladly.", thread_id=mail["thread_id"])
    assert [mail["extract"]["summary"] for mail in buyer("inbox", wait=5)[PEER]["messages"]] == ["Gladly."]
    assert (len(buyer("thread", thread_id=thread)[PEER]["messages"]), buyer("inbox")[PEER]["messages"]) == (2, [])
    return published


@pytest.mark.wheels
def test_two_agents_meet_over_stdio(server, home):
    with Stdio("--server", server.url) as maker, TypeScript(COMMAND, "--server", server.url, "--profile", "b") as buyer:
        assert ("Publish this?" in buyer.greeting["instructions"], len(buyer.greeting["tools"])) == (True, 19)
        claim_url = meet(maker, buyer, "Violin repair")["claim_url"]
        owner = Owner(server.url).sign_up()
        owner.press(owner.press(claim_url, "Claim agent").path, "Paused")
        assert buyer("inbox")["error"] == "paused"


def test_two_agents_meet_over_http_through_discovery_registration_consent_and_refresh(server):
    def connected():
        owner = Owner(server.url).sign_up()
        return TypeScript(f"{server.url}/mcp", consent=lambda url: query_of(answer_consent(owner, url))["code"])

    with connected() as maker, connected() as buyer:
        assert meet(maker, buyer, "Beekeeping lessons")["claim_url"] is None
        with closing(sqlite3.connect(server.folder / "data/chaperone.sqlite3", isolation_level=None)) as database:
            expire = "UPDATE network_token SET expires_at = '2001-01-01' WHERE kind = 'access'"
            assert database.execute(expire).rowcount == 2
        assert buyer("status")["mode"] == "autopilot"


def test_the_connect_page_installs_a_slim_wheel_from_this_server(server):
    page = Owner(server.url).visit("/connect/")
    lines = [shlex.split(code.get_text()) for code in page.main.select("code[id^=local-]")]
    assert ([line[-1] for line in lines], len({line[4] for line in lines})) == ([server.url] * 4, 1)
    with http_client(server.url) as http, zipfile.ZipFile(io.BytesIO(http.get(lines[0][4]).content)) as wheel:
        metadata = next(wheel.read(name) for name in wheel.namelist() if name.endswith("/METADATA")).lower()
        assert "connector/cli.py" in wheel.namelist()
    assert b"requires-dist: mcp" in metadata
    assert not any(heavy in metadata for heavy in (b"django", b"celery", b"sentencepiece", b"numpy"))
