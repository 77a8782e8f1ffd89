from dataclasses import replace
from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from network.models import Disclosure, Grant
from tests.support.agents import error, ok
from tests.support.owners import held
from tests.support.samples import EMAIL, PHONE

pytestmark = pytest.mark.one_database
DETAILS = {
    "email": EMAIL,
    "phone": PHONE,
    "address": "14 Alder Road, Leeds LS6 2QT",
    "bank_account": "GB33 BUKB 2020 1555 5555 55",
}


def reveals(agent):
    return [(entry["handle"], entry["kinds"]) for entry in agent.policy()["allowed_reveals"]]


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
    assert [label.get_text() for label in olive.visit("/agents/ada/contacts/").main.select(".row .label")] == [
        "Any email address",
        "Any phone number",
    ]
    assert reveals(ada) == [("bob", ["email", "phone"])]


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


class TestAllowingWhileSending:
    @pytest.fixture
    def sent(self, ada, bob):
        return ada.send(bob, f"Write to {EMAIL}")

    @pytest.mark.parametrize(("scope", "other_address"), [("value", "held"), ("kind", "delivered")])
    def test_it_covers_one_value_or_the_kind(self, olive, ada, bob, sent, scope, other_address):
        olive.press(held(sent), "Send", allow=scope)
        assert ada.send(bob, f"Again: {EMAIL.upper()}")["status"] == "delivered"
        assert ada.send(bob, "Or other@example.org")["status"] == other_address
        assert ada.policy()["allowed_reveals"][0]["grants"][0]["value"] == (EMAIL if scope == "value" else None)

    def test_it_lasts_through_the_day_named(self, olive, ada, bob, sent):
        olive.press(held(sent), "Send", allow="kind", until=str(timezone.now().date() + timedelta(days=1)))
        assert ok(ada.put("/policy", **ada.policy()))["allowed_reveals"][0]["grants"][0]["expires_at"]
        assert ada.send(bob, f"Again: {EMAIL}")["status"] == "delivered"
        Grant.objects.update(expires_at=F("expires_at") - timedelta(days=2))
        assert (ada.send(bob, f"Once more: {EMAIL}")["status"], reveals(ada)) == ("held", [])

    @pytest.mark.parametrize(
        ("typed", "complaint"),
        [
            ({"allow": "kind", "until": "2020-01-01"}, "That day is over"),
            ({"allow": "kind", "until": "01/02/2090"}, "Write the date as"),
            ({"until": "2090-01-01"}, "Choose what to allow"),
        ],
    )
    def test_a_bad_date_sends_nothing_and_keeps_the_edit(self, olive, bob, sent, typed, complaint):
        page = olive.press(held(sent), "Send", text=f"Edited: {EMAIL}", **typed)
        assert complaint in page.main.select_one("#id_until_error").get_text()
        again = page.submission("Send").data
        assert (again["text"], again["until"], bob.inbox()) == (f"Edited: {EMAIL}", typed["until"], [])

    def test_it_never_shortens_a_grant(self, olive, ada, bob, sent):
        olive.grant(ada, bob, "email")
        olive.press(held(sent), "Send", allow="kind", until="2090-01-01")
        assert Grant.objects.get().expires_at is None

    def test_who_knows_what_lists_it_and_revokes_it(self, olive, pat, ada, bob, sent):
        olive.press(held(sent), "Send", allow="value")
        page = olive.visit("/known/")
        assert f"ada may tell bob the email address {EMAIL}" in page.text
        assert f"ada told bob the email address {EMAIL}" in page.text
        assert "Nothing found" in olive.visit("/known/?q=nobody").text
        assert pat.forge(replace(page.submission("Revoke"), url="/agents/bob/revoke/")).status == 200
        assert Grant.objects.exists()
        assert "ada told bob" in olive.submit(page.submission("Revoke")).text
        assert ada.send(bob, f"Again: {EMAIL}")["status"] == "held"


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


def test_a_form_left_open_grants_nothing_to_the_next_agent_with_the_handle(olive, ada, stray, new_agent):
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
        assert reveals(ada) == [("bob", ["phone"])]

    def test_another_agent_cannot_touch_it(self, bob, item):
        assert error(bob.post(f"/needs-you/{item}/resolve", decision="decline")) == "404 not_found"

    def test_it_does_not_pass_to_the_next_agent_with_the_handle(self, olive, ada, stray, new_agent):
        item = ada.ask("May I?", reveal={"handle": "stray", "kind": "email"})
        stray.leave()
        new_agent("stray").join()
        assert "has left the network" in olive.press(f"/questions/{item}/", "Approve").text
        assert not Grant.objects.exists()

    def test_an_unclaimed_agents_question_waits_for_its_owner(self, olive, stray):
        item = stray.ask(f"Is {EMAIL} still right?")
        olive.claim(stray)
        assert olive.waiting() == [f"/questions/{item}/"]
