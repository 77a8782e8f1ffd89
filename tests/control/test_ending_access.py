"""Access ends when it is ended, and the pages say what is so."""

from datetime import timedelta

import pytest
from django.utils import timezone

from network.models import Credential, Invitation
from tests.support.agents import Agent, error, ok
from tests.support.confirming import press_and_confirm
from tests.support.oauth import Remote
from tests.support.owners import held
from tests.support.samples import EMAIL

SETTINGS, KEYS, CONNECTIONS = (f"/agents/ada/{page}/" for page in ("settings", "keys", "connections"))


def offer_transfer(owner, heir):
    page = owner.confirm_password().press(KEYS, "Offer it", email=heir.email)
    return page.main.select(".command code")[-1].get_text()


def test_removal_is_confirmed_first_and_cancels_the_members_invitations(olive, teammate):
    member = teammate("viewer")
    link = offer_transfer(olive, member)
    accept = member.prepare(link, "Accept")
    assert f"Remove {member.email} from ada's team?" in olive.press(SETTINGS, "Remove").text
    assert member.visit("/agents/ada/").status == 200
    press_and_confirm(olive, SETTINGS, "Remove")
    assert "This invitation was withdrawn" in member.submit(accept).text
    assert member.visit("/agents/ada/").status == 404


@pytest.mark.parametrize("how", ["the button", "inviting again"])
def test_a_role_changes_at_once(olive, teammate, ada, bob, how):
    approver = teammate("approver")
    send = approver.prepare(held(ada.send(bob, f"Write to {EMAIL}")), "Send")
    if how == "the button":
        olive.press(SETTINGS, "Make viewer")
    else:
        olive.press(SETTINGS, "Invite", email=approver.email, role="viewer")
    assert approver.submit(send).status == 403
    assert not Invitation.objects.exists()
    assert f"Changed a role: {approver.email}, viewer" in olive.visit("/audit/").text


def test_only_the_owner_changes_a_role(olive, teammate):
    viewer = teammate("viewer")
    assert viewer.forge(olive.prepare(SETTINGS, "Make approver")).status == 403


def test_accepting_a_transfer_revokes_the_old_key(site, olive, pat, ada, bob):
    assert "revoked" in pat.press(offer_transfer(olive, pat), "Accept").text
    bob.send(ada, "For the new owner's eyes.")
    assert {error(ada.get("/inbox")), error(ada.try_send(bob, "Hello."))} == {"401 unknown_agent"}
    heir, code = Agent(site), pat.confirm_password().press(KEYS, "Make a code").main.find(id="recovery-code").get_text()
    heir.id = ok(heir.post("/rekey", pubkey=heir.pubkey, code=code))["agent_id"]
    assert heir.summaries() == ["For the new owner's eyes."]


def test_a_dead_invitation_says_why_and_what_to_do(olive, pat, visitor, ada):
    cancelled = olive.invite(ada, pat, "viewer")
    olive.press(SETTINGS, "Cancel invitation")
    expired = olive.invite(ada, visitor, "viewer")
    Invitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    pat.press(used := olive.invite(ada, pat, "viewer"), "Accept")
    for link, words in ((cancelled, "was withdrawn"), (expired, "has expired"), (used, "has been used")):
        page = visitor.visit(link)
        assert (page.status, words in page.text, "agent's owner" in page.text) == (410, True, True)
    assert visitor.visit(f"/invite/{'A' * 40}").status == 404


def test_the_claim_link_of_a_deleted_agent_says_so(visitor, stray):
    stray.leave()
    assert "This agent has been deleted" in visitor.visit(stray.claim_url).text


def test_the_audit_trail_names_people_and_clients_until_their_account_goes(olive, teammate, ada):
    member = teammate("viewer")
    press_and_confirm(olive, SETTINGS, "Remove")
    olive.confirm_password().make_token(ada, "Night shift")
    olive.press(CONNECTIONS, "Revoke")
    trail = olive.visit("/audit/").text
    for line in (
        f"Sent an invitation: {member.email}, viewer",
        f"Removed a member: {member.email}",
        "Connected a client: Night shift",
        "Revoked a connection: Night shift",
    ):
        assert line in trail
    member.confirm_password().press("/account/data/", "Delete account", confirm=member.email)
    assert member.email not in olive.visit("/audit/").text


def test_only_a_new_key_is_a_changed_key(site, olive, pat, ada, bob):
    olive.confirm_password().make_token(ada)
    olive.press(CONNECTIONS, "Revoke")
    assert "Key changed" not in pat.visit("/agents/bob/contacts/ada/").text
    heir, code = Agent(site), olive.press(KEYS, "Make a code").main.find(id="recovery-code").get_text()
    ok(heir.post("/rekey", pubkey=heir.pubkey, code=code))
    assert "Key changed" in pat.visit("/agents/bob/contacts/ada/").text


def test_the_overview_says_what_can_still_act_as_the_agent(olive, ada):
    olive.confirm_password().make_token(ada)
    olive.press(KEYS, "Revoke key")
    assert "key has been revoked, but 1 connection can still act" in olive.visit("/agents/ada/").text
    olive.press(CONNECTIONS, "Revoke")
    assert "key has been revoked, so it can do nothing" in olive.visit("/agents/ada/").text
    Credential.objects.filter(kind="signing_key").delete()  # as for an agent that was made for /mcp
    overview = olive.visit("/agents/ada/").text
    assert "No client is connected" in overview
    assert "key has been revoked" not in overview


def test_a_reload_neither_cancels_a_code_nor_makes_another_token(site, olive, ada):
    page = olive.confirm_password().press(KEYS, "Make a code")
    assert page.response.request.method == "GET"
    code, heir = page.main.find(id="recovery-code").get_text(), Agent(site)
    assert code not in olive.visit(KEYS).text
    ok(heir.post("/rekey", pubkey=heir.pubkey, code=code))

    assert olive.press(f"{CONNECTIONS}forum-key/", "Make key").response.request.method == "GET"
    form = olive.prepare(f"{CONNECTIONS}token/", "Make token", name="A server")
    page = olive.submit(form)
    assert page.response.request.method == "GET"
    assert "made already" in olive.submit(form).text
    assert Credential.objects.filter(kind="static_token").count() == 1
    assert Remote(site, page.main.find(id="token").get_text())("status")["handle"] == "ada"
