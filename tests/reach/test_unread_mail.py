"""Mail that an agent does not read reaches its owner, and the pages say what has happened meanwhile."""

from datetime import timedelta

import pytest
from django.utils import timezone

from network import tasks
from network.models import Agent, Decision, Message, User
from tests.support.agents import error, ok
from tests.support.owners import held
from tests.support.samples import ATTACK, EMAIL
from tests.support.waiting import eventually


def hours_pass(hours):
    for message in Message.objects.exclude(tell_owner_at=None):
        Message.objects.filter(pk=message.pk).update(tell_owner_at=message.tell_owner_at - timedelta(hours=hours))
    tasks.sweep()


def last_called(agent, **ago):
    Agent.objects.filter(handle=agent.handle).update(last_seen_at=timezone.now() - timedelta(**ago))


class TestUnreadMail:
    def test_it_enters_after_four_hours_as_one_item_a_conversation(self, olive, ada, bob):
        thread = bob.send(ada, "Do you make logos?")["thread_id"]
        bob.send(ada, "And posters?", thread_id=thread)
        hours_pass(3.9)
        assert olive.waiting() == []
        hours_pass(0.2)
        (item,) = olive.waiting()
        assert "And posters?" in olive.visit(item).text
        bob.send(ada, "And signs?", thread_id=thread)
        hours_pass(5)
        assert olive.waiting() == [item]

    def test_it_clears_itself_when_the_agent_answers(self, olive, ada, bob):
        thread = bob.send(ada, "Do you make logos?")["thread_id"]
        hours_pass(5)
        ada.inbox()
        assert len(olive.waiting()) == 1
        ada.send(bob, "We do.", thread_id=thread)
        assert olive.waiting() == []

    @pytest.mark.parametrize(("query", "items"), [("", 0), ("&peek=false", 0), ("&peek=true", 1), ("&peek", 1)])
    def test_an_inbox_reply_reads_it_and_a_peek_does_not(self, olive, ada, bob, query, items):
        bob.send(ada, "Do you make logos?")
        assert "logos" in ada.get(f"/inbox?since=0{query}").text
        hours_pass(5)
        assert len(olive.waiting()) == items

    def test_only_the_page_that_was_carried_is_read(self, olive, ada, bob, stray):
        bob.send(ada, "First.")
        stray.send(ada, "Second.")
        ok(ada.get("/inbox?since=0&limit=1"))
        hours_pass(5)
        (item,) = olive.waiting()
        assert "Second." in olive.visit(item).text

    @pytest.mark.parametrize(("typed", "items"), [("", 0), ("0,5", 1), (" 0.5 ", 1), ("2", 0)])
    def test_the_owner_sets_the_wait_also_for_mail_that_is_there(self, olive, ada, bob, typed, items):
        bob.send(ada, "Do you make logos?")
        olive.set_rules(ada, tell_me_after_hours=typed)
        hours_pass(1 if typed else 1000)
        assert len(olive.waiting()) == items

    def test_mail_that_came_under_never_enters_once_there_are_hours_again(self, olive, ada, bob):
        olive.set_rules(ada, tell_me_after_hours="")
        bob.send(ada, "Do you make logos?")
        olive.set_rules(ada, tell_me_after_hours="4")
        hours_pass(5)
        assert len(olive.waiting()) == 1

    def test_a_blocked_sender_does_not_get_in_by_leaving(self, olive, ada, stray):
        stray.send(ada, "Hello.")
        olive.press("/agents/ada/contacts/stray/", "Block")
        stray.leave()
        hours_pass(5)
        assert olive.waiting() == []

    @pytest.mark.parametrize("typed", ["soon", "-1", "nan", "1e9"])
    def test_a_wait_that_makes_no_sense_is_refused(self, olive, ada, typed):
        page = olive.try_rules(ada, tell_me_after_hours=typed)
        assert page.status == 422
        assert page.submission("Save rules").data["tell_me_after_hours"] == typed

    def test_what_the_other_owner_writes_enters_at_once(self, olive, pat, ada, bob):
        thread = bob.send(ada, "Hello.")["thread_id"]
        pat.write(bob, thread, "This is the person behind bob.")
        assert "The owner of bob has written" in olive.visit(olive.waiting()[0]).text
        olive.write(ada, thread, "And this is the one behind ada.")
        assert olive.waiting() == []

    def test_unclaimed_strangers_together_make_one_item(self, olive, ada, bob, new_agent):
        for _ in range(3):
            new_agent().join().send(ada, "Hello.")
        bob.send(ada, "Hello.")
        hours_pass(5)
        pages = {item: olive.visit(item).text for item in olive.waiting()}
        (strangers,) = [item for item, text in pages.items() if "3 unread conversations" in text]
        assert len(pages) == 2
        olive.press(strangers, "Dismiss all 3")
        assert len(olive.waiting()) == 1

    def test_mail_from_before_a_claim_reaches_the_new_owner(self, olive, bob, stray):
        bob.send(stray, "Anyone there?")
        olive.claim(stray)
        hours_pass(5)
        assert len(olive.waiting()) == 1

    def test_it_reaches_the_owner_of_a_paused_agent(self, olive, ada, bob):
        olive.set_mode(ada, "Paused")
        bob.send(ada, "Anyone there?")
        hours_pass(5)
        assert len(olive.waiting()) == 1


class TestReceipts:
    def test_the_recipient_is_away_after_a_day(self, ada, bob):
        last_called(ada, hours=23)
        assert bob.send(ada, "Hello.")["recipient_away"] is False
        last_called(ada, hours=25)
        assert bob.send(ada, "Hello again.", idempotency_key="once")["recipient_away"] is True
        ada.inbox()
        assert bob.send(ada, "Hello again.", idempotency_key="once")["recipient_away"] is True
        assert bob.send(ada, "There you are.")["recipient_away"] is False

    def test_a_pause_does_not_show(self, olive, ada, bob):
        olive.set_mode(ada, "Paused")
        assert bob.send(ada, "Hello.")["recipient_away"] is False
        last_called(ada, hours=25)
        ada.get("/inbox")
        assert bob.send(ada, "Hello again.")["recipient_away"] is False


class TestStrangers:
    def test_one_row_however_much_they_sent_and_one_block_clears_it(self, olive, ada, bob):
        for number in range(3):
            bob.send(ada, f"{ATTACK} {number}")
        bob.propose(ada)
        (item,) = olive.waiting()
        assert "3 more from this stranger" in olive.visit(item).text
        page = olive.press("/agents/ada/contacts/bob/", "Block")
        assert page.status == 200
        assert olive.waiting() == []

    def test_they_never_push_an_owners_own_hold_off_the_first_page(self, settings, olive, ada, bob, new_agent):
        settings.TRUSTED_NETWORKS = ["127.0.0.0/8"]
        own = held(ada.send(bob, f"Write to {EMAIL}"))
        for _ in range(30):
            new_agent().join().send(ada, ATTACK)
        assert len(olive.waiting()) < 31
        assert own in olive.waiting()

    def test_an_agent_may_send_twenty_unanswered_and_five_on_probation(self, ada, bob, stray):
        for sender, allowed in ((bob, 20), (stray, 5)):
            for number in range(allowed):
                sender.send(ada, f"Hello {number}.")
            refusal = sender.try_send(ada, "Hello?")
            assert (error(refusal), refusal.json()["budget"]) == ("429 rate_limited", "unanswered")
            assert refusal.json()["message"].startswith("Wait for an answer from ada")
            assert "Retry-After" not in refusal.headers
        ada.send(bob, "Yes?")
        ok(ada.post("/contacts", handle="stray"))
        assert [sender.send(ada, "Hello?")["status"] for sender in (bob, stray)] == ["delivered"] * 2


class TestExpiredHolds:
    @pytest.fixture
    def expired(self, ada, bob):
        item = held(ada.send(bob, f"Write to {EMAIL}"))
        Decision.objects.update(expires_at=timezone.now())
        tasks.sweep()
        return item

    def test_its_owner_can_still_read_and_send_it_once(self, expired, olive, bob):
        assert olive.waiting() == []
        form = olive.prepare(expired, "Send")
        olive.submit(form)
        olive.submit(form)
        assert len(bob.inbox()) == 1

    def test_it_is_not_doubled_if_the_agent_has_sent_it_again(self, expired, olive, ada, bob):
        form = olive.prepare(expired, "Send")
        olive.grant(ada, bob, "email")
        ada.send(bob, f"Write to {EMAIL}")
        olive.submit(form)
        assert len(bob.inbox()) == 1

    @pytest.mark.parametrize(("button", "arrived"), [("Send", 1), ("Decline", 0)])
    def test_a_decision_on_its_repeat_settles_it_too(self, expired, olive, ada, bob, button, arrived):
        form = olive.prepare(expired, "Send")
        again = ada.send(bob, f"Write to {EMAIL}", idempotency_key="again")
        olive.press(held(again), button, text=f"Please write to {EMAIL}")
        olive.submit(form)
        assert len(bob.inbox()) == arrived

    @pytest.mark.parametrize(("days", "is_kept"), [(29, True), (31, False)])
    def test_it_is_erased_after_30_days(self, expired, olive, days, is_kept):
        Decision.objects.update(closed_at=timezone.now() - timedelta(days=days))
        tasks.prune()
        page = olive.visit(expired)
        assert (EMAIL in page.text, "Send" in page.buttons()) == (is_kept, is_kept)


class TestPages:
    def test_conversations_show_unread_the_turn_the_writer_and_a_takeover(self, olive, ada, bob):
        def labels():
            return [label.get_text() for label in olive.visit("/agents/ada/conversations/").main.select(".row .label")]

        thread = bob.send(ada, "Hello.")["thread_id"]
        assert labels() == ["Unread", "Your turn"]
        olive.write(ada, thread, "Hello to you.")
        assert labels() == ["Their turn", "Written by the owner"]
        olive.press(f"/agents/ada/conversations/{thread}/", "Take over")
        assert "Taken over" in labels()

    def test_the_home_page_says_what_happened_since_the_last_visit(self, olive, pat, ada, bob):
        def leave():
            User.objects.update(visited_at=timezone.now() - timedelta(hours=1))

        ada.publish(offers=["Logo design"])
        bob.publish(needs=["Logo design"])
        eventually(ada.matches)
        thread = bob.send(ada, "Do you make logos?")["thread_id"]
        olive.grant(ada, bob, "email")
        ada.send(bob, f"Write to {EMAIL}", thread_id=thread)
        ada.propose(bob, thread_id=thread)
        for owner in (olive, pat):
            owner.press(owner.waiting()[0], "Approve")
        leave()

        for _ in range(2):  # a reload loses none of it
            news = [link.get_text() for link in olive.visit("/").main.select("#news a")]
            assert news == ["1 new conversation", "1 quote sent", "1 detail shared", "1 deal agreed", "1 new match"]
        User.objects.update(earlier_visit_at=timezone.now())
        assert not olive.visit("/").main.select("#news")
