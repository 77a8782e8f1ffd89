from datetime import timedelta

import pytest
from django.db import connection
from django.db.models import F
from django.test import Client
from django.test.utils import CaptureQueriesContext

from network.actions.maintenance import periodic
from network.actions.moderation import reports
from network.models import Agent, Case, ModerationEvent, Report
from tests.moderation.conftest import BOB, queued
from tests.support import cast, crowd
from tests.support.agents import error, ok
from tests.support.owners import held
from tests.support.samples import ATTACK, EMAIL, new_token
from tests.support.waiting import together


def test_reports_are_grouped_and_a_crowd_with_no_owners_weighs_less_than_one_person(
    moderator, olive, ada, bob, stray, new_agent
):
    for _ in range(4):
        ok(new_agent().join().post("/report/stray"))
    thread = bob.send(ada, "Buy followers now.")["thread_id"]
    for _ in range(2):
        olive.press(f"/agents/ada/conversations/{thread}/", "Send report", reason="Spam")
    assert queued(moderator) == ["bob", "stray"]
    assert list(Case.objects.order_by("-severity").values_list("reports", "severity")) == [(1, 3), (4, 1)]


def test_a_moderator_sees_the_reported_thread_and_nothing_else_and_each_look_is_logged(moderator, ada, bob, stray):
    thread = bob.send(ada, "Buy followers now.")["thread_id"]
    bob.send(ada, f"Held for its owner: {EMAIL}", thread_id=thread)
    bob.send(ada, "Another thread.")
    elsewhere = bob.send(stray, "Another contact.")["thread_id"]
    assert "Buy followers" not in moderator.visit(BOB).text
    assert error(ada.post("/report/bob", thread_id=elsewhere)) == "404 not_found"
    ok(ada.post("/report/bob", thread_id=thread))
    bob.send(ada, "Said afterwards.", thread_id=thread)
    for _ in range(2):
        text = moderator.visit(BOB).text
    assert "Buy followers now." in text
    assert not any(unseen in text for unseen in (EMAIL, "Another thread", "Another contact", "afterwards"))
    assert "Buy followers" not in moderator.http.get(BOB, headers={"HX-Request": "true"}).text
    assert ModerationEvent.objects.filter(kind="look", by__email=moderator.email).count() == 2
    assert moderator.visit(f"/agents/bob/conversations/{thread}/").status == 404


def test_evidence_outlives_its_authors_account_and_handle_for_a_stated_time(moderator, olive, pat, reported, new_agent):
    for person in (pat, olive):
        assert (
            "deleted" in person.confirm_password().press("/account/data/", "Delete account", confirm=person.email).text
        )
    new_agent("bob").join()
    (address,) = [row["href"] for row in moderator.visit("/console/").main.select("#case-rows .row")]
    assert ("Buy followers now." in moderator.visit(address).text, "Buy followers" in moderator.visit(BOB).text) == (
        True,
        False,
    )
    Report.objects.update(at=F("at") - timedelta(days=91))
    periodic.prune()
    assert "evidence was erased" in moderator.visit(address).text
    assert Report.objects.get().evidence is None


def test_signals_are_counts_and_each_is_raised_once(
    site, moderator, olive, pat, ada, bob, stray, new_agent, monkeypatch
):
    monkeypatch.setattr(reports, "FIRST_CONTACTS_IN_AN_HOUR", 5)
    for text in (new_token(), ATTACK, f"{ATTACK} Now."):
        stray.send(ada, text)
    third = cast.owned_by(cast.signed_in(site), new_agent().join())
    for other in (ada, bob, third, new_agent().join(), new_agent().join()):
        stray.send(other, "Hello.")
        ok(other.post("/block/stray"))
        periodic.sweep()
    assert sorted(Report.objects.values_list("signal", flat=True)) == ["blocks", "burst", "risky"]
    page = moderator.visit("/console/agents/stray/")
    assert ("Blocked by several owners" in page.text, "Disregard" in page.text) == (True, False)
    moderator.submit(page.submission("No action"))
    stray.send(new_agent().join(), new_token())
    periodic.sweep()
    assert queued(moderator) == []


def test_a_held_message_that_an_owner_reports_is_evidence(moderator, olive, ada, bob):
    olive.press(held(bob.send(ada, ATTACK)), "Block and report")
    assert ATTACK in moderator.visit(BOB).text


def test_of_two_moderators_at_once_one_decides_and_the_other_is_told(moderator, colleague, reported):
    forms = [
        (moderator, moderator.prepare(BOB, "Suspend", reason="Spam")),
        (colleague, colleague.prepare(BOB, "No action")),
    ]
    pages = together(*(lambda person=person, form=form: person.submit(form) for person, form in forms))
    assert sorted("Another moderator has just decided" in page.text for page in pages) == [False, True]
    assert ModerationEvent.objects.exclude(kind="look").count() == 1


def test_a_report_that_came_after_the_page_was_opened_stays_open(moderator, reported, stray):
    form = moderator.prepare(BOB, "No action")
    ok(stray.post("/report/bob"))
    moderator.submit(form)
    assert (queued(moderator), Case.objects.get().reports) == (["bob"], 1)


def test_assigning_escalating_and_going_to_the_next(moderator, colleague, admin, ada, reported, stray):
    ok(ada.post("/report/stray"))
    colleague.press(BOB, "Assign to me")
    assert (queued(colleague, "?show=mine"), queued(moderator, "?show=mine")) == (["bob"], [])
    assert colleague.press(f"{BOB}?queue", "Escalate").path == "/console/agents/stray/"
    assert "Only an administrator" in moderator.press(BOB, "Suspend", reason="Spam").text
    assert moderator.press("/console/agents/stray/?queue", "No action").path == "/console/"
    admin.press(BOB, "Warn", reason="Spam")
    assert queued(admin) == []
    assert "Only an administrator" in moderator.press(BOB, "Undo").text
    admin.press(BOB, "Undo")
    assert queued(admin, "?show=escalated") == ["bob"]


def test_the_queue_takes_as_many_queries_for_many_as_for_few(site):
    counts = []
    for size in (4, 200):
        (client := Client(headers={"Host": "127.0.0.1"})).force_login(crowd.fill_queue(size))
        with CaptureQueriesContext(connection) as queries:
            assert client.get("/console/").status_code == 200
        counts.append(len(queries))
    assert counts[0] == counts[1]


@pytest.mark.one_database
def test_a_review_does_not_read_an_agents_whole_audit_trail_while_it_holds_the_lock(ada):
    with CaptureQueriesContext(connection) as queries:
        reports.review(Agent.objects.get(handle="ada"))
    reads = [query["sql"] for query in queries if 'FROM "network_auditentry"' in query["sql"]]
    with connection.cursor() as cursor:
        steps = {step[-1] for sql in reads for step in cursor.execute(f"EXPLAIN QUERY PLAN {sql}").fetchall()}
    assert steps == {"SEARCH network_auditentry USING INDEX audit_by_action (action=? AND at>?)"}
