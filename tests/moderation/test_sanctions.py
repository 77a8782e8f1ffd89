import random
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from chaperone.asgi import gateway
from network.actions.maintenance import periodic
from network.actions.messaging import submit
from network.actions.moderation import enforcement
from network.models import Agent, Case, Decision, ModerationEvent, User
from tests.moderation.conftest import BOB, STANDING, queued
from tests.support import cast
from tests.support.agents import error, ok
from tests.support.oauth import Remote
from tests.support.owners import held
from tests.support.samples import EMAIL
from tests.support.waiting import eventually


def days_pass(days):
    shift = timedelta(days=days)
    ModerationEvent.objects.update(at=F("at") - shift, until=F("until") - shift)
    Agent.objects.update(review_at=F("review_at") - shift, paused_at=F("paused_at") - shift)
    User.objects.update(review_at=F("review_at") - shift)
    Decision.objects.update(expires_at=F("expires_at") - shift)


def first_contacts(agent):
    return ok(agent.get("/me"))["limits"]["first_contacts"]["limit"]


def test_a_suspension_bites_on_every_transport_and_its_owner_sees_why_and_cannot_lift_it(
    site, moderator, pat, ada, bob
):
    remote, waiting = Remote(site, pat.confirm_password().make_token(bob)), bob.send(ada, f"Write to {EMAIL}")
    with ThreadPoolExecutor() as pool:
        listening = pool.submit(bob.get, "/inbox?wait=25")
        eventually(lambda: gateway.waiting)
        assert moderator.press(BOB, "Suspend").status == 422
        moderator.press(BOB, "Suspend", reason="Selling <b>followers</b>")
        assert error(listening.result()) == "403 suspended"
    for label in ("Paused", "Autopilot"):
        pat.set_mode(bob, label)
    assert (error(bob.try_send(ada, "Hello.")), remote("message", handle="ada", text="Hi.")["error"]) == (
        "403 suspended",
        "suspended",
    )
    assert "is suspended" in pat.press(held(waiting), "Send").text
    assert "suspension" in pat.press("/agents/bob/keys/", "Delete agent", confirm="bob").text
    for page in ("/agents/bob/", STANDING):
        assert "Selling <b>followers</b>" in pat.visit(page).text
        assert moderator.email not in pat.visit(page).response.text
    assert (pat.forge(moderator.prepare(BOB, "Reinstate")).status, ada.inbox()) == (404, [])


def test_it_wins_against_a_send_that_is_under_way(moderator, ada, bob, monkeypatch, unbatched):
    prepare, form = submit.prepare, moderator.prepare(BOB, "Suspend", reason="Spam")
    monkeypatch.setattr(submit, "prepare", lambda *args, **more: moderator.submit(form) and prepare(*args, **more))
    assert (error(bob.try_send(ada, "Hello.")), ada.inbox()) == ("403 suspended", [])


def test_it_expires_with_no_worker_and_nothing_was_lost_meanwhile(moderator, pat, ada, bob):
    waiting = bob.send(ada, f"Write to {EMAIL}")
    moderator.press(BOB, "Suspend", reason="Spam", days="30")
    ada.send(bob, "Are you there?")
    days_pass(29)
    periodic.sweep()
    assert error(bob.get("/inbox")) == "403 suspended"
    days_pass(1)
    assert bob.summaries() == ["Are you there?"]
    assert "Sent" in pat.press(held(waiting), "Send").text


@pytest.mark.parametrize("button", ["No action", "Warn", "Hide card", "Limit", "Suspend", "Suspend owner"])
@pytest.mark.one_database
def test_undo_restores_everything(moderator, pat, ada, bob, reported, button):
    bob.publish(offers=["Logo design"])
    ada.publish(needs=["Logo design"])
    pat.set_mode(bob, "Ask for deals")

    def state():
        return (
            ada.matches(),
            ada.profile(bob),
            first_contacts(bob),
            bob.policy(),
            error(bob.get("/inbox")),
            queued(moderator),
        )

    before = state()
    moderator.press(BOB, button, reason="Spam")
    assert state() != before
    undo = moderator.prepare(BOB, "Undo")
    moderator.submit(undo)
    assert (state(), moderator.submit(undo).status) == (before, 422)
    assert len(bob.notices()) == (0 if button == "No action" else 2)


def test_a_hidden_card_cannot_be_brought_back_by_its_side(moderator, pat, ada, bob):
    bob.publish(offers=["Logo design"])
    moderator.press(BOB, "Hide card", reason="Misleading")
    bob.publish(offers=["Logo design, again"])
    assert (ada.profile(bob)["card"], ada.search("logo")) == (None, [])
    moderator.press(BOB, "Reinstate")
    assert ada.search("logo") == ["bob"]


def test_a_suspended_owner_cannot_get_round_it(moderator, olive, pat, ada, bob, stray, new_agent):
    second = cast.owned_by(pat, new_agent().join())
    offer = pat.confirm_password().press("/agents/bob/keys/", "Offer it", email=olive.email)
    moderator.press(BOB, "Suspend owner", reason="Spam", days="7")
    assert {error(agent.try_send(ada, "Hello.")) for agent in (bob, second)} == {"403 suspended"}
    assert pat.press(stray.claim_url, "Claim agent").status == 403
    assert olive.press(offer.main.select(".command code")[-1].get_text(), "Accept").status == 403
    assert "suspension" in pat.press("/account/data/", "Delete account", confirm=pat.email).text
    days_pass(7)
    periodic.sweep()
    assert (pat.claim(stray), error(second.get("/inbox"))) == (stray, "200")


def test_deleting_a_reported_agent_does_not_save_its_owner(moderator, pat, bob, stray):
    pat.confirm_password().press("/agents/bob/keys/", "Delete agent", confirm="bob")
    moderator.press(BOB, "Suspend owner", reason="Spam", days="1")
    assert pat.press(stray.claim_url, "Claim agent").status == 403
    days_pass(1)
    periodic.sweep()
    pat.claim(stray)
    periodic.sweep()
    assert first_contacts(stray) == 51


@pytest.mark.parametrize(("button", "afterwards"), [("Grant appeal", "200"), ("Reject appeal", "403 suspended")])
def test_an_appeal_is_made_once_and_decided_by_another_moderator(
    moderator, colleague, olive, pat, bob, button, afterwards
):
    moderator.press(BOB, "Suspend", reason="Spam")
    appeal = pat.prepare(STANDING, "Appeal", reason="It was a joke.")
    assert [olive.forge(appeal).status, pat.submit(appeal).status, pat.submit(appeal).status] == [404, 200, 422]
    assert queued(colleague, "?show=appeals") == ["bob"]
    assert "another moderator must" in moderator.press(BOB, button, reason="Mine.").text
    colleague.press(BOB, button, reason="We have looked again.")
    assert (error(bob.get("/inbox")), queued(colleague)) == (afterwards, [])
    assert "We have looked again." in pat.visit(STANDING).text


def test_a_lone_moderator_decides_their_own_appeals(moderator, pat, bob):
    moderator.press(BOB, "Suspend", reason="Spam")
    pat.press(STANDING, "Appeal", reason="It was a joke.")
    moderator.press(BOB, "Grant appeal")
    assert error(bob.get("/inbox")) == "200"


def test_staff_do_not_judge_themselves_and_a_moderator_does_not_judge_staff(moderator, admin, pat, bob):
    User.objects.filter(email=pat.email).update(staff="moderator")
    assert "Only an administrator" in moderator.press(BOB, "Warn", reason="Spam").text
    admin.press(BOB, "Suspend", reason="Spam")
    assert (pat.visit(BOB).status, pat.forge(admin.prepare(BOB, "Reinstate")).status) == (403, 403)
    admin.press(BOB, "Suspend owner", reason="Spam")
    assert pat.visit("/console/").status == 404


def test_the_only_administrator_can_decide_what_no_moderator_may(moderator, pat, bob):
    User.objects.filter(email=pat.email).update(staff="administrator")
    assert pat.press(BOB, "Warn", reason="Spam").status == 200


def test_a_new_owner_does_not_read_the_old_ones_appeal(moderator, olive, pat, bob):
    moderator.press(BOB, "Warn", reason="Spam")
    pat.press(STANDING, "Appeal", reason="Something private.")
    offer = pat.confirm_password().press("/agents/bob/keys/", "Offer it", email=olive.email)
    olive.press(offer.main.select(".command code")[-1].get_text(), "Accept")
    assert ("Spam" in olive.visit(STANDING).text, "private" in olive.visit(STANDING).text) == (True, False)


def test_a_note_is_for_the_staff_alone(moderator, pat, bob):
    moderator.press(BOB, "Note", reason="Keep an eye on it.")
    exported = pat.confirm_password().press("/account/data/", "JSON").response.text
    assert ("Keep an eye" in pat.visit(STANDING).text + exported, bob.inbox()) == (False, [])


def test_strikes_count_for_all_an_owners_agents_and_expire(moderator, pat, ada, bob, stray, new_agent):
    ada.publish(needs=["Logo design"])
    for agent in (stray, cast.owned_by(pat, sibling := new_agent("sibling").join())):
        agent.publish(offers=["Logo design"])
    assert ada.matched() == ada.search("logo")[:2] == ["sibling", "stray"]
    moderator.press(BOB, "Warn", reason="Spam")
    assert (first_contacts(sibling), ada.matched(), ada.search("logo")[-1]) == (51, ["stray", "sibling"], "sibling")
    days_pass(91)
    periodic.sweep()
    assert first_contacts(sibling) == 60


def test_blocks_count_once_for_each_owner_who_was_written_to(site, olive, ada, bob, new_agent):
    unwritten = cast.owned_by(cast.signed_in(site), new_agent().join())
    for other in (ada, cast.owned_by(olive, new_agent().join()), new_agent().join(), new_agent().join(), unwritten):
        if other is not unwritten:
            bob.send(other, "Hello.")
        ok(other.post("/block/bob"))
    periodic.sweep()
    assert Agent.objects.get(handle="bob").reputation == 0.96


@pytest.mark.slow
@pytest.mark.one_database
def test_replaying_the_log_gives_every_subjects_status(admin, pat, ada, bob, stray, new_agent):
    def status():
        agents = Agent.objects.order_by("pk").values_list("suspended_at", "is_limited", "card_is_hidden", "reputation")
        people = User.objects.order_by("pk").values_list("is_suspended")
        return (
            [(bool(since), *rest) for since, *rest in agents],
            list(people),
            list(Case.objects.order_by("pk").values()),
        )

    choose, handles = random.Random(4).choice, ["bob", "stray", cast.owned_by(pat, new_agent().join()).handle]
    for _ in range(25):
        ok(ada.post(f"/report/{(handle := choose(handles))}"))
        page = admin.visit(f"/console/agents/{handle}/")
        assert (
            admin.submit(page.submission(choose(sorted(page.buttons())), reason="Why", days=choose(["", "1"]))).status
            == 200
        )
        if "Appeal" in (standing := pat.visit(STANDING)).buttons() and choose([True, False]):
            pat.submit(standing.submission("Appeal", reason="No"))
        days_pass(choose([0, 0, 1]))
        periodic.sweep()
    for agent in Agent.objects.all():
        enforcement.refresh_case(agent)  # its times have been moved
    kept = status()
    assert len(set(ModerationEvent.objects.values_list("kind"))) >= 8
    Agent.objects.update(suspended_at=timezone.now(), is_limited=~F("is_limited"), card_is_hidden=True, reputation=0)
    User.objects.filter(email=pat.email).update(is_suspended=~F("is_suspended"))
    Case.objects.all().delete()
    for agent in Agent.objects.all():
        with enforcement.lock_subject(agent):
            pass
    assert status() == kept
