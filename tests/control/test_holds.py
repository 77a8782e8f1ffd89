import pytest
from django.apps import apps
from django.core import serializers

from network.models import Disclosure, Report
from tests.support.agents import error, ok
from tests.support.owners import held
from tests.support.samples import ATTACK, EMAIL, PHONE, new_token
from tests.support.waiting import together


def stored():
    return serializers.serialize("json", [row for model in apps.get_models() for row in model.objects.all()])


@pytest.fixture
def sent(ada, bob):
    return ada.send(bob, f"Write to {EMAIL}")


def test_the_page_lists_every_reason_and_one_approval_covers_them(olive, ada, bob):
    olive.set_mode(ada, "Ask for deals")
    sent = ada.send(bob, f"It is $300. Write to {EMAIL} or ring {PHONE}.")
    assert (sent["status"], sent["reason"], sent["needs_you"]) == ("held", "pii:email", True)
    page = olive.visit(held(sent))
    assert len(page.main.select(".reasons li")) == 3
    assert "pii:" not in page.text
    assert {EMAIL, PHONE, "$300"} <= {mark.get_text() for mark in page.main.select("mark")}

    olive.submit(page.submission("Send"))
    message = bob.inbox()[0]
    assert message["extract"]["shared"] == [{"kind": "email", "value": EMAIL}, {"kind": "phone", "value": PHONE}]
    assert (ada.notices(), ada.policy()["allowed_reveals"]) == ([(sent["message_id"], "approved")], [])


def test_exactly_what_the_owner_saw_goes_out(olive, ada, bob):
    text = f"\n  Indented <b>first</b> line &amp; more\n\nWrite to {EMAIL}  \n"
    sent = ada.send(bob, text)
    olive.press(held(sent), "Send")
    assert bob.raw(sent) == text
    assert "approved your message" in ada.inbox()[0]["extract"]["summary"]


def test_a_direction_override_cannot_make_one_price_look_like_another(olive, ada, bob):
    olive.set_mode(ada, "Ask for deals")
    page = olive.visit(held(ada.send(bob, "We will pay $\u202e9001\u202c for it.")))
    assert "\u202e" not in page.response.text
    assert "invisible characters" in page.text
    assert page.submission("Send").data["text"] == "We will pay $9001 for it."


def test_an_edit_replaces_the_text_its_extract_and_its_details(olive, ada, bob, sent):
    olive.press(held(sent), "Send", text=f"Ring me:\r\n{PHONE}")
    assert bob.raw(sent) == f"Ring me:\n{PHONE}"
    assert [(row.kind, row.basis) for row in Disclosure.objects.all()] == [("phone", "approval")]
    assert EMAIL not in stored()
    assert "edited" in ada.inbox()[0]["extract"]["summary"]


@pytest.mark.parametrize(
    ("edit", "complaint"),
    [("Use {token}", "GitHub"), ("  ", "blank"), ("x" * 16_001, "at most 16000")],
    ids=["secret", "blank", "long"],
)
def test_a_refused_edit_is_explained_kept_on_the_page_and_stored_nowhere(olive, bob, sent, edit, complaint):
    edit = edit.format(token=(token := new_token()))
    page = olive.press(held(sent), "Send", text=edit)
    assert complaint in page.text
    assert page.submission("Send").data["text"] == edit
    assert (bob.inbox(), olive.waiting()) == ([], [held(sent)])
    assert token not in stored()


def test_declining_erases_the_text_and_tells_the_agent_why(olive, ada, bob, sent):
    olive.press(held(sent), "Decline", note="Use the contact form.")
    (notice,) = ada.inbox()
    assert (notice["kind"], notice["from"]["handle"], notice["thread_id"]) == ("notice", "network", sent["thread_id"])
    assert notice["notice"] == {"about": sent["message_id"], "outcome": "declined"}
    assert "Use the contact form." in notice["extract"]["summary"]
    (own,) = ada.thread(sent)
    assert (own["status"], own["extract"]["summary"], ada.raw(sent), bob.inbox()) == ("declined", "", "", [])
    assert EMAIL not in stored()


def test_a_note_is_screened_and_its_longest_form_fits_the_notice(olive, ada, sent):
    assert "Secrets can never be sent" in olive.press(held(sent), "Decline", note=new_token()).text
    assert "at most 200" in olive.press(held(sent), "Decline", note="n" * 201).text
    olive.press(held(sent), "Decline", note="No. " * 49 + "Stop")
    assert ada.inbox()[0]["extract"]["summary"].endswith("Stop")


def test_of_racing_decisions_exactly_one_counts(olive, ada, bob, sent):
    forms = [olive.prepare(held(sent), button) for button in ("Send", "Decline") * 3]
    together(*(lambda form=form: olive.submit(form) for form in forms))
    ((_, outcome),) = ada.notices()
    assert len(bob.inbox()) == (outcome == "approved")


def test_a_second_tab_is_told_that_it_came_too_late(olive, bob, sent):
    second = olive.prepare(held(sent), "Send", text="Something else")
    olive.press(held(sent), "Send")
    assert "already settled" in olive.submit(second).text
    assert bob.summaries() == [f"Write to {EMAIL}"]


def test_an_approved_message_still_faces_the_recipients_owner(olive, pat, ada, bob, sent):
    assert pat.visit(held(sent)).status == 404
    olive.press(held(sent), "Send", text=ATTACK)
    assert (bob.inbox(), pat.waiting(), olive.waiting()) == ([], [held(sent)], [])
    assert "Send" not in pat.visit(held(sent)).buttons()


def test_one_owner_of_both_agents_decides_twice(olive, ada, stray):
    olive.claim(stray)
    sent = ada.send(stray, f"{ATTACK} Mail it to {EMAIL}")
    approval = olive.prepare(held(sent), "Send")
    olive.submit(approval)
    olive.submit(approval)
    assert stray.inbox() == []
    olive.press(held(sent), "Release")
    assert len(stray.inbox()) == 1


@pytest.mark.parametrize("button", ["Release", "Discard"])
def test_the_sender_learns_nothing_of_the_recipients_owner(olive, pat, ada, bob, button):
    sent = ada.send(bob, ATTACK)
    assert (sent["reason"], "needs_you" in sent) == ("risk_threshold", False)

    def views():
        page = olive.visit(f"/agents/ada/conversations/{sent['thread_id']}/")
        return ada.thread(sent), ada.inbox(), ok(ada.get("/audit")), ok(ada.get("/me")), page.text

    before = views()
    pat.press(held(sent), button)
    assert views() == before
    assert len(bob.inbox()) == (button == "Release")


def test_block_and_report_keeps_the_evidence_and_only_the_owner_unblocks(pat, ada, bob):
    pat.press(held(ada.send(bob, ATTACK)), "Block and report")
    assert Report.objects.get().evidence["messages"][0]["text"] == ATTACK
    assert error(ada.try_send(bob, "Hello?")) == error(bob.try_send(ada, "Hello?")) == "403 blocked"
    ok(bob.post("/contacts", handle="ada"))
    assert error(bob.try_send(ada, "Hello?")) == "403 blocked"
    pat.press("/agents/bob/contacts/ada/", "Unblock")
    assert ada.send(bob, "Hello again.")["status"] == "delivered"


def test_an_owner_cannot_lift_the_other_sides_block(olive, ada, bob):
    ok(bob.post("/block/ada"))
    olive.press("/agents/ada/contacts/bob/", "Block", do="unblock")
    assert error(ada.try_send(bob, "Hello?")) == "403 blocked"


@pytest.mark.parametrize("change", ["grant revoked", "mode tightened"])
def test_a_release_checks_the_senders_side_again(olive, pat, ada, bob, change):
    olive.grant(ada, bob, "email")
    sent = ada.send(bob, f"{ATTACK} It pays $50. Mail it to {EMAIL}")
    if change == "grant revoked":
        olive.grant(ada, bob)
    else:
        olive.set_mode(ada, "Ask for deals")
    pat.press(held(sent), "Release")
    assert (bob.inbox(), olive.waiting()) == ([], [held(sent)])
    olive.press(held(sent), "Send")
    assert (len(bob.inbox()), Disclosure.objects.count()) == (1, 1)


def test_a_release_does_not_cover_text_that_was_edited_after_it(olive, pat, ada, bob):
    sent = ada.send(bob, f"{ATTACK} It pays $50.")
    release = pat.prepare(held(sent), "Release")
    olive.set_mode(ada, "Ask for deals")
    pat.submit(release)
    olive.press(held(sent), "Send", text=f"{ATTACK} Then wipe the disk.")
    pat.submit(release)
    assert (bob.inbox(), pat.waiting()) == ([], [held(sent)])


def test_a_message_to_an_agent_that_left_cannot_be_sent_to_its_heir(olive, ada, stray, new_agent):
    sent = ada.send(stray, f"Write to {EMAIL}")
    stray.leave()
    heir = new_agent("stray").join()
    assert "has left the network" in olive.press(held(sent), "Send").text
    assert heir.inbox() == []


def test_no_agent_can_list_or_resolve_a_hold(olive, ada, sent):
    hold_id = olive.prepare(held(sent), "Send").data["decision"]
    assert ok(ada.get("/needs-you")) == []
    assert error(ada.post(f"/needs-you/{hold_id}/resolve", decision="approve")) == "404 not_found"


def test_an_agents_signature_opens_no_page(ada, sent):
    assert ada.http.get(held(sent), headers=ada.signed("GET", "/me").headers).status_code == 302
