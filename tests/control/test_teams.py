from datetime import timedelta

from django.db.models import F

from network.models import Grant, Invitation, Membership
from network.protocol import texts
from tests.support.confirming import press_and_confirm
from tests.support.owners import Submission, held
from tests.support.samples import EMAIL

SETTINGS = "/agents/ada/settings/"


def test_an_approver_decides_and_pauses_and_the_trail_says_who(olive, ada, bob, teammate):
    approver, sent = teammate("approver"), ada.send(bob, f"Write to {EMAIL}")
    assert approver.waiting() == [held(sent)]
    approver.press(held(sent), "Send")
    approver.press("/agents/", "Pause all")
    assert (len(bob.inbox()), ada.policy()["level"]) == (1, "paused")
    assert f"Approved a message to bob By {approver.email}" in olive.visit("/audit/").text
    assert f"Approved by {approver.email}" in olive.visit("/known/").text


def test_an_approver_cannot_grant_by_any_road(olive, ada, bob, teammate):
    approver, sent = teammate("approver"), ada.send(bob, f"Write to {EMAIL}")
    item = f"/questions/{ada.ask('May I?', reveal={'handle': 'bob', 'kind': 'email'})}/"
    assert approver.press(held(sent), "Send", allow="kind").status == 403
    assert approver.forge(olive.prepare(item, "Approve")).status == 403
    assert (Grant.objects.count(), bob.inbox()) == (0, [])
    assert "Declined" in approver.press(item, "Decline").text


def test_a_viewer_is_asked_nothing_and_pauses_nothing(olive, ada, bob, teammate):
    viewer = teammate("viewer")
    ada.send(bob, f"Write to {EMAIL}")
    viewer.forge(olive.prepare("/agents/", "Pause all"))
    assert (viewer.waiting(), ada.policy()["level"]) == ([], "autopilot")


def test_an_invitation_is_for_one_address_once_and_for_a_week(olive, pat, visitor, ada):
    pat.email = pat.email.upper()
    link = olive.invite(ada, pat, "viewer")
    acceptance = pat.prepare(link, "Accept")
    assert visitor.sign_up().forge(acceptance).status == 403
    Invitation.objects.update(expires_at=F("expires_at") - timedelta(days=7))
    assert pat.submit(acceptance).status == 410
    acceptance = pat.prepare(olive.invite(ada, pat, "viewer"), "Accept")
    assert [pat.submit(acceptance).status for _ in range(2)] == [200, 410]


def test_a_cancelled_invitation_is_dead(olive, pat, ada):
    acceptance = pat.prepare(olive.invite(ada, pat, "approver"), "Accept")
    olive.press(SETTINGS, "Cancel invitation")
    assert pat.submit(acceptance).status == 410


def test_a_bad_invitation_names_its_field(olive, ada):
    for typed, field in [
        ({"email": "nobody"}, "email"),
        ({"email": olive.email}, "email"),
        ({"email": EMAIL, "role": "owner"}, "role"),
    ]:
        page = olive.press(SETTINGS, "Invite", **typed)
        assert (page.status, page.submission("Invite").data["email"]) == (422, typed["email"])
        assert (
            page.main.select_one(".error")
            .find_parent(["fieldset", "div"] if field == "role" else "form")
            .select(f"[name={field}]")
        )
    assert not Invitation.objects.exists()


def test_removal_and_leaving_act_at_once_and_the_owner_stays(olive, ada, bob, teammate):
    approver = teammate("approver")
    approval = approver.prepare(held(ada.send(bob, f"Write to {EMAIL}")), "Send")
    assert approver.press(SETTINGS, "Leave", whom=olive.email).status == 403
    press_and_confirm(olive, SETTINGS, "Remove", whom=olive.email)
    press_and_confirm(olive, SETTINGS, "Remove")
    assert (approver.submit(approval).status, bob.inbox()) == (404, [])
    viewer = teammate("viewer")
    press_and_confirm(viewer, SETTINGS, "Leave")
    assert (viewer.visit("/agents/ada/").status, olive.visit("/agents/ada/").status) == (404, 200)


def test_someone_removed_while_their_request_is_under_way_decides_nothing(ada, bob, teammate, monkeypatch):
    approver, screen = teammate("approver"), texts.owner_message

    def removed_meanwhile(text, **how):
        Membership.objects.filter(role="approver").delete()
        return screen(text, **how)

    monkeypatch.setattr(texts, "owner_message", removed_meanwhile)
    approver.press(held(ada.send(bob, f"Write to {EMAIL}")), "Send")
    assert bob.inbox() == []


def test_an_address_cannot_be_changed_where_it_cannot_be_confirmed(olive):
    olive.confirm_password().forge(Submission("/accounts/email/", {"email": "new@example.org", "action_add": ""}))
    assert olive.email in olive.visit("/account/").text
