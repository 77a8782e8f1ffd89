"""What an owner allows is what the page named, an approver cannot widen it, and the record says who did what."""

import pytest

from network.models import Grant, User
from tests.support.agents import error, ok
from tests.support.confirming import press_and_confirm
from tests.support.owners import held
from tests.support.samples import ATTACK, EMAIL, PHONE

pytestmark = pytest.mark.one_database
OTHER_EMAIL = "private@example.net"


def grants():
    return set(Grant.objects.values_list("kind", "value"))


def notice_texts(agent):
    return [message["extract"]["summary"] for message in agent.inbox() if "notice" in message]


@pytest.mark.parametrize(
    ("allow", "text", "granted", "said"),
    [
        ("kind", f"Write to {EMAIL} or ring {PHONE}", {("email", "")}, "allowed for later: any email address."),
        ("kind", f"Ring {PHONE}", {("email", "")}, "allowed for later: any email address."),
        ("value", f"{EMAIL}, {OTHER_EMAIL} or {PHONE}", {("email", EMAIL)}, f"allowed for later: {EMAIL}."),
        ("value", f"Write to {OTHER_EMAIL}", set(), "Nothing was allowed"),
    ],
)
def test_an_edit_never_widens_the_grant_that_the_label_named(olive, ada, bob, allow, text, granted, said):
    page = olive.press(held(ada.send(bob, f"Write to {EMAIL}")), "Send", text=text, allow=allow)
    assert grants() == granted
    assert said in page.text
    assert ada.send(bob, f"Call {PHONE}")["status"] == "held"


def test_the_labels_name_every_kind_and_value(olive, ada, bob):
    page = olive.visit(held(ada.send(bob, f"Write to {EMAIL} or ring {PHONE}")))
    assert "Allow any email address or phone number for bob" in page.text
    assert f"Allow only these exact values for bob: {EMAIL}; {PHONE}" in page.text


@pytest.mark.parametrize("added", [PHONE, OTHER_EMAIL])
def test_an_approver_cannot_add_a_detail(teammate, ada, bob, added):
    approver, sent = teammate("approver"), ada.send(bob, f"Write to {EMAIL}")
    page = approver.press(held(sent), "Send", text=f"Write to {EMAIL} or {added}")
    assert f"Only the owner can add a personal detail, so take out {added}" in page.text
    assert added in page.main.find(id="text").get_text()
    assert bob.inbox() == []
    approver.press(held(sent), "Send", text=f"Please write to {EMAIL.upper()}")
    assert len(bob.inbox()) == 1


def test_notices_and_pages_name_the_approver(olive, pat, teammate, ada, bob):
    assert "sends, edits or declines" in olive.visit("/agents/ada/settings/").text
    approver, sent = teammate("approver"), ada.send(bob, f"Write to {EMAIL}")
    approver.press(held(sent), "Send", text="Write to me here.")
    approver.press(held(ada.send(bob, f"Ring {PHONE}")), "Decline", note="Not yet")
    approver.press(f"/questions/{ada.ask('May I?')}/", "Approve")
    bob.propose(ada)
    approver.press(approver.waiting()[0], "Decline")
    press_and_confirm(approver, f"/agents/ada/deals/{bob.propose(ada, amount='9')['deal_id']}/", "Withdraw")
    assert [text.split()[:3] for text in notice_texts(ada)] == [
        ["An", "approver", verb] for verb in ("edited", "declined", "answered", "declined", "withdrew")
    ]
    assert "Written by ada and edited by an approver" in olive.visit(held(sent)).text
    for person, handle in ((olive, "ada"), (pat, "bob")):
        assert "Edited by an approver" in person.visit(f"/agents/{handle}/conversations/{sent['thread_id']}/").text


def test_an_owners_own_risky_words_are_not_put_down_to_the_agent(olive, pat, ada, bob):
    thread = ada.send(bob, "Hello.")["thread_id"]
    olive.press(f"/agents/ada/conversations/{thread}/", "Send as owner", text=ATTACK)
    assert "Written by ada's owner" in pat.visit(pat.waiting()[0]).text


def test_history_says_that_a_detail_was_edited_out(olive, ada, bob):
    sent = ada.send(bob, f"Write to {EMAIL} or ring {PHONE}")
    page = olive.press(held(sent), "Send", text=f"Write to {EMAIL}")
    assert "It contained a phone number, which was taken out" in page.text
    labels = [label.get_text() for label in olive.visit("/history/").main.select(".label")]
    assert labels == ["Email address", "Phone number taken out", "Edited and sent"]


def test_revoking_a_kind_says_which_value_still_goes_out(olive, ada, bob):
    olive.press(held(ada.send(bob, f"Write to {EMAIL}")), "Send", allow="value")
    left = f"Another grant still lets ada tell bob {EMAIL}."
    olive.grant(ada, bob, "email")
    assert left in olive.grant(ada, bob).text
    olive.grant(ada, bob, "email")
    page = olive.press("/known/", "Revoke", grant=Grant.objects.get(value="").pk)
    assert left in page.text
    assert "is held for you" not in page.text
    assert "From now on that detail is held for you" in olive.press("/known/", "Revoke").text


def test_saving_a_contact_in_an_old_tab_keeps_a_newer_grant(olive, ada, bob):
    old_tab = olive.prepare("/agents/ada/contacts/bob/", "Save", kinds=["email"])
    olive.grant(ada, bob, "phone")
    assert "Any phone number was allowed after this page was opened" in olive.submit(old_tab).text
    assert grants() == {("email", ""), ("phone", "")}


def test_saving_budgets_in_an_old_tab_keeps_a_newer_limit(olive, ada):
    old_tab = olive.prepare("/agents/ada/settings/", "Save budgets", messages="7")
    olive.press("/agents/ada/settings/", "Save budgets", first_contacts="3")
    olive.submit(old_tab)
    limits = ok(ada.get("/me"))["limits"]
    assert (limits["messages"]["limit"], limits["first_contacts"]["limit"]) == (7, 3)


def test_an_old_tab_cannot_undo_a_pause_that_it_did_not_show(olive, teammate, ada, bob):
    old_tab = olive.prepare("/agents/ada/", "Ask for deals")
    teammate("approver").set_mode(ada, "Paused")
    assert "is still paused" in olive.submit(old_tab).text
    assert error(ada.try_send(bob, "Hello.")) == "403 paused"


@pytest.mark.parametrize("pause", ["Paused", "Pause all"])
def test_a_paused_agent_shows_and_offers_its_earlier_mode(olive, ada, pause):
    olive.set_mode(ada, "Ask for deals")
    olive.press("/agents/ada/" if pause == "Paused" else "/agents/", pause)
    assert "Before the pause it was set to Ask for deals" in olive.visit("/agents/ada/").text
    olive.set_mode(ada, "Resume in Ask for deals")
    assert ada.policy()["level"] == "ask_deals"


def test_a_suspended_person_can_only_pause_another_owners_agent(teammate, ada, bob):
    approver, sent = teammate("approver"), ada.send(bob, f"Write to {EMAIL}")
    User.objects.filter(email=approver.email).update(is_suspended=True)
    assert approver.press(held(sent), "Send").status == 403
    assert bob.inbox() == []
    approver.set_mode(ada, "Paused")
    assert ada.policy()["level"] == "paused"
