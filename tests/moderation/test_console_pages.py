"""The console's pages say what happened, keep what was typed, and overwrite nobody."""

from datetime import timedelta

import pytest
from django.utils import timezone

from network.actions.moderation import network_rules
from network.models import Agent, LegalPage, NetworkRules, Source, User
from network.models.operations import JobFailure
from tests.moderation.conftest import BOB
from tests.support import cast
from tests.support.agents import ok
from tests.support.confirming import confirm
from tests.support.forum import post
from tests.support.projects import Project
from tests.support.samples import ATTACK, EMAIL, new_token

pytestmark = pytest.mark.one_database

RULES, TERMS, SOURCES, HEALTH = "/console/rules/", "/console/rules/terms/", "/console/sources/", "/console/health/"


@pytest.fixture
def barred_feed(site):
    later = timezone.now() + timedelta(hours=2)
    failing = {"failures": 1, "failed_at": timezone.now(), "error": "It answered 429."}
    return Source.objects.create(kind="rss", url="http://127.0.0.1:9/jobs.xml", barred_until=later, **failing)


def test_a_source_that_must_wait_says_so_and_removing_it_asks_first(admin, barred_feed):
    assert (
        "must wait: its provider has asked not to be read for another 2 hours" in admin.press(SOURCES, "Read now").text
    )
    admin.press(SOURCES, "Turn off")
    turning_on, asking = admin.prepare(SOURCES, "Turn on"), admin.press(SOURCES, "Remove")
    assert (barred_feed.url in asking.text, Source.objects.count()) == (True, 1)
    confirm(admin, asking)
    assert ("has been removed" in admin.submit(turning_on).text, Source.objects.count()) == (True, 0)


def test_health_counts_every_hold_and_names_what_is_stopped_or_failing(admin, ada, bob, pat, barred_feed):
    ok(Project(ada).admit(bob, pat).try_add(ada, f"Write to {EMAIL}"))
    for body in (f"Write to {EMAIL}", ATTACK, new_token()):
        post(ada, body=body)
    JobFailure.objects.create(
        job="Matching a card", row_id=12, error="ValueError", first_at=timezone.now(), last_at=timezone.now()
    )
    admin.press(RULES, "Pause the network")
    page = admin.visit(HEALTH)
    figures = {each.span.get_text(): each.strong.get_text() for each in page.main.select(".figures li")}
    assert [figures[name] for name in ("Messages held", "Email address", "Risky message", "Messages blocked")] == [
        "3",
        "2",
        "1",
        "1",
    ]
    for said in ("whole network is paused", barred_feed.url, "It answered 429.", "Matching a card (row 12)"):
        assert said in page.text


def test_the_networks_pause_stops_all_agents_in_one_step(admin, ada, bob, stray, monkeypatch):
    monkeypatch.setattr(network_rules, "_stamp_some", lambda: False)  # the batches that would follow
    admin.press(RULES, "Pause the network")
    assert list(Agent.objects.values_list("network_is_paused", flat=True)) == [True] * 3
    assert not Agent.objects.filter(paused_at=None).exists()


def test_old_forms_overwrite_neither_the_rules_nor_the_terms(admin):
    saving, publishing = (
        admin.prepare(RULES, "Save rules", agents_per_owner="7"),
        admin.prepare(TERMS, "Publish a new version", text="Mine"),
    )
    admin.press(RULES, "Save rules", sign_up="invitation")
    admin.press(TERMS, "Publish a new version", text="Theirs")
    rules_page, terms_page = admin.submit(saving), admin.submit(publishing)
    assert "differ from the present ones in: who may make an account; the agents" in rules_page.text
    assert "was published while you were editing" in terms_page.text
    assert (NetworkRules.objects.get().sign_up, LegalPage.objects.get().text) == ("invitation", "Theirs")
    admin.submit(rules_page.submission("Save rules"))
    admin.submit(terms_page.submission("Publish a new version"))
    assert "nothing was published" in admin.press(TERMS, "Publish a new version").text
    assert (NetworkRules.objects.get().agents_per_owner, [page.text for page in LegalPage.objects.order_by("pk")]) == (
        7,
        ["Theirs", "Mine"],
    )


def test_taking_someone_off_the_staff_asks_first(admin, moderator):
    asking = admin.confirm_password().press("/console/staff/", "Remove", email=moderator.email)
    assert (f"Take {moderator.email} off the staff?" in asking.text, User.objects.exclude(staff="").count()) == (
        True,
        2,
    )
    assert "is off the staff" in confirm(admin, asking).text
    assert "nothing changed" in confirm(admin, asking).text


def test_the_next_case_is_never_the_moderators_own(new_agent, admin, moderator, ada, bob, stray):
    cast.owned_by(moderator, new_agent("mine").join())
    for reporter, subject in ((ada, "bob"), (ada, "mine"), (bob, "mine"), (ada, "stray")):
        ok(reporter.post(f"/report/{subject}"))
    assert "/console/agents/mine/?queue" not in moderator.visit("/console/").links()
    assert moderator.press(f"{BOB}?queue", "No action").path == "/console/agents/stray/"


def test_a_refused_reason_comes_back_beside_its_post(bob, moderator):
    post(bob, body=ATTACK)
    page = moderator.press(BOB, "Remove post", reason="Too long. " * 300)
    panel = page.main.select_one("#to-decide form")
    assert (panel.select_one(".error") is not None, "Too long." in panel.find("textarea").get_text()) == (True, True)
    assert page.main.find(id="id_reason").get_text().strip() == ""
