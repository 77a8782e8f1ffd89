from datetime import timedelta

import pytest
from django.utils import timezone

from network.models import Disclosure, Grant
from tests.support.agents import error, ok
from tests.support.owners import held
from tests.support.samples import EMAIL, PHONE

DETAILS = {
    "email": EMAIL,
    "phone": PHONE,
    "address": "14 Alder Road, Leeds LS6 2QT",
    "bank_account": "GB33 BUKB 2020 1555 5555 55",
}


@pytest.mark.parametrize("kind", DETAILS)
def test_a_grant_opens_one_kind(olive, ada, bob, kind):
    olive.grant(ada, bob, kind)
    reasons = {name: ada.send(bob, f"Here you are: {value}").get("reason") for name, value in DETAILS.items()}
    assert reasons == {name: None if name == kind else f"pii:{name}" for name in DETAILS}


def test_a_grant_is_for_one_agent_one_contact_and_one_direction(olive, ada, bob, stray, new_agent):
    olive.grant(ada, bob, "email")
    sibling = olive.claim(new_agent().join())
    for sender, recipient in [(ada, stray), (bob, ada), (sibling, bob)]:
        assert sender.send(recipient, f"Write to {EMAIL}")["status"] == "held"


def test_the_ledger_says_what_went_to_whom_on_whose_decision(olive, ada, bob):
    olive.grant(ada, bob, "email")
    ada.send(bob, f"Write to {EMAIL}, yes, {EMAIL}")
    waiting = ada.send(bob, f"Ring {PHONE}")
    assert Disclosure.objects.count() == 1
    olive.press(held(waiting), "Send")
    ledger = [
        (row.value, row.contact.handle, row.basis, row.decided_by.email) for row in Disclosure.objects.order_by("pk")
    ]
    assert ledger == [(EMAIL, "bob", "grant", olive.email), (PHONE, "bob", "approval", olive.email)]
    assert EMAIL in olive.visit("/agents/ada/contacts/bob/").text


def test_the_list_of_contacts_shows_grants(olive, ada, bob):
    olive.grant(ada, bob, "phone", "email")
    assert "May be toldEmail address Phone number" in olive.visit("/agents/ada/contacts/").text
    assert ada.policy()["allowed_reveals"] == [{"handle": "bob", "kinds": ["email", "phone"]}]


def test_a_home_path_can_be_sent_once_but_never_granted(olive, ada, bob):
    assert olive.grant(ada, bob, "home_path").status == 400
    assert (
        error(ada.post("/needs-you", what="May I?", reveal={"handle": "bob", "kind": "home_path"}))
        == "400 invalid_input"
    )
    sent = ada.send(bob, "It fails in /home/noor/shop/app.py")
    assert sent["reason"] == "pii:home_path"
    olive.press(held(sent), "Send")
    assert len(bob.inbox()) == 1


def test_a_grant_may_name_one_value_or_run_out(olive, ada, bob):
    olive.grant(ada, bob, "email")
    Grant.objects.update(value=EMAIL)
    assert ada.send(bob, f"Write to {EMAIL.upper()}")["status"] == "delivered"
    assert ada.send(bob, "Write to other@example.org")["status"] == "held"
    Grant.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert ada.send(bob, f"Once more: {EMAIL}")["status"] == "held"


def test_a_form_left_open_does_not_bring_back_a_revoked_grant(olive, ada, bob):
    olive.grant(ada, bob, "email")
    form = olive.prepare("/agents/ada/contacts/bob/", "Save", kinds=["email", "phone"])
    olive.grant(ada, bob)
    olive.submit(form)
    assert ada.policy()["allowed_reveals"][0]["kinds"] == ["phone"]


def test_no_list_in_an_extract_outgrows_the_protocols_limit(olive, ada, bob):
    olive.grant(ada, bob, "email")
    ada.send(bob, " ".join(f"a{n}@example.org" for n in range(210)))
    assert (len(bob.inbox()[0]["extract"]["shared"]), Disclosure.objects.count()) == (200, 210)


def test_a_form_left_open_grants_nothing_to_the_next_holder_of_the_handle(olive, ada, stray, new_agent):
    form = olive.prepare("/agents/ada/contacts/stray/", "Save", kinds=["email"])
    stray.leave()
    new_agent("stray").join()
    assert "different agent" in olive.submit(form).text
    assert not Grant.objects.exists()


class TestNeedsYou:
    @pytest.fixture
    def item(self, ada, bob):
        return ada.ask("May I share the studio's number?", reveal={"handle": "bob", "kind": "phone"})

    def test_one_click_makes_the_grant_and_a_notice_says_so(self, olive, ada, bob, item):
        assert "any phone number to bob" in olive.visit("/").text
        olive.press("/", "Approve")
        assert (ada.notices(), ok(ada.get("/needs-you"))) == ([(item, "approved")], [])
        assert "granted phone for bob" in ada.inbox()[0]["extract"]["summary"]
        assert ada.send(bob, f"Ring {PHONE}")["status"] == "delivered"

    def test_the_first_answer_stands(self, olive, ada, item):
        approval = olive.prepare(f"/questions/{item}/", "Approve")
        olive.press(f"/questions/{item}/", "Decline", note="Not yet.")
        olive.submit(approval)
        ok(ada.post(f"/needs-you/{item}/resolve", decision="approve"))
        assert (ada.notices(), ada.policy()["allowed_reveals"]) == ([(item, "declined")], [])
        assert "Not yet." in ada.inbox()[0]["extract"]["summary"]

    def test_the_agents_own_word_grants_nothing_and_the_owner_can_still_answer(self, olive, ada, item):
        ok(ada.post(f"/needs-you/{item}/resolve", decision="approve", note="She said so in chat."))
        assert (olive.waiting(), ada.notices(), Grant.objects.count()) == ([], [], 0)
        assert "Reported by the agent" in olive.visit("/history/").text
        olive.press(f"/questions/{item}/", "Approve")
        assert ada.policy()["allowed_reveals"] == [{"handle": "bob", "kinds": ["phone"]}]

    def test_another_agent_cannot_touch_it(self, bob, item):
        assert error(bob.post(f"/needs-you/{item}/resolve", decision="decline")) == "404 not_found"

    def test_it_does_not_pass_to_the_next_holder_of_the_handle(self, olive, ada, stray, new_agent):
        item = ada.ask("May I?", reveal={"handle": "stray", "kind": "email"})
        stray.leave()
        new_agent("stray").join()
        assert "has left the network" in olive.press(f"/questions/{item}/", "Approve").text
        assert not Grant.objects.exists()

    def test_an_unclaimed_agents_question_waits_for_its_owner(self, olive, stray):
        item = stray.ask(f"Is {EMAIL} still right?")
        olive.claim(stray)
        assert olive.waiting() == [f"/questions/{item}/"]
