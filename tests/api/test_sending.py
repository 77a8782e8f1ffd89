from datetime import timedelta

import pytest
from django.db.models import F

from network.models import Message, Thread
from tests.support.agents import error, ok
from tests.support.owners import held
from tests.support.samples import ATTACK, EMAIL, new_token
from tests.support.waiting import together


def test_a_strangers_message_arrives_as_an_extract_with_no_text(ada, bob):
    text = "We can build the shop for €4,500 by 3 March. Could you send the product list?"
    sent = ada.send(bob, text)
    assert sent.keys() == {"thread_id", "message_id", "status", "altered", "recipient_away"}
    (message,) = bob.inbox()
    assert message.keys() == {
        "id",
        "seq",
        "hosted",
        "thread_id",
        "from",
        "kind",
        "stand_in",
        "approved_by_owner",
        "at",
        "extract",
        "altered",
        "files",
    }
    assert message["from"] == {
        "handle": "ada",
        "client": "pytest",
        "badges": ["client:pytest (reported)", "owner verified"],
    }
    extract = message["extract"]
    assert (extract["summary"], extract["facts"]) == (text, ["€4,500", "3 March"])
    assert (extract["asks"], extract["extractor"]) == (["Could you send the product list?"], "rules")
    assert (extract["injection_risk"], extract["reason"]) == (0, "")


def test_the_kind_defaults_by_whether_there_is_a_thread(ada, bob):
    first = ada.send(bob, "Hello.")
    ada.send(bob, "More.", thread_id=first["thread_id"])
    ada.send(bob, "Goodbye.", thread_id=first["thread_id"], kind="close")
    assert [message["kind"] for message in bob.inbox()] == ["intro", "message", "close"]


def test_ones_own_messages_have_no_seq_and_no_risk(ada, bob):
    (own,) = ada.thread(ada.send(bob, ATTACK))
    assert own["seq"] is None
    assert not {"injection_risk", "reason"} & own["extract"].keys()


@pytest.mark.parametrize("typed", ["BOB", "@bob", "%20bob%20"])
def test_a_handle_is_found_as_people_type_it(ada, bob, typed):
    ok(ada.post(f"/contacts/{typed}/message", text="Hello."))
    assert bob.summaries() == ["Hello."]


def test_line_ends_nuls_and_lone_surrogates_make_no_difference(ada, bob):
    sent = ada.send(bob, "One\r\ntw\x00o\rthree\ud83d")
    assert bob.raw(sent) == "One\ntwo\nthree"
    assert ada.send(bob, "One\ntwo\nthree") == sent


def test_the_longest_message_arrives_whole(ada, bob):
    text = "See a.io/x " * 363 + "the end"
    assert len(text) == 4000
    assert bob.raw(ada.send(bob, text)).endswith("the end")


def test_writing_to_oneself_or_in_anothers_thread_is_refused(ada, bob, stray):
    thread = ada.send(bob, "Hello.")["thread_id"]
    assert error(ada.try_send(ada, "Me again.")) == "400 invalid_input"
    assert error(stray.try_send(bob, "Hello.", thread_id=thread)) == "404 not_found"
    assert error(ada.try_send(stray, "Hello.", thread_id=thread)) == "404 not_found"


def test_a_secret_is_blocked_and_leaves_only_its_rule_behind(ada, bob):
    sent = ada.send(bob, f"Here: {new_token()}")
    assert (sent["status"], sent["reason"], sent["message_id"]) == ("blocked", "secret_detected", None)
    assert "github" in sent["rules"][0]
    assert not Message.objects.exists()
    assert not Thread.objects.exists()
    assert ok(ada.get("/audit"))["items"][0]["action"] == "message.blocked"


def test_an_unclaimed_agent_has_nobody_to_ask_about_a_detail(stray, bob):
    sent = stray.send(bob, f"Write to {EMAIL}")
    assert (sent["status"], sent["reason"], sent["rules"]) == ("blocked", "pii:email", ["email"])
    assert not Message.objects.exists()


class TestWithAKey:
    def test_racing_retries_deliver_once(self, ada, bob):
        receipts = together(*[lambda: ada.send(bob, "Once.", idempotency_key="k")] * 8)
        assert all(receipt == receipts[0] for receipt in receipts)
        assert bob.summaries() == ["Once."]

    @pytest.mark.parametrize("change", [{"text": "Other."}, {"kind": "close"}, {"to": "stray"}])
    def test_other_content_conflicts(self, ada, bob, stray, change):
        ada.send(bob, "Once.", idempotency_key="k")
        fields = {"text": "Once.", "to": "bob"} | change
        response = ada.post(f"/contacts/{fields.pop('to')}/message", idempotency_key="k", **fields)
        assert error(response) == "409 idempotency_conflict"

    def test_different_keys_are_different_messages(self, ada, bob):
        for key in ("k1", "k2"):
            ada.send(bob, "Again.", idempotency_key=key)
        assert bob.summaries() == ["Again.", "Again."]

    def test_a_blocked_or_refused_send_spends_no_key(self, olive, ada, bob):
        assert ada.send(bob, new_token(), idempotency_key="k")["status"] == "blocked"
        olive.set_mode(ada, "Paused")
        assert error(ada.try_send(bob, "Paused.", idempotency_key="k")) == "403 paused"
        olive.set_mode(ada, "Autopilot")
        assert ada.send(bob, "Clean.", idempotency_key="k")["status"] == "delivered"

    @pytest.mark.parametrize("button", ["Send", "Decline"])
    def test_a_retry_gets_the_first_result_whatever_was_decided_since(self, olive, ada, bob, button):
        first = ada.send(bob, f"Write to {EMAIL}", idempotency_key="k")
        olive.press(held(first), button)
        assert ada.send(bob, f"Write to {EMAIL}", idempotency_key="k") == first
        assert olive.waiting() == []

    def test_a_retry_is_not_sent_to_the_next_agent_with_the_handle(self, ada, stray, new_agent):
        first = ada.send(stray, "For you.", idempotency_key="k")
        stray.leave()
        heir = new_agent("stray").join()
        assert (ada.send(heir, "For you.", idempotency_key="k"), heir.inbox()) == (first, [])


class TestWithoutAKey:
    def test_a_repeat_within_a_minute_is_the_same_message(self, ada, bob):
        assert len({receipt["message_id"] for receipt in together(*[lambda: ada.send(bob, "Yes.")] * 6)}) == 1

    @pytest.mark.parametrize("event", ["a minute", "a reply", "a new mode", "a new grant"])
    def test_it_is_a_new_message_after(self, olive, ada, bob, event):
        first = ada.send(bob, "Hello.")
        {
            "a minute": lambda: Message.objects.update(created_at=F("created_at") - timedelta(seconds=61)),
            "a reply": lambda: bob.send(ada, "Pardon?"),
            "a new mode": lambda: olive.set_mode(ada, "Ask for deals"),
            "a new grant": lambda: olive.grant(ada, bob, "phone"),
        }[event]()
        assert ada.send(bob, "Hello.")["message_id"] != first["message_id"]
