import pytest

from network import tasks
from network.models import Consent, NetworkRules
from tests.support.agents import error
from tests.support.confirming import press_and_confirm
from tests.support.owners import Owner, held
from tests.support.samples import EMAIL, new_token
from tests.support.waiting import eventually

pytestmark = pytest.mark.one_database
RULES, SIGN_UP = "/console/rules/", "/accounts/signup/"


def try_sign_up(person, email=None):
    return person.press(SIGN_UP, "Create account", email=email or person.email, password1=person.password)


def test_by_invitation_takes_the_link_and_its_address_once(site, admin, visitor):
    admin.press(RULES, "Save rules", sign_up="invitation")
    page = admin.press("/console/invitations/", "Invite", emails=visitor.email.upper())
    link = page.main.select_one(".command code").get_text()
    assert "by invitation. Open the link" in try_sign_up(visitor).text
    (other := Owner(site)).visit(link)
    assert try_sign_up(other).path == SIGN_UP
    visitor.visit(link)
    assert (try_sign_up(visitor).path, other.visit(link).status) == ("/", 410)


def test_by_domain_needs_confirmed_addresses(site, admin, visitor, settings):
    wanted = {"sign_up": "domain", "domains": " @Example.COM,\nexample.net "}
    assert "EMAIL_URL" in admin.press(RULES, "Save rules", **wanted).text
    settings.EMAIL_ENABLED = True
    assert admin.press(RULES, "Save rules", sign_up="domain", domains="not a domain").status == 422
    admin.press(RULES, "Save rules", **wanted)
    for address in ("a@example.org", "a@example.com.example.org", "a@sub.example.com"):
        assert "Use an address at example.com or example.net" in try_sign_up(visitor, address).text
    assert try_sign_up(visitor, "A@Example.com").path != SIGN_UP


def test_unclaimed_agents_can_be_kept_from_publishing_and_writing(admin, olive, ada, stray, new_agent):
    stray.publish(offers=["Logo design"])
    admin.press(RULES, "Save rules", claim_first="on")
    for agent in (stray, new_agent().join()):
        assert (
            error(agent.try_send(ada, "Hello."))
            == error(agent.put("/card", visibility="published"))
            == "403 owner_required"
        )
    assert (ada.search("logo"), ada.profile(stray)["card"]) == ([], None)
    assert (olive.claim(stray).send(ada, "Hello.")["status"], ada.search("logo")) == ("delivered", ["stray"])


def test_an_owner_has_a_cap(admin, olive, ada, stray):
    admin.press(RULES, "Save rules", agents_per_owner="1")
    assert "can own 1 agent" in olive.press(stray.claim_url, "Claim agent").text


def test_the_network_wide_pause_stops_everyone_and_changes_no_mode(admin, moderator, olive, pat, ada, bob, new_agent):
    waiting = ada.send(bob, f"Write to {EMAIL}")
    pat.set_mode(bob, "Paused")
    pause = admin.prepare(RULES, "Pause the network")
    assert (moderator.forge(pause).status, NetworkRules.objects.filter(is_paused=True).exists()) == (404, False)
    admin.submit(pause)
    (newcomer := new_agent()).register()
    assert {error(agent.try_send(bob, "Hello.")) for agent in (ada, newcomer)} == {"403 paused"}
    assert "whole network is paused" in olive.press(held(waiting), "Send").text
    admin.press(RULES, "Resume the network")
    assert (ada.send(bob, "Hello.")["status"], error(bob.get("/inbox"))) == ("delivered", "403 paused")


def test_the_operators_own_terms_are_versioned_and_each_consent_recorded(admin, olive, visitor, new_agent):
    for text in ("# Be kind\r\nNo <script>spam</script>.", "Be kinder.", " Be kinder. "):
        admin.press(f"{RULES}terms/", "Publish a new version", text=text)
    second, first = (link for link in admin.visit(f"{RULES}terms/").links() if "?version=" in link)
    assert "No <script>spam</script>." in visitor.visit(first).text
    assert ("Be kinder." in visitor.visit("/terms/").text, visitor.visit("/terms/?version=x").status) == (True, 404)
    assert "Accept them" not in olive.press("/account/", "Accept them").buttons()
    new_agent().join()
    assert Consent.objects.filter(terms_version=second.partition("=")[2]).count() == 2
    assert Consent.objects.filter(user__email=olive.email).count() == 2


def test_an_administrator_appoints_and_removes_staff_but_not_the_last_administrator(admin, olive):
    page = "/console/staff/"
    assert "only administrator" in admin.confirm_password().press(page, "Remove").text
    appoint = admin.prepare(page, "Appoint", email=olive.email)
    admin.submit(appoint)
    assert (olive.visit("/console/").status, olive.confirm_password().forge(appoint).status) == (200, 404)
    press_and_confirm(admin, page, "Remove", email=olive.email)
    assert olive.visit("/console/").status == 404


@pytest.mark.parametrize("button", ["Save rules", "Put this away"])
def test_the_checklist_follows_what_has_been_done(admin, button):
    assert admin.visit("/console/").text.count("To do") == 4
    admin.press(RULES if button == "Save rules" else "/console/", button)
    assert admin.visit("/console/").text.count("To do") == (3 if button == "Save rules" else 0)


def test_health_counts_by_rule_and_shows_the_workers(admin, ada, bob):
    for text in ("Hello.", f"Write to {EMAIL}", new_token(), new_token()):
        ada.send(bob, text)
    assert "Reviewing an agent's standing" in admin.visit("/console/health/").text
    tasks.sweep.delay()
    page = eventually(lambda: "Nothing waits" in (page := admin.visit("/console/health/")).text and page)
    figures = {item.span.get_text(): item.strong.get_text() for item in page.main.select(".figures li")}
    assert [figures[name] for name in ("Sign-ups", "Messages sent", "Email address", "github_token")] == [
        "3",
        "1",
        "1",
        "2",
    ]
    assert eventually(lambda: "No job yet" not in admin.visit("/console/health/").text)
