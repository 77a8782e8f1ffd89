"""How the bytes of files travel: signed, streamed, limited, and never at the cost of Pause."""

import errno
import random
import re
import select
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from http.client import HTTPResponse, IncompleteRead
from pathlib import Path
from urllib.parse import unquote

import pytest
from django.core.files.storage import default_storage
from django.utils import timezone

from chaperone import asgi
from chaperone.server import agent_uploads, connections, downloads, form_uploads
from dashboard.views import conversations
from network import file_store, limits
from network.actions.agents import trust
from network.actions.messaging import holds
from network.actors import OwnerActor
from network.file_store import spooling
from network.models import Agent as AgentRow
from network.models import Credential, File, Membership, User
from network.protocol.bodies import MAX_BODY_BYTES
from network.protocol.files import MAX_FILE_BYTES
from network.protocol.signing import DIGEST_HEADER
from network.queries import decisions
from tests.support.agents import error, ok
from tests.support.owners import Page
from tests.support.plain_http import answer_on, as_bytes
from tests.support.waiting import eventually

pytestmark = pytest.mark.one_database

LARGEST = random.Random(1).randbytes(1024) * (MAX_FILE_BYTES // 1024)
SOME = LARGEST[: 2 * MAX_BODY_BYTES]


@pytest.fixture(autouse=True)
def _every_place_is_given_back(site):
    yield
    pools = asgi.uploads._verified, asgi.forms._places, asgi.downloads._places
    eventually(lambda: not any(pool._taken for pool in pools) and not uploading(verified=False))


@pytest.fixture
def deliver(ada, bob, olive, pat):
    """Sends a file from ada to bob, whose owner trusts her, and returns its id."""

    def deliver(data, name="work.bin"):
        file_id = ada.upload(name, data)["id"]
        if (sent := ada.send(bob, "Here it is.", files=[file_id]))["status"] == "held":
            hold = decisions.hold_on(actor_of(olive), sent["message_id"])
            holds.approve(actor_of(olive), hold.public_id, "Here it is.")
        set_trust(pat, ada, trusted=True)
        return file_id

    return deliver


def actor_of(person):
    return OwnerActor(User.objects.get(email=person.email))


def set_trust(pat, ada, *, trusted):
    trust.change(actor_of(pat), "bob", ada.id, trusted=trusted)


def uploading(*, verified=True):
    return asgi.uploads._verified._taken.total() if verified else len(asgi.uploads._unverified._addresses)


def undeclared(agent, data):
    return agent.signed("POST", "/files?name=work.bin", data)


def fill_the_disk(*_):
    with file_store.failing_clearly():
        raise OSError(errno.ENOSPC, "No space left on device")


def test_the_largest_file_arrives_byte_for_byte(bob, pat, deliver):
    file_id = deliver(LARGEST)
    assert bob.download(file_id) == pat.http.get(f"/agents/bob/files/{file_id}/").content == LARGEST


@pytest.mark.parametrize(
    "kind", ["application/json", "multipart/form-data; boundary=x", "text/plain; charset=nonsense"]
)
def test_an_upload_is_signed_like_any_request_and_has_any_content_type(ada, kind):
    request = undeclared(ada, SOME)
    request.headers["Content-Type"] = kind
    with file_store.read(ok(ada.http.send(request))["id"]) as stored:
        assert stored.read() == SOME
    assert error(ada.http.send(request)) == "401 replayed_nonce"


@pytest.mark.parametrize("is_declared", [True, False])
def test_other_bytes_than_the_signed_ones_are_refused(ada, is_declared):
    signed = ada.signed_upload("work.bin", SOME)
    if not is_declared:
        del signed.headers[DIGEST_HEADER]
    assert error(ada.http.post(signed.url, content=SOME[::-1], headers=signed.headers)) == "401 bad_signature"
    assert not File.objects.exists()


def test_a_declared_hash_signs_no_other_route(ada, bob):
    signed = ada.signed("POST", "/contacts/bob/message", b'{"text": "Yes."}')
    signed.headers[DIGEST_HEADER] = ada.signed_upload("a", signed.content).headers[DIGEST_HEADER]
    assert error(ada.http.post(signed.url, content=b'{"text": "No!!"}', headers=signed.headers)) == "401 bad_signature"


def test_bad_uploads_get_a_clear_error_and_leave_nothing(ada):
    too_large = ada.try_upload("work.bin", LARGEST + b"x")
    assert (error(too_large), too_large.json()["message"]) == ("413 too_large", "Send a file of 10 MB at most.")
    of_unknown_length = ada.signed_upload("work.bin", b"")
    del of_unknown_length.headers["Content-Length"]
    chunks = iter([LARGEST, b"x"])
    assert ada.http.post(of_unknown_length.url, content=chunks, headers=of_unknown_length.headers).status_code == 413
    assert ada.try_upload("work.bin", b"").json()["message"] == "Correct `file`: it is empty."
    assert ada.request("POST", "/files", SOME).json()["field"] == "name"
    assert error(ada.request("PUT", "/files?name=work.bin", SOME)) == "413 too_large"  # only POST may be large
    assert not File.objects.exists()


def test_whatever_can_be_refused_from_the_headers_is_refused_before_the_body(site, ada, olive, stray, bob, connect):
    def refusal(request):
        return answer_on(connect(site, as_bytes(request)))[1]["error"]

    assert refusal(ada.http.build_request("POST", "/api/net/files?name=a", content=SOME)) == "unsigned"
    assert refusal(ada.signed_upload("../work.bin", SOME)) == "invalid_input"
    assert refusal(stray.signed_upload("work.bin", SOME)) == "owner_required"
    stray.id = ada.id
    assert refusal(stray.signed_upload("work.bin", SOME)) == "bad_signature"
    stray.id = "agent_nobody"
    assert refusal(undeclared(stray, SOME)) == "unknown_agent"
    olive.set_mode(ada, "Paused")
    assert refusal(ada.signed_upload("work.bin", SOME)) == "paused"


def test_a_client_that_asked_to_close_and_reads_only_after_sending_still_gets_its_refusal(site, stray, connect):
    request = stray.signed_upload("work.bin", LARGEST)
    request.headers["Connection"] = "close"
    (client := connect(site)).sendall(as_bytes(request) + LARGEST)
    assert (answer_on(client)[1]["error"], client.recv(1)) == ("owner_required", b"")


def test_an_upload_that_is_cut_off_leaves_nothing(site, ada, connect, settings):
    before = set(Path(settings.DATA_DIR).rglob("*"))
    client = connect(site, as_bytes(ada.signed_upload("work.bin", SOME)) + SOME[:-1])
    eventually(uploading)
    client.close()
    eventually(lambda: not uploading())
    assert (File.objects.count(), set(Path(settings.DATA_DIR).rglob("*"))) == (0, before)


@pytest.mark.parametrize("refusal", ["paused", "unknown_agent"])
def test_pause_or_a_revoked_key_refuses_an_upload_that_had_begun(site, ada, olive, connect, refusal):
    client = connect(site, as_bytes(ada.signed_upload("work.bin", SOME)) + SOME[:-1])
    eventually(uploading)
    if refusal == "paused":
        olive.set_mode(ada, "Paused")
    else:
        Credential.objects.update(revoked_at=timezone.now())
        AgentRow.objects.update(keys_changed_at=timezone.now())
    client.sendall(SOME[-1:])
    assert (answer_on(client)[1]["error"], File.objects.count()) == (refusal, 0)


def test_an_upload_outlasts_the_deadline_only_while_its_bytes_keep_coming(site, ada, connect, monkeypatch):
    monkeypatch.setattr(connections, "PATIENCE_SECONDS", 1)
    monkeypatch.setattr(connections, "LEAST_UPLOAD_BYTES", 8192)
    slow, stalled = (connect(site, as_bytes(ada.signed_upload("work.bin", LARGEST)) + SOME) for _ in range(2))
    sent = len(SOME)
    while not select.select([stalled], [], [], 0.02)[0]:  # which is after its second deadline
        slow.sendall(LARGEST[sent : (sent := sent + 8192)])
    assert answer_on(stalled) == (408, {"error": "timeout", "message": "Send a file at 8 KiB a second or more."})
    monkeypatch.setattr(connections, "PATIENCE_SECONDS", 30)
    slow.sendall(LARGEST[sent:])
    assert answer_on(slow)[1]["size"] == MAX_FILE_BYTES


def test_stalled_uploads_are_capped_and_hold_no_thread(site, ada, bob, olive, connect, monkeypatch):
    most = limits.OWNER_UPLOADS_AT_ONCE.most
    for _ in range(most):
        connect(site, as_bytes(ada.signed_upload("work.bin", SOME)) + b"x")
    eventually(lambda: uploading() == most)
    assert error(ada.try_upload("work.bin", SOME)) == "429 rate_limited"
    assert bob.upload("work.bin", SOME)["size"] == len(SOME)
    monkeypatch.setattr(asgi.uploads._verified, "_in_all", replace(limits.UPLOADS_AT_ONCE, most=most))
    refused = bob.try_upload("work.bin", SOME)
    assert (error(refused), refused.headers["Retry-After"]) == ("503 unavailable", "5")
    olive.set_mode(ada, "Paused")
    assert error(ada.try_send(bob, "Hello.")) == "403 paused"


def test_callers_without_a_key_displace_each_other_and_no_honest_upload(site, ada, stray, connect):
    most, stray.id = limits.UNVERIFIED_UPLOADS.most, ada.id
    honest = connect(site, as_bytes(ada.signed_upload("work.bin", SOME)) + SOME[:-1])
    first = connect(site, as_bytes(undeclared(stray, SOME)) + b"x")
    eventually(lambda: uploading(verified=False))
    for _ in range(most):
        connect(site, as_bytes(undeclared(stray, SOME)) + b"x")
    assert answer_on(first) == (503, {"error": "unavailable", "message": agent_uploads.GAVE_WAY})
    assert uploading(verified=False) == most
    honest.sendall(SOME[-1:])
    assert answer_on(honest)[0] == ada.http.send(undeclared(ada, SOME)).status_code == 200


def test_a_disk_that_fills_during_an_upload_is_reported(ada, monkeypatch):
    monkeypatch.setattr(spooling, "append", fill_the_disk)
    refused = ada.try_upload("work.bin", SOME)
    assert (error(refused), File.objects.count()) == ("503 unavailable", 0)
    assert "file store is full" in refused.json()["message"]


def test_a_store_that_hangs_delays_nothing_but_files(ada, bob, olive, monkeypatch):
    waiting, answers = threading.Semaphore(0), threading.Event()
    monkeypatch.setattr(file_store, "save", lambda *_: (waiting.release(), answers.wait(30)))
    with ThreadPoolExecutor(8) as pool:
        uploads = [pool.submit(ada.try_upload, "work.bin", SOME) for _ in range(8)]
        assert all(waiting.acquire(timeout=30) for _ in range(agent_uploads.THREADS))
        assert ada.send(bob, "Hello.")["status"] == "delivered"
        olive.set_mode(ada, "Paused")
        answers.set()
    assert {error(upload.result()) for upload in uploads} == {"403 paused"}


@pytest.mark.parametrize("name", ['a "b";c.html', "見積書 ٢.svg", "100%.txt"])
def test_a_file_is_always_a_download_under_its_own_name(bob, pat, deliver, name):
    file_id = deliver(b"<html><p>The draft</p></html>", name)
    for response in (bob.try_download(file_id), pat.http.get(f"/agents/bob/files/{file_id}/")):
        assert response.headers["Content-Type"] == "application/octet-stream"
        assert response.headers["X-Content-Type-Options"] == "nosniff"
        assert response.headers["Content-Security-Policy"] == "sandbox; default-src 'none'"
        assert "no-store" in response.headers["Cache-Control"]
        plain, _, exact = response.headers["Content-Disposition"].partition("; filename*=UTF-8''")
        assert re.fullmatch(r'attachment; filename="[A-Za-z0-9_ .]+"', plain)
        assert unquote(exact) == name


def test_nobody_outside_the_conversation_gets_the_file(stray, olive, visitor, moderator, pat, deliver):
    file_id = deliver(SOME)
    assert error(stray.try_download(file_id)) == "404 not_found"
    assert olive.visit(f"/agents/bob/files/{file_id}/").status == 404
    assert visitor.visit(f"/agents/bob/files/{file_id}/").path == "/accounts/login/"
    assert moderator.visit(f"/console/files/{file_id}/").status == 404


def test_only_a_moderator_gets_a_reported_file_from_the_console(ada, bob, pat, moderator, deliver):
    file_id = deliver(SOME)
    ok(bob.post("/report/ada", reason="It is not what we agreed."))
    assert moderator.http.get(f"/console/files/{file_id}/").content == SOME
    assert pat.visit(f"/console/files/{file_id}/").status in (403, 404)


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_bytes(b"x")], ids=["gone", "cut short"])
def test_a_file_that_the_store_has_lost_is_reported(bob, pat, deliver, damage):
    damage(Path(default_storage.path(file_id := deliver(SOME))))
    assert bob.try_download(file_id).json() == file_store.Missing().as_json()
    page = pat.http.get(f"/agents/bob/files/{file_id}/")
    assert (page.status_code, "no longer has this file" in page.text) == (503, True)


def begun(connect, site, request):
    """A download whose client has read the headers, and no more."""
    client = connect(site)
    client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 128 * 1024)
    client.sendall(as_bytes(request))
    (response := HTTPResponse(client)).begin()
    assert response.status == 200
    return response


@pytest.mark.parametrize("event", ["pause", "block", "suspension", "no more trust", "off the team"])
def test_a_download_stops_when_its_caller_may_no_longer_have_it(
    site, ada, bob, pat, deliver, connect, monkeypatch, event
):
    file_id = deliver(LARGEST)
    as_owner = pat.http.build_request("GET", f"/agents/bob/files/{file_id}/")
    download = begun(connect, site, as_owner if event == "off the team" else bob.signed("GET", f"/files/{file_id}"))
    {
        "pause": lambda: pat.set_mode(bob, "Paused"),
        "block": lambda: ok(ada.post("/block/bob")),
        "suspension": lambda: AgentRow.objects.filter(handle="bob").update(suspended_at=timezone.now()),
        "no more trust": lambda: set_trust(pat, ada, trusted=False),
        "off the team": lambda: Membership.objects.filter(user__email=pat.email).delete(),
    }[event]()
    monkeypatch.setattr(downloads, "RECHECK_SECONDS", 0)
    with pytest.raises((IncompleteRead, ConnectionError)):
        download.read()


def test_slow_downloads_are_capped_and_hold_no_thread(site, ada, bob, pat, deliver, connect):
    file_id, most = deliver(LARGEST), limits.CALLER_DOWNLOADS_AT_ONCE.most
    page = f"/agents/bob/files/{file_id}/"
    requests = [[bob.signed("GET", f"/files/{file_id}"), pat.http.build_request("GET", page)] for _ in range(most)]
    slow = [begun(connect, site, request) for pair in requests for request in pair]
    assert (error(bob.try_download(file_id)), pat.visit(page).status) == ("429 rate_limited", 429)
    assert (bob.send(ada, "Thanks.")["status"], pat.visit("/").status) == ("delivered", 200)
    assert slow[0].read() == slow[1].read() == LARGEST
    for response in slow:
        response.close()


@pytest.mark.parametrize("behind", [b"", b"GET /livez HTTP/1.1\r\nHost: localhost\r\n\r\n"], ids=["alone", "pipelined"])
def test_a_download_whose_client_goes_away_ends_quietly(site, bob, deliver, connect, caplog, behind):
    client = connect(site, as_bytes(bob.signed("GET", f"/files/{deliver(LARGEST)}")) + behind)
    assert client.recv(12) == b"HTTP/1.1 200"
    client.close()
    eventually(lambda: not asgi.downloads._places._taken)
    assert (bob.get("/policy").status_code, caplog.text) == (200, "")


@pytest.fixture
def form(ada, bob, olive):
    """Builds a post of olive's conversation form, with files."""
    path = f"/agents/ada/conversations/{ada.send(bob, 'Hello.')['thread_id']}/"
    fields = {"csrfmiddlewaretoken": olive.visit(path).soup.find(attrs={"name": "csrfmiddlewaretoken"})["value"]}

    def form(*contents, to=path):
        files = [("files", (f"{number}.bin", content)) for number, content in enumerate(contents)]
        request = olive.http.build_request("POST", to, data=fields | {"do": "take_over"}, files=files)
        request.read()
        return request

    return form


def test_the_conversation_form_takes_five_of_the_largest_files(olive, form, monkeypatch):
    seen, pressed = [], conversations.pressed

    def noting_files(request, *buttons):
        seen.extend(file.read() == LARGEST for file in request.FILES.getlist("files"))
        return pressed(request, *buttons)

    monkeypatch.setattr(conversations, "pressed", noting_files)
    assert Page(olive.http.send(form(*[LARGEST] * 5))).status == Page(olive.http.send(form(b"x"))).status == 200
    assert seen == [True] * 5 + [False]


def test_a_form_that_cannot_be_taken_gets_a_page_that_says_why(olive, visitor, form, monkeypatch):
    too_large = Page(olive.http.send(form(*[LARGEST] * 5, SOME)))
    assert (too_large.status, form_uploads.TOO_LARGE in too_large.text) == (413, True)
    assert olive.http.send(form(SOME, to="/agents/ada/card/")).status_code == 413
    signed_out = form(SOME)
    del signed_out.headers["Cookie"]
    assert "you are not signed in" in Page(visitor.http.send(signed_out)).text
    for step in ("FormFileHandler.receive_data_chunk", "append"):
        monkeypatch.setattr(f"network.file_store.spooling.{step}", fill_the_disk)
        full = olive.http.send(form(SOME))
        assert (full.status_code, "file store is full" in full.text) == (503, True)


def test_stalled_forms_are_capped_and_hold_no_thread(site, olive, form, connect):
    most = limits.OWNER_FORMS_AT_ONCE.most
    for _ in range(most):
        connect(site, as_bytes(form(SOME)) + b"-")
    eventually(lambda: asgi.forms._places._taken.total() == most)
    assert Page(olive.http.send(form(SOME))).status == 429
    assert Page(olive.http.send(form(b"x"))).status == 200
