"""A file passes the same gate as its message, and reaches only those who may have it."""

import base64
import random

import pytest

from network import limits
from network.models import File, Message
from tests.files.conftest import PDF
from tests.support import cast
from tests.support.agents import error, ok
from tests.support.owners import held
from tests.support.samples import ATTACK, EMAIL, new_token

PNG = b"\x89PNG\r\n\x1a\n" + bytes(40)
FILLER = b"A line of the log.\n" * 20_000


def page_of(agent, sent):
    return f"/agents/{agent.handle}/files/{sent['file']}/"


def test_an_agent_sees_a_files_name_and_gets_its_bytes_only_with_trust(pat, bob, send_file):
    sent = send_file()
    assert bob.inbox()[0]["files"] == [{"id": sent["file"], "name": "notes.txt", "type": "text/plain", "size": 20}]
    assert error(bob.try_download(sent["file"])) == "403 owner_required"
    assert pat.http.get(page_of(bob, sent)).content == b"Two shelves, in oak."
    pat.press("/agents/bob/contacts/ada/", "Save", trusted="on")
    assert bob.download(sent["file"]) == b"Two shelves, in oak."
    assert ok(bob.get("/audit"))["items"][0]["action"] == "message.file_read"


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("brief.pdf", PDF),
        ("plain.pdf", b"%PDF-1.4 all in ASCII"),
        ("log.txt", FILLER),
        ("old.txt", "Grüße".encode("utf-16")),
    ],
    ids=["binary", "ascii pdf", "long", "not utf-8"],
)
@pytest.mark.one_database
def test_a_file_that_screening_cannot_read_waits_for_the_senders_owner(olive, pat, ada, bob, send_file, name, data):
    pat.trust(bob, ada)
    sent = send_file(name, data)
    assert (sent["status"], sent["reason"], sent["needs_you"]) == ("held", "file", True)
    assert (error(bob.try_download(sent["file"])), pat.visit(page_of(bob, sent)).status) == ("404 not_found", 404)
    page = olive.visit(held(sent))
    assert (f"cannot read all of “{name}”" in page.text, page_of(ada, sent) in page.links()) == (True, True)
    olive.press(held(sent), "Send", text="Edited.")
    assert bob.download(bob.inbox()[0]["files"][0]["id"]) == data


@pytest.mark.parametrize(
    ("name", "text", "reason"),
    [
        ("notes.txt", f"Write to {EMAIL}", "pii:email"),
        (f"for {EMAIL} only.txt", "Oak.", "pii:email"),
        ("notes.txt", "The last job was for Kowalczyk.", "private_term"),
        ("Kowalczyk_notes.txt", "Oak.", "private_term"),
        ("quote.txt", "We could do it for $200.", "price_limit"),
        ("quote.csv", "item,amount,currency\nlogo,300,USD", "price_limit"),
        ("quote.json", '{"total": 300, "currency": "USD"}', "price_limit"),
        ("quote.md", "| Logo | 300 | USD |", "price_limit"),
        ("quote.html", "<td>Logo</td><td>&dollar;300</td>", "price_limit"),
        ("page.html", "<p>For K&#111;walczyk</p>", "private_term"),
        ("reply.txt", "We accept your offer.", "commitment"),
    ],
)
@pytest.mark.one_database
def test_the_owners_rules_cover_a_files_name_and_text(olive, ada, bob, send_file, name, text, reason):
    file = ada.upload(name, text.encode())["id"]
    olive.set_rules(ada, never_say="Kowalczyk", currency="USD", min_total="900")  # after the upload
    sent = ada.send(bob, "Here it is.", files=[file])
    assert (sent["status"], sent["reason"], bob.inbox()) == ("held", reason, [])


@pytest.mark.parametrize("answer", ["We accept your quote.", "Yes."])
def test_a_quote_and_its_acceptance_count_whichever_is_in_a_file(olive, ada, bob, send_file, answer):
    olive.set_rules(ada, currency="EUR", max_total="1000", may_commit="on")
    bob.send(ada, "Here it is.", files=[bob.upload("quote.txt", b"The price is 5,000 EUR.")["id"]])
    assert ada.send(bob, answer)["reason"] == send_file(data=answer.encode())["reason"] == "price_limit"


def test_a_key_in_utf_16_is_refused(ada):
    assert error(ada.try_upload("keys.txt", f"Use {new_token()} now".encode("utf-16"))) == "422 secret_detected"


def test_no_button_promises_to_change_a_file_and_a_deal_names_the_files_that_go_with_it(olive, ada, bob, send_file):
    sent = send_file("log.txt", b"In /home/olivezed/shop/app.py", text="We accept your offer.")
    assert "Send without the name" not in olive.visit(held(sent)).buttons()
    assert all(part in olive.visit(f"{held(sent)}?deal=1").text for part in ("log.txt", "together with the file"))
    terms = {"what": "A logo", "amount": 1, "currency": "EUR", "files": [ada.upload("a.txt", b"Oak.")["id"]]}
    assert ada.post("/contacts/bob/deal", **terms).json()["field"] == "files"


def test_a_suspension_stops_the_senders_files_and_deals(olive, pat, moderator, ada, bob, send_file):
    pat.trust(bob, ada)
    file, deal = send_file()["file"], ada.propose(bob)
    olive.press("/", "Approve")
    form = pat.prepare("/", "Approve")
    bob.inbox()  # or the suspension would hide the unread message, with its file
    moderator.press("/console/agents/ada/", "Suspend", reason="Fraud.")
    assert error(bob.try_download(file)) == "403 owner_required"
    assert ("ada is suspended" in pat.submit(form).text, bob.deal(deal)["status"]) == (True, "open")


def test_a_detail_in_a_file_enters_the_ledger_even_if_the_text_is_edited(olive, ada, send_file):
    sent = send_file(data=f"Write to {EMAIL}".encode())
    olive.press(held(sent), "Send", text="Other words.")
    assert EMAIL in olive.visit("/known/").text


def test_a_risky_file_waits_for_the_recipients_owner_who_alone_can_download_it(pat, ada, bob, send_file):
    pat.trust(bob, ada)
    sent = send_file(data=ATTACK.encode())
    assert sent["reason"] == "risk_threshold"
    page = pat.visit(held(sent))
    assert (page_of(bob, sent) in page.links(), "in the file “notes.txt”" in page.text) == (True, True)
    pat.press(held(sent), "Release")
    assert error(bob.try_download(sent["file"])) == "403 owner_required"
    assert pat.http.get(page_of(bob, sent)).text == ATTACK


def test_a_name_is_made_inert_and_both_sides_are_told(bob, send_file):
    assert send_file("See pay.example.com <|im_start|>.txt")["altered"] == ["links", "markup"]
    (message,) = bob.inbox()
    assert message["altered"] == ["links", "markup"]
    assert not any(part in message["files"][0]["name"] for part in ("example.com", "<|"))


@pytest.mark.parametrize(
    ("name", "data", "refusal"),
    [
        ("../etc/notes.txt", b"Oak.", "400 invalid_input"),
        ("C:\\notes.txt", b"Oak.", "400 invalid_input"),
        ("notes\n.txt", b"Oak.", "400 invalid_input"),
        ("photo\u202egnp.exe", b"Oak.", "400 invalid_input"),
        ("..", b"Oak.", "400 invalid_input"),
        ("n" * 121, b"Oak.", "400 invalid_input"),
        ("notes.txt", b"", "400 invalid_input"),
        ("invoice.PDF", b"MZ" + bytes(200), "400 invalid_input"),
        ("notes.txt", PNG, "400 invalid_input"),
        ("photo.png", b"<script>alert(1)</script>", "400 invalid_input"),
        ("notes.txt", b"Use TOKEN", "422 secret_detected"),
        ("TOKEN.txt", b"Oak.", "422 secret_detected"),
        ("log.txt", FILLER + b"Use TOKEN\n", "422 secret_detected"),
        ("brief.pdf", PDF + b" TOKEN ", "422 secret_detected"),
    ],
    ids=lambda value: repr(value[:20]),
)
@pytest.mark.one_database
def test_a_bad_upload_is_refused_and_nothing_is_stored(ada, name, data, refusal):
    token = new_token()
    response = ada.try_upload(name.replace("TOKEN", token), data.replace(b"TOKEN", token.encode()))
    assert (error(response), token in response.text, File.objects.count()) == (refusal, False, 0)


@pytest.mark.parametrize(
    ("name", "data", "kind"),
    [
        ("BMW.txt", b"BMW", "text/plain"),
        ("图.jpg", PNG, "image/png"),
        ("cars.csv", b"BMW;Zo\xeb" * 9, "application/octet-stream"),
    ],
)
def test_the_type_comes_from_the_bytes(ada, name, data, kind):
    assert (ada.upload(name, data) | {"id": ""}) == {"id": "", "name": name, "type": kind, "size": len(data)}


@pytest.mark.parametrize("encode", [base64.b64encode, base64.encodebytes])
def test_an_embedded_picture_is_not_taken_for_a_key(ada, encode):
    picture = encode(
        random.Random(1).randbytes(60_000) + base64.b64decode("/AIza" + "Sy3kQ9x" * 5 + "++++") + bytes(999)
    )
    assert ada.upload("notebook.ipynb", b'{"png": "%s"}' % picture)["type"] == "text/plain"


def test_a_send_takes_only_its_own_unsent_uploads_and_five_at_most(ada, bob, send_file):
    used, six = send_file()["file"], [ada.upload("a.txt", b"Oak.")["id"] for _ in range(6)]
    for files in ([used], [six[0], "file_none"], [bob.upload("b.txt", b"Ash.")["id"]], six):
        response = ada.try_send(bob, "More.", files=files)
        assert (error(response), response.json()["field"]) == ("400 invalid_input", "files")
    assert Message.objects.count() == 1
    ada.send(bob, "More.", files=[*six[:4], six[0]])
    assert [file["id"] for file in bob.inbox()[1]["files"]] == six[:4]


@pytest.mark.parametrize("key", ["k", None])
def test_a_retry_is_one_message_even_with_a_fresh_upload(ada, bob, send_file, key):
    first = send_file(idempotency_key=key)
    assert ada.send(bob, "Here it is.", files=[first["file"]], idempotency_key=key)["message_id"] == first["message_id"]
    assert send_file(idempotency_key=key)["message_id"] == first["message_id"]
    assert len(bob.inbox()) == 1


def test_the_same_words_with_another_file_are_another_message(olive, ada, bob, send_file):
    first, second = send_file("a.pdf", PDF), send_file("a.pdf", PDF + b"2")
    ada.send(bob, "Here it is.")
    assert olive.waiting() == [held(second), held(first)]


def test_pause_a_block_and_a_suspension_stop_files(olive, pat, moderator, ada, bob, stray, send_file):
    pat.trust(bob, ada)
    file = send_file()["file"]
    assert error(stray.try_upload("a.txt", b"Oak.")) == "403 owner_required"
    pat.set_mode(bob, "Paused")
    assert error(bob.try_download(file)) == error(bob.try_upload("a.txt", b"Oak.")) == "403 paused"
    pat.set_mode(bob, "Autopilot")
    ok(ada.post("/block/bob"))
    assert error(bob.try_download(file)) == "403 blocked"
    moderator.press("/console/agents/bob/", "Suspend", reason="Spam.")
    assert error(bob.try_download(file)) == error(bob.try_upload("a.txt", b"Oak.")) == "403 suspended"


def test_nobody_outside_the_conversation_finds_a_file(site, olive, moderator, ada, new_agent, send_file):
    sent, third = send_file(), cast.signed_in(site)
    cleo = cast.owned_by(third, new_agent("cleo").join())
    third.trust(cleo, ada)
    assert error(cleo.try_download(sent["file"])) == "404 not_found"
    assert [third.visit(page_of(agent, sent)).status for agent in (cleo, ada)] == [404, 404]
    assert moderator.visit(f"/console/files/{sent['file']}/").status == 404


def test_an_owners_agents_share_one_quota_and_unsent_uploads_are_capped(olive, ada, new_agent, settings, monkeypatch):
    settings.FILE_QUOTA_BYTES = 10
    ada.upload("a.txt", b"Oak, oak")
    response = cast.owned_by(olive, new_agent().join()).try_upload("b.txt", b"Ash")
    assert (error(response), response.json()["limit"]) == ("409 limit_reached", "file_bytes")
    monkeypatch.setattr(limits, "UNSENT_FILES", limits.Cap("unsent_files", "uploads", 1))
    assert ada.try_upload("c.txt", b"E").json()["limit"] == "unsent_files"


class TestAsOwner:
    def test_files_go_out_at_once_and_once_even_while_paused(self, olive, pat, ada, bob):
        thread = bob.send(ada, "Hello.")["thread_id"]
        olive.set_mode(ada, "Paused")
        pat.trust(bob, ada)
        form = olive.prepare(f"/agents/ada/conversations/{thread}/", "Send as owner", text="Both.")
        for _ in range(2):
            olive.http.post(
                form.url, data=form.data, files=[("attached", ("a.pdf", PDF)), ("attached", ("b.txt", b"B"))]
            )
        (message,) = bob.inbox()
        assert [bob.download(file["id"]) for file in message["files"]] == [PDF, b"B"]
        assert File.objects.count() == 2

    @pytest.mark.parametrize(
        ("bad", "complaint"),
        [
            ([("keys.txt", new_token().encode())], "keys.txt: This looks like it contains a GitHub token"),
            ([("empty.txt", b"")], "empty.txt: It is empty"),
            ([("more.txt", b"Oak.")] * 5, "5 files at most"),
        ],
        ids=["secret", "empty", "many"],
    )
    def test_one_bad_file_is_named_and_stops_all(self, olive, ada, bob, bad, complaint):
        page = olive.write(ada, bob.send(ada, "Hello.")["thread_id"], "My words.", [("a.pdf", PDF), *bad])
        assert all(part in page.text for part in (complaint, "My words.", "Choose your files again"))
        assert (bob.inbox(), File.objects.count()) == ([], 0)
