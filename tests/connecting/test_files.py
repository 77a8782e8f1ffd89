"""Attaching and saving files, in the connector and the Python client."""

import os
import stat
import sys
from dataclasses import replace

import pytest

from chaperone_client import ChaperoneError, Client
from network.models import File
from network.protocol.files import MAX_FILE_BYTES
from tests.support.connectors import Stdio
from tests.support.samples import EMAIL, new_token
from tests.wallet.test_released_connector import RUN_FROM_WHEEL, WHEELS

pytestmark = pytest.mark.one_database

PDF = b"%PDF-1.4\n\x00\xff"
PADDING = b"\x00\xfe" * 200_000  # more than is screened, and more than one piece


@pytest.fixture
def work(cleo, tmp_path):
    """The folder that cleo's owner has named."""
    (folder := tmp_path / "work").mkdir()
    (folder / "notes.txt").write_text("Three colours at most.")
    cleo.session = replace(cleo.session, folders=[folder])
    return folder


@pytest.fixture
def dora(site, home, olive, bob):
    """A Python client with no meddler before it, since that passes on only JSON."""
    client = Client(site, "dora")
    me = client.start("dora")
    client.handle, client.claim_url = me["handle"], me["claim_url"]
    olive.claim(client)
    client.publish_card("A designer")
    client.call("POST", "/contacts", handle="bob")
    return client


def attach(call, *files, text="Here it is.", **more):
    return call("message", handle="bob", text=text, files=[str(file) for file in files], **more)


def send_file(sender, to, name, data=b"Three colours."):
    file_id = sender.upload(name, data)["id"]
    assert sender.send(to, "Here it is.", files=[file_id])["status"] == "delivered"
    return file_id


def test_the_connector_attaches_by_path_and_saves(site, dora, olive, pat, bob, work, monkeypatch):
    (work / "报价 v2.pdf").write_bytes(PDF)
    monkeypatch.setenv("CHAPERONE_ATTACH_FROM", f"{os.pathsep}{work}")
    with Stdio("--server", site, "--profile", "dora") as session:
        receipt = session("message", handle="bob", text="The quote.", files=["报价 v2.pdf", str(work / "notes.txt")])
        assert (receipt["reason"], "screened whole" in receipt["next"]) == ("file", True)
        assert session("message", handle="bob", text="Mine.", files=[__file__])["error"] == "file_not_allowed"
        olive.press(olive.waiting()[0], "Send")
        pat.trust(bob, dora)
        arrived = {file["name"]: bob.download(file["id"]) for file in bob.inbox()[0]["files"]}
        assert arrived == {path.name: path.read_bytes() for path in work.iterdir()}

        file_id = send_file(bob, dora, "报价 v2.txt")
        assert "chaperone_save_file" in session("inbox")["next"]
        assert session("save_file", file_id=file_id)["error"] == "owner_required"
        olive.trust(dora, bob)
        saved = [session("save_file", file_id=file_id)["untrusted_peer_content"]["path"] for _ in range(2)]
    paths = [dora.profile.downloads / name for name in ("报价_v2.txt", "报价_v2-2.txt")]
    assert (saved, set(dora.profile.downloads.iterdir())) == (list(map(str, paths)), set(paths))
    assert {(path.read_bytes(), stat.S_IMODE(path.stat().st_mode)) for path in paths} == {(b"Three colours.", 0o600)}


def test_the_python_client_sends_the_largest_file_and_hears_an_early_refusal(dora, olive, bob, tmp_path):
    (path := tmp_path / "scan.pdf").write_bytes(PDF.ljust(MAX_FILE_BYTES, b"\0"))
    assert dora.send("bob", "The scan.", files=[path])["reason"] == "file"
    assert File.objects.get().size == MAX_FILE_BYTES
    olive.set_mode(dora, "Paused")
    with pytest.raises(ChaperoneError) as refusal:
        dora.upload(path)
    assert refusal.value.code == "paused"


def test_only_regular_files_in_the_named_folders_can_be_attached(meddler, cleo, bob, tmp_path, request):
    (outside := tmp_path / "work-private.txt").write_text("Not for others.")
    unnamed = attach(cleo, outside)
    assert (unnamed["error"], "--attach-from" in unnamed["message"]) == ("no_folders", True)
    work = request.getfixturevalue("work")
    (work / "link.txt").symlink_to(outside)
    (work / "up").symlink_to(tmp_path)
    (work / "loop").symlink_to(work / "loop")
    (work / "empty.txt").touch()
    (work / "a\u202etxt.exe").write_text("Hello.")
    (work / "large.bin").write_bytes(bytes(MAX_FILE_BYTES + 1))
    os.mkfifo(work / "pipe")
    (work / "folder").mkdir()
    for code, paths in {
        "file_not_allowed": [outside, "../work-private.txt", "link.txt", "up/work-private.txt", tmp_path / "none", ""],
        "bad_file": ["missing.txt", "pipe", "folder", "loop", "a\0b"],
        "invalid_input": ["empty.txt", "a\u202etxt.exe"],
        "too_large": ["large.bin"],
    }.items():
        for path in paths:
            refused = attach(cleo, "notes.txt", path)
            assert (refused["error"], refused["message"][:6]) == (code, "File 2"), path
    assert attach(cleo, *["notes.txt"] * 6)["field"] == "files"
    cleo.session = replace(cleo.session, folders=[tmp_path])
    assert "profiles" in attach(cleo, cleo.folder / "state.json")["message"]
    assert meddler.requests_to("/files") == []


def test_no_file_leaves_if_one_has_a_secret(meddler, cleo, bob, work, monkeypatch):
    monkeypatch.setenv("SHOP_PASSWORD", password := "plum tree ladder")
    token, seed = new_token(), bytes(cleo.client.profile.key())
    for name, data in (
        (f"{token}.txt", b"Hello."),
        (f"{password}.txt", b"Hello."),
        ("a.txt", b"The password is Xk29!pqr7z"),
        ("a.txt", f"Try {password[::-1]}.".encode()),
        ("a.json", (cleo.folder / "identity.json").read_bytes()),
        ("a.bin", PADDING + f" {token} ".encode()),
        ("a.bin", PADDING + password.encode("utf-16")),
        ("a.bin", PADDING + seed.hex()[3:19].encode()),
        ("a.bin", PADDING + seed),
    ):
        (work / name).write_bytes(data)
        receipt = attach(cleo, "notes.txt", name)
        assert (receipt["status"], receipt["reason"]) == ("blocked_locally", "secret_detected"), (name, data[-40:])
    assert meddler.requests_to("/files") == []


def test_a_detail_in_a_file_stays_here_until_the_owner_grants_it(meddler, olive, cleo, bob, work):
    (work / "team.txt").write_text(f"{'We bake bread. ' * 100}Orders go to {EMAIL} on weekdays.")
    stopped = attach(cleo, "team.txt")
    assert (stopped["status"], stopped["needs_you"], "send it again" in stopped["next"]) == (
        "blocked_locally",
        True,
        True,
    )
    with pytest.raises(ChaperoneError, match="personal detail"):
        cleo.client.upload(work / "team.txt")
    assert (meddler.requests_to("/files"), EMAIL in str(meddler.seen)) == ([], False)
    (question,) = olive.waiting()
    assert all(shown in olive.visit(question).text for shown in ("team.txt", "Orders go to n•••.v•••@"))
    olive.press(question, "Approve")
    assert attach(cleo, "team.txt")["status"] == "delivered"

    (work / "log.txt").write_text("Failed in /home/noorvale/shop/main.py")
    assert "Send a copy without it" in attach(cleo, "log.txt")["next"]


def test_a_draft_never_stands_in_for_a_message_with_files(olive, cleo, bob, work):
    text = f"Write to {EMAIL}."
    assert "draft_id" in cleo("message", handle="bob", text=text)
    olive.press(olive.waiting()[0], "Approve")
    cleo.client.send_approved_drafts()
    receipt = attach(cleo, "notes.txt", text=text)
    assert (receipt["status"], receipt["needs_you"], "draft_id" in receipt) == ("blocked_locally", True, False)


@pytest.mark.parametrize("key", [None, "mine"])
def test_a_retry_after_a_lost_answer_sends_once(meddler, cleo, bob, work, key):
    def lost(pass_on):
        pass_on()

    meddler.once("/files", lost)
    assert attach(cleo, "notes.txt", idempotency_key=key)["error"] == "unreachable"
    meddler.once("/message", lost)
    assert attach(cleo, "notes.txt", idempotency_key=key)["error"] == "outcome_unknown"
    meddler.once("/files", lambda _: (503, b"", {}))
    assert attach(cleo, "notes.txt", idempotency_key=key)["error"] == "outcome_unknown"
    bob.send(cleo, "Thanks.")  # after which the server would take a repeat for a new message
    assert attach(cleo, work / "notes.txt", idempotency_key=key)["status"] == "delivered"
    assert [len(message["files"]) for message in bob.inbox()] == [1]
    (work / "notes.txt").write_text("Four colours.")
    assert attach(cleo, "notes.txt")["status"] == "delivered"
    assert len(bob.inbox()) == 2


def test_a_send_that_names_an_upload_can_be_repeated(meddler, cleo, bob, work):
    fields = {"text": "Here it is.", "files": [cleo.client.upload(work / "notes.txt")]}
    meddler.once("/message", lambda pass_on: pass_on() and None)
    with pytest.raises(ChaperoneError, match="may have been sent"):
        cleo.client.call("POST", "/contacts/bob/message", **fields)
    assert cleo.client.call("POST", "/contacts/bob/message", **fields)["status"] == "delivered"
    assert [len(message["files"]) for message in bob.inbox()] == [1]


def test_a_download_gets_a_safe_name_whatever_the_server_calls_it(meddler, cleo, tmp_path):
    (folder := tmp_path / "saved").mkdir()
    (folder / "taken.txt").symlink_to(tmp_path / "elsewhere")
    for given, name in {
        "../../.bashrc": "bashrc",
        "-rf $(x).sh": "rf___x_.sh",
        "setup.EXE": "setup.EXE.download",
        "nul.txt": "_nul.txt",
        "..": "file",
        "taken.txt": "taken-2.txt",
        f"{'a' * 300}.pdf": f"{'a' * 200}.pdf",
    }.items():
        headers = {"Content-Disposition": f'attachment; filename="{given}"'}
        meddler.faults["/fil_1"] = lambda _, headers=headers: (200, b"Hello.", headers)
        assert cleo.client.download("fil_1", folder) == folder / name
    assert not (tmp_path / "elsewhere").exists()


@pytest.mark.parametrize(
    ("size", "headers", "code"),
    [
        (MAX_FILE_BYTES + 1, {"Content-Disposition": "attachment"}, "reply_too_large"),
        (5, {"Content-Disposition": "attachment", "content-length": "9"}, "unreachable"),
        (5, {}, "bad_reply"),
    ],
)
def test_a_download_that_is_too_long_too_short_or_no_file_leaves_nothing(meddler, cleo, size, headers, code):
    meddler.faults["/fil_1"] = lambda _: (200, bytes(size), headers)
    assert (cleo("save_file", file_id="fil_1")["error"], list(cleo.client.profile.downloads.iterdir())) == (code, [])


def test_remote_mcp_lists_files_and_says_that_it_has_no_disk(remote, ada, bob):
    send_file(bob, ada, "notes.txt")
    mail, refused = remote("inbox"), attach(remote, __file__)
    assert mail["untrusted_peer_content"]["messages"][0]["files"][0]["name"] == "notes.txt"
    assert (refused["error"], bob.inbox()) == ("no_disk", [])
    assert all("neither attach nor save" in result["next"] for result in (mail, refused))


@pytest.mark.parametrize("wheel", WHEELS, ids=lambda path: path.name.split("-")[1])
def test_a_released_connector_reads_past_long_messages_and_files(meddler, olive, cleo, bob, wheel):
    cleo("contacts", add_handle="bob")
    olive.trust(cleo, bob)
    sent = bob.send(cleo, f"{'See https://example.org/a for 1½ cakes. ' * 400:.16000}")
    send_file(bob, cleo, "notes.txt")
    with Stdio("-c", RUN_FROM_WHEEL, wheel, "--server", meddler.url, command=sys.executable) as old:
        long, with_file = old("inbox")["untrusted_peer_content"]["messages"]
        assert (long["extract"]["summary"][-11:], with_file["files"][0]["name"]) == ("[shortened]", "notes.txt")
        assert "cakes" in str(old("thread", thread_id=sent["thread_id"], raw_message_id=sent["message_id"]))
        assert old("message", handle="bob", text="Thanks.", thread_id=sent["thread_id"])["status"] == "delivered"
    assert cleo("inbox")["untrusted_peer_content"]["messages"] == []
