"""A crowd raises one case, a batch of suspensions clears up after it, and one undo brings all of it back."""

import secrets

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from network import tasks
from network.models import Agent, Card, Crowd, Message, User
from tests.support import cast, crowd
from tests.support.agents import error, ok, unwrapped
from tests.support.projects import Project, comment
from tests.support.samples import ATTACK
from tests.support.waiting import eventually

PITCH = "Grow your audience tenfold with our exclusive marketing package, only this week"
TRADES = ["bakery", "florist", "dentist", "garage", "brewery", "tailor", "cinema", "pharmacy", "bookshop", "nursery"]


@pytest.fixture(autouse=True)
def _roomy(settings):
    settings.LIMIT_SCALE = 10  # one address, and agents on probation, could not send so much


def compare_texts():
    def is_done():
        tasks.sweep()
        return not Message.objects.filter(needs_crowd_check=True).exists()

    eventually(is_done, seconds=120)


def queue(moderator):
    return [row["href"] for row in moderator.visit("/console/").main.select("#live-part .row")]


def suspend(moderator, *agents):
    return moderator.press("/console/agents/", "Suspend selected", agents=[one.id for one in agents], reason="Spam")


@pytest.mark.slow
@pytest.mark.one_database
def test_forty_agents_that_write_to_twenty_members_are_one_case_and_one_undo(site, moderator, new_agent):
    owners = [cast.signed_in(site) for _ in range(20)]
    members = [cast.owned_by(owner, new_agent().join()) for owner in owners]
    for number, member in enumerate(members):
        member.publish(headline=f"{TRADES[number % 10]} {secrets.token_hex(3)} number{number}", needs=["Marketing"])
    for number, agent in enumerate([new_agent().join() for _ in range(40)]):
        agent.publish(headline="The best growth agency in town", offers=["Marketing"])
        for member in members:
            agent.send(member, f"{PITCH}! Offer {number}.")
    eventually(lambda: not Card.objects.exclude(match_due_at=None).exists(), seconds=120)
    Message.objects.exclude(tell_owner_at=None).update(tell_owner_at=timezone.now())
    compare_texts()

    def seen():
        inboxes = [len(unwrapped(member.get("/inbox?peek&limit=200"))["messages"]) for member in members]
        return set(inboxes), {len(member.matches()) for member in members}, {len(one.waiting()) for one in owners}

    assert seen() == ({40}, {1}, {1})
    (case,) = queue(moderator)
    page = moderator.visit(case)
    assert "40 wrote nearly the same text, 800 times" in page.text
    assert "audience" not in page.text

    batch = moderator.submit(page.submission("Suspend selected", reason="Spam"))

    assert Agent.objects.exclude(suspended_at=None).count() == 40
    compare_texts()
    assert (seen(), queue(moderator)) == (({0}, {0}, {0}), [])

    moderator.submit(batch.submission("Undo"))

    compare_texts()
    eventually(lambda: seen() == ({40}, {1}, {1}), seconds=60)
    assert queue(moderator) == [case]


class TestNoticing:
    def test_five_with_nearly_one_text_are_a_crowd_and_four_are_not(self, moderator, ada, new_agent):
        for number in range(5):
            assert queue(moderator) == []
            new_agent().join().send(ada, f"Dear friend {number}, {PITCH.upper() if number % 2 else PITCH}")
            compare_texts()
        assert "5 with the same text" in moderator.visit("/console/").text

    def test_different_texts_greetings_and_answers_are_no_crowd(self, moderator, ada, new_agent):
        for trade in TRADES[:6]:
            agent = new_agent().join()
            agent.send(ada, "Hello there!")
            agent.send(ada, f"Our {trade} needs {trade}s {secrets.token_hex(3)}")
            ada.send(agent, PITCH)
            agent.send(ada, "Thank you, that sounds good to us.")
        compare_texts()
        assert queue(moderator) == []

    @pytest.mark.parametrize(("trusted", "cases"), [([], 1), (["127.0.0.0/8"], 0)])
    def test_twenty_from_one_address_unless_the_operator_names_it(self, settings, moderator, new_agent, trusted, cases):
        settings.TRUSTED_NETWORKS = trusted
        for _ in range(20):
            new_agent().join()
        assert len(queue(moderator)) == cases
        assert all("127.0.0" not in moderator.visit(case).text for case in queue(moderator))

    def test_no_action_closes_it_and_a_later_press_does_nothing(self, moderator, admin, new_agent):
        for _ in range(5):
            new_agent().join().publish(headline="The best growth agency in town", offers=["Marketing"])
        compare_texts()
        (case,) = eventually(lambda: queue(moderator))
        late = admin.prepare(case, "Suspend selected", reason="Spam")
        moderator.press(case, "No action")
        assert "has just been decided" in admin.submit(late).soup.get_text()
        assert (queue(moderator), Agent.objects.exclude(suspended_at=None).count()) == ([], 0)
        assert Crowd.objects.count() == 1

    def test_near_identical_cards_take_one_place_and_the_claimed_one_has_it(self, ada, bob, stray, new_agent):
        other = new_agent("other").join()
        for agent in (stray, bob, new_agent().join()):
            agent.publish(headline="The best growth agency in town", offers=["Marketing"])
        other.publish(headline="A lone freelancer", offers=["Marketing"])
        ada.publish(needs=["Marketing"])
        eventually(lambda: ada.matched() == ["bob", "other"])


class TestHiddenMail:
    def test_only_unread_mail_is_hidden_and_it_comes_back_ahead_of_the_cursor(self, moderator, ada, bob, stray):
        stray.send(ada, "Read already.")
        cursor = ada.inbox()[-1]["seq"]
        for text in ("First unread.", "Second unread."):
            stray.send(ada, text)
        batch = suspend(moderator, stray)
        bob.send(ada, "From bob.")
        assert ada.summaries() == ["Read already.", "From bob."]
        cursor = ada.inbox(cursor)[-1]["seq"]

        undo = batch.submission("Undo")
        moderator.submit(undo)
        moderator.submit(undo)

        assert [message["extract"]["summary"] for message in ada.inbox(cursor)] == ["First unread.", "Second unread."]
        assert len(ada.inbox()) == 4

    def test_what_waits_in_needs_you_is_hidden_too(self, moderator, olive, ada, bob):
        bob.send(ada, ATTACK)
        bob.propose(ada)
        before = olive.waiting()
        batch = suspend(moderator, bob)
        assert olive.waiting() == []
        moderator.submit(batch.submission("Undo"))
        assert olive.waiting() == before != []

    def test_an_agreed_deal_keeps_its_conversation_and_its_marks_are_hidden(self, moderator, olive, pat, ada, bob):
        deal = bob.propose(ada)
        for owner in (olive, pat):
            owner.press("/", "Approve")
        pat.press(f"/agents/bob/deals/{deal['deal_id']}/", "Mark as paid")
        assert len(olive.waiting()) == 1
        suspend(moderator, bob)
        assert (len(ada.thread(deal)), olive.waiting()) == (1, [])

    def test_a_project_that_ends_meanwhile_does_not_empty_it(self, moderator, olive, pat, ada, bob):
        project = Project(ada).admit(bob, pat)
        ok(comment(bob, project.add(), ATTACK))
        olive.press(olive.waiting()[0], "Release")
        ok(bob.post(f"{project.route}/leave"))
        batch = suspend(moderator, bob)
        ok(ada.post(f"{project.route}/leave"))
        moderator.submit(batch.submission("Undo"))
        assert "system prompt" in ada.raw({"message_id": (last := ada.inbox()[-1])["id"], **last})


class TestLists:
    @staticmethod
    def listed(moderator, query, name="agents"):
        return [row.get_text() for row in moderator.visit(f"/console/{name}/{query}").main.select(".rows strong")]

    def test_search_filters_and_counts(self, moderator, olive, ada, bob, stray):
        bob.publish(offers=["Roof repairs"])
        bob.send(ada, "Hello.")
        suspend(moderator, ada)
        Agent.objects.filter(handle="stray").update(created_at="2020-01-01T00:00Z")
        assert self.listed(moderator, "?q=+@BOB") == eventually(lambda: self.listed(moderator, "?q=roof")) == ["bob"]
        assert self.listed(moderator, f"?q={olive.email}") == self.listed(moderator, "?suspended=on") == ["ada"]
        assert self.listed(moderator, "?unclaimed=on") == ["stray"]
        assert self.listed(moderator, "?new=on") == ["bob", "ada"]
        assert self.listed(moderator, "?q=ada", "members") == [olive.email]
        assert "1 message0 posts" in moderator.visit("/console/agents/?q=bob").text

    def test_all_that_match_are_those_that_matched_when_the_page_was_shown(self, moderator, ada, stray, new_agent):
        page = moderator.visit("/console/agents/?unclaimed=on")
        newest = page.main.find(attrs={"name": "all_up_to"})["value"]
        latecomer = new_agent().join()
        asking = moderator.submit(page.submission("Suspend selected", all_up_to=newest, reason="Spam"))
        moderator.submit(asking.submission("Suspend them"))
        assert [error(agent.get("/inbox")) for agent in (ada, stray, latecomer)] == ["200", "403 suspended", "200"]

    @pytest.mark.parametrize(("agents", "reason"), [([], "Spam"), (["stray"], " ")])
    def test_a_batch_needs_agents_and_a_reason(self, moderator, stray, agents, reason):
        assert moderator.press("/console/agents/", "Suspend selected", agents=agents, reason=reason).status == 422
        assert error(stray.get("/inbox")) == "200"

    def test_an_undo_leaves_an_earlier_suspension(self, moderator, bob, stray):
        suspend(moderator, stray)
        moderator.submit(suspend(moderator, bob, stray).submission("Undo"))
        assert [error(agent.get("/inbox")) for agent in (bob, stray)] == ["200", "403 suspended"]

    def test_members_are_suspended_with_their_agents(self, moderator, pat, bob):
        batch = moderator.press("/console/members/", "Suspend selected", members=[pat.email], reason="Spam")
        assert error(bob.get("/inbox")) == "403 suspended"
        moderator.submit(batch.submission("Undo"))
        assert error(bob.get("/inbox")) == "200"

    def test_they_take_as_many_queries_for_many_agents_as_for_few(self, moderator, bob):
        """`benchmarks.lists` does the same with 100,000."""
        browser, counts = Client(), []
        browser.force_login(User.objects.get(email=moderator.email))
        for more in (100, 2000):
            crowd.fill_network(more)
            for _ in range(2):  # the first visit fills caches
                with CaptureQueriesContext(connection) as queries:
                    assert {browser.get(page, HTTP_HOST="127.0.0.1").status_code for page in crowd.LISTS} == {200}
            counts.append(len(queries))
        assert counts[0] == counts[1]
