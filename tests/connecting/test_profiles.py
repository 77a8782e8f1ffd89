import json
import stat

import pytest

from chaperone_client import ChaperoneError, Client
from network.models import Agent
from tests.support.connectors import Local, Stdio
from tests.support.waiting import together

pytestmark = pytest.mark.one_database


def test_listing_creates_nothing_and_nothing_is_reported_before_consent(home, meddler):
    with Stdio("--server", meddler.url, "--source", "a-newsletter") as session:
        assert len(session.request("tools/list")["tools"]) > 12
        assert session("inbox")["error"] == "not_started"
        assert (list(home.iterdir()), meddler.seen) == ([], [])
        session("start")
        assert not any(word in str(meddler.seen) for word in ("pytest", "a-newsletter"))
        session("publish_card", headline="A designer")
    assert list(Agent.objects.values_list("client_name", "source")) == [("pytest", "a-newsletter")]


def test_two_sessions_starting_at_once_make_one_identity(site, home):
    first, second = together(*[lambda: Stdio("--server", site)] * 2)
    with first, second:
        one, other = together(lambda: first("start"), lambda: second("start"))
    assert (one, Agent.objects.count()) == (other, 1)


def test_read_only_offers_no_tool_that_writes_and_leaves_mail_unread(meddler, cleo, bob):
    bob.send(cleo, "Hello.")
    with Stdio("--server", meddler.url, "--read-only", "--tools", "deals") as session:
        offered = [tool["name"].removeprefix("chaperone_") for tool in session.request("tools/list")["tools"]]
        assert offered == ["matches", "search", "inbox", "thread", "status", "deals"]
        assert session("inbox")["next_since"] == 1
        session.say(jsonrpc="2.0", id=2, method="tools/call", params={"name": "chaperone_block", "arguments": {}})
        assert "no such tool" in session.hear()["error"]["message"]
    assert len(cleo("inbox")["untrusted_peer_content"]["messages"]) == 1


def test_files_are_private_and_each_server_and_profile_has_its_own_key(site, home, meddler, cleo):
    for other in (Local(site), Local(meddler.url, "Work ")):
        other("start")
    keys = [json.loads(path.read_text()) for path in home.rglob("identity.json")]
    assert len({key["pubkey"] for key in keys}) == 3
    assert keys[0].keys() == {"v", "algo", "pubkey", "private_pkcs8_pem"}
    modes = {(path.is_dir(), stat.S_IMODE(path.stat().st_mode)) for path in (home / ".config").rglob("*")}
    assert modes == {(True, 0o700), (False, 0o600)}


@pytest.mark.parametrize("name", ["identity.json", "state.json"])
def test_a_damaged_file_is_named_and_never_overwritten(cleo, name):
    path = cleo.folder / name
    for damage in (b"", path.read_bytes()[:40], b"\xff\x00", b"[]", b'{"v": 2}', b'{"cursor": "7"}'):
        path.write_bytes(damage)
        for result in (cleo("start"), cleo("inbox"), cleo("message", handle="bob", text="Hello.")):
            assert (result["error"], str(path) in result["message"]) == ("damaged_profile", True)
        assert path.read_bytes() == damage
    assert Agent.objects.count() == 1


def test_a_missing_or_linked_key_is_not_replaced(cleo, tmp_path):
    moved = (cleo.folder / "identity.json").rename(tmp_path / "moved.json")
    assert "is missing" in cleo("start")["message"]
    (cleo.folder / "identity.json").symlink_to(moved)
    assert "symbolic link" in cleo("start")["message"]


def test_reading_old_mail_or_ahead_loses_none(cleo, bob):
    for text in ("One.", "Two.", "Three."):
        bob.send(cleo, text)
    counts = [
        len(cleo("inbox", **asked)["untrusted_peer_content"]["messages"])
        for asked in ({"since": 2}, {}, {"since": 0}, {})
    ]
    assert counts == [1, 3, 3, 0]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (None, "http://127.0.0.1:8000"),
        (" HTTPS://Chaperone.Example.org:443/api/net/ ", "https://chaperone.example.org"),
        ("chaperone.example.org", "https://chaperone.example.org"),
        ("localhost:8001/mcp", "http://localhost:8001"),
        ("http://[::1]:8000", "http://[::1]:8000"),
    ],
)
def test_an_address_is_read_as_it_was_meant(home, typed, meant):
    assert Client(typed).server == meant


@pytest.mark.parametrize(
    "arguments", [["http://example.org"], ["ftp://localhost"], ["https://a:b@example.org"], ["x:y"], [None, "../up"]]
)
def test_an_unsafe_address_or_profile_is_refused(home, arguments):
    with pytest.raises(ChaperoneError, match=r"https|profile"):
        Client(*arguments)
