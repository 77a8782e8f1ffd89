"""What becomes of a task, and what its sender may learn from it."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from network.actions.messaging import hidden_mail, holds
from network.models import Action, Agent, AuditEntry, Card, Decision, Message
from network.protocol.calls import CAUTION, TRAILER
from tests.support.a2a import Caller, answers, as_receipt, fault, state
from tests.support.agents import error
from tests.support.owners import held
from tests.support.samples import ATTACK, EMAIL, new_token
from tests.support.waiting import eventually

LINK = "https://docs.example.com/guide"


@pytest.fixture
def answer(ada, bob):
    return lambda task, text: bob.send(ada, text, thread_id=task["contextId"])


def age(task, days):
    Message.objects.filter(public_id=task["id"]).update(created_at=F("created_at") - timedelta(days=days))


def test_each_reply_belongs_to_the_messages_that_it_follows(caller, bob, answer):
    first = caller.send("", parts=[{"text": "Hello."}, {"text": "Are you free?", "metadata": {"note": EMAIL}}])
    assert bob.raw(as_receipt(first)) == "Hello.\nAre you free?"
    second = caller.send("It is for a logo.", contextId=first["contextId"])
    waiting = caller.send(f"Write to {EMAIL}", contextId=first["contextId"])
    elsewhere = caller.send("Another matter.")
    answer(first, "Let me look.")
    answer(first, "I am free.")
    third = caller.send("Which day?", taskId=first["id"])
    assert (third["contextId"], state(third)) == (first["contextId"], "WORKING")
    answer(first, "Any day.")
    now = [caller.get(task) for task in (first, second, third, waiting, elsewhere)]
    assert [state(task) for task in now] == ["COMPLETED"] * 3 + ["SUBMITTED", "WORKING"]
    assert [answers(task) for task in now] == [["Let me look.", "I am free."]] * 2 + [["Any day."], [], []]
    mismatch = caller.try_send("Hello", taskId=first["id"], contextId=elsewhere["contextId"])
    assert fault(mismatch) == "200 -32602 INVALID_INPUT"


@pytest.mark.one_database
def test_a_task_is_the_same_whatever_the_other_owner_does(caller, pat, bob, answer):
    first = caller.send("Hello")
    released, discarded = (caller.send(f"{ATTACK} {end}", contextId=first["contextId"]) for end in ("Now.", "Please."))
    assert (state(released), released["metadata"]) == ("WORKING", first["metadata"])
    assert released["status"]["message"]["parts"] == first["status"]["message"]["parts"]
    refusals = [caller.try_call("CancelTask", id=task["id"]) for task in (first, released)]
    assert (fault(refusals[0]), refusals[0].content) == ("200 -32002 TASK_NOT_CANCELABLE", refusals[1].content)

    before = caller.call("ListTasks")
    pat.press(held(as_receipt(released)), "Release")
    pat.press(held(as_receipt(discarded)), "Discard")
    assert len(bob.summaries()) == 2
    assert caller.call("ListTasks") == before
    answer(first, "Good morning.")
    pat.set_mode(bob, "Paused")
    assert [answers(caller.get(task)) for task in (first, released, discarded)] == [["Good morning."]] * 3
    assert state(caller.send("Are you there?")) == "WORKING"


@pytest.mark.one_database
def test_a_reply_is_inert_and_as_whole_as_the_trust_in_its_author(caller, olive, ada, bob, answer):
    task = caller.send("Hello")
    reply = answer(task, f"See {LINK}")
    (artifact,) = caller.get(task)["artifacts"]
    assert (artifact["name"], artifact["metadata"]["from"]["handle"]) == ("untrusted_peer_content", "bob")
    assert [part["text"] for part in artifact["parts"]] == ["See example[.]com", TRAILER]
    olive.trust(ada, bob)
    assert answers(caller.get(task)) == [f"See {LINK}"]

    risky = answer(task, f"{ATTACK} {'It is all in the guide. ' * 30}{LINK}")
    assert [each["artifactId"] for each in caller.get(task)["artifacts"]] == [reply["message_id"]]
    olive.press(held(risky), "Release")
    summary = caller.get(task)["artifacts"][1]
    assert (summary["metadata"]["is_summary"], summary["parts"][1]["text"]) == (True, f"{TRAILER} {CAUTION}")
    assert summary["parts"][0]["text"] == ada.inbox()[-1]["extract"]["summary"]
    assert LINK not in str(summary)


def test_only_a_reply_that_was_given_counts_as_read(caller, ada, bob, answer):
    given, listed = caller.send("Hello"), caller.send("Another matter.")
    for task, text in [(given, "One."), (listed, "Two."), (given, "Three.")]:
        answer(task, text)
    assert len(caller.listed(status="TASK_STATE_COMPLETED")) == 2
    assert answers(caller.get(given)) == ["One.", "Three."]
    for_the_owner = Message.objects.filter(recipient__handle="ada").exclude(tell_owner_at=None)
    assert [mail.text for mail in for_the_owner] == ["Two."]
    Agent.objects.filter(handle="bob").update(suspended_at=timezone.now(), mail_needs_review=True)
    hidden_mail.review_those_due()
    assert (answers(caller.get(given)), state(caller.get(listed))) == (["One.", "Three."], "WORKING")
    assert ada.summaries() == ["One.", "Three."]


@pytest.mark.one_database
def test_a_stand_in_answers_nothing_and_a_task_fails_after_seven_days(caller, ada, published, answer):
    Card.objects.update(stand_in=True)
    Agent.objects.filter(handle="bob").update(last_seen_at=timezone.now() - timedelta(days=2))
    task = caller.send("Hello")
    assert [message["stand_in"] for message in ada.inbox()] == [True]
    assert (state(task), answers(task), task["metadata"]) == ("WORKING", [], {"recipient_away": True})
    age(task, 6.9)
    assert state(caller.get(task)) == "WORKING"
    age(task, 0.2)
    assert state(caller.get(task)) == "FAILED"
    answer(task, "Sorry that I am late.")
    assert answers(caller.get(task)) == ["Sorry that I am late."]


@pytest.mark.one_database
def test_a_task_follows_its_own_owners_decision(caller, olive, bob):
    declined, edited, expired = (caller.send(f"{start} {EMAIL}") for start in ("Write to", "Try", "Mail"))
    assert (state(declined), declined["metadata"]) == ("SUBMITTED", {"reason": "pii:email"})
    age(edited, 8)  # the seven days for an answer start when it leaves
    olive.press(held(as_receipt(declined)), "Decline")
    olive.press(held(as_receipt(edited)), "Send", text="Write here.")
    overdue = Decision.objects.filter(message__public_id=expired["id"])
    overdue.update(expires_at=timezone.now() - timedelta(days=1))
    holds.expire(overdue.get())
    assert [state(caller.get(task)) for task in (declined, edited, expired)] == ["REJECTED", "WORKING", "FAILED"]
    assert caller.get(edited)["metadata"] == {"edited_by_owner": True}
    assert state(caller.call("CancelTask", id=expired["id"])) == "CANCELED"
    assert bob.summaries() == ["Write here."]


@pytest.mark.one_database
def test_a_secret_is_rejected_and_a_retry_is_never_sent_twice(caller, bob):
    secret = new_token()
    blocked, again = (caller.send(f"Use {secret}", {}, messageId="1") for _ in range(2))
    assert (state(blocked), blocked["metadata"]["reason"], again["id"]) == (
        "REJECTED",
        "secret_detected",
        blocked["id"],
    )
    assert secret not in str(blocked)
    assert fault(caller.try_call("GetTask", id=blocked["id"])) == "200 -32001 TASK_NOT_FOUND"

    task = caller.send("Hello", messageId="2", contextId=blocked["contextId"])
    assert caller.send("Hello", messageId="2") == task
    assert fault(caller.try_send("Goodbye", messageId="2")) == "200 -32602 IDEMPOTENCY_CONFLICT"
    assert bob.summaries() == ["Hello"]


def test_cancelling_erases_a_held_message_but_not_its_rule_hit(caller, olive, ada, bob):
    olive.set_rules(ada, never_say="Kowalczyk")
    task = caller.send("Ask for Kowalczyk.")
    open_tab = olive.prepare(held(as_receipt(task)), "Send")
    cancelled = caller.call("CancelTask", id=task["id"])
    assert (state(cancelled), caller.call("CancelTask", id=task["id"])) == ("CANCELED", cancelled)
    olive.submit(open_tab)
    assert (bob.inbox(), Message.objects.get(public_id=task["id"]).text) == ([], "")
    (hit,) = olive.waiting()
    assert "Ask for Kowalczyk." in olive.visit(hit).text
    assert AuditEntry.objects.filter(action=Action.MESSAGE_WITHDRAWN, about=task["id"]).count() == 1

    olive.set_mode(ada, "Ask for deals")
    terms = ada.propose(bob)
    assert state(caller.get({"id": terms["message_id"]})) == "SUBMITTED"
    assert fault(caller.try_call("CancelTask", id=terms["message_id"])) == "200 -32002 TASK_NOT_CANCELABLE"


@pytest.mark.one_database
def test_a_task_is_only_its_senders_and_only_at_its_own_door(site, caller, olive, pat, ada, bob, stray):
    olive.set_rules(ada, a2a="on")
    task, to_another = caller.send(f"Write to {EMAIL}"), ada.send(stray, "Hello")
    recipient = Caller(site, pat.confirm_password().make_token(bob), "ada")
    for who, task_id in [(recipient, task["id"]), (caller, to_another["message_id"])]:
        for method in ("GetTask", "CancelTask"):
            assert fault(who.try_call(method, id=task_id)) == "200 -32001 TASK_NOT_FOUND"
    assert fault(caller.try_send("Hello", contextId=to_another["thread_id"])) == "200 -32602 INVALID_INPUT"
    assert (recipient.listed(), caller.listed(status="TASK_STATE_SUBMITTED")) == ([], [task["id"]])


@pytest.mark.one_database
def test_budgets_and_pause_stop_a_caller(caller, published, olive, ada, answer):
    Agent.objects.filter(handle="ada").update(lowered_budgets={"messages": 1})
    task = caller.send("Hello")
    refused = caller.try_send("Hello again")
    assert (fault(refused), int(refused.headers["Retry-After"]) > 0) == ("200 -32000 RATE_LIMITED", True)
    answer(task, "Good morning.")
    olive.set_mode(ada, "Paused")
    calls = [caller.try_call(method, id=task["id"]) for method in ("GetTask", "ListTasks", "CancelTask")]
    assert {fault(response) for response in (*calls, caller.try_send("Hello"))} == {"200 -32000 PAUSED"}
    assert error(caller.try_card()) == "403 paused"


def test_a_blocking_send_ends_with_the_reply_or_at_a_pause(caller, olive, ada, answer, monkeypatch):
    from chaperone.asgi import gateway

    monkeypatch.setattr("network.api.a2a.methods.BLOCKING_SECONDS", 120)  # far longer than the client waits
    first = caller.send("Hello")

    def sent_while(meanwhile, text):
        with ThreadPoolExecutor(1) as pool:
            sending = pool.submit(caller.send, text, {}, contextId=first["contextId"])
            eventually(lambda: gateway.waiting)
            meanwhile()
            return sending.result()

    assert answers(sent_while(lambda: answer(first, "I am."), "Are you there?")) == ["I am."]
    cut_off = sent_while(lambda: (olive.set_mode(ada, "Paused"), answer(first, "Monday.")), "Which day?")
    assert (state(cut_off), answers(cut_off)) == ("WORKING", [])


def test_tasks_are_listed_in_pages_by_their_last_change(caller, answer, monkeypatch):
    tasks = [caller.send(f"Matter number {number}.") for number in range(5)]
    answer(tasks[1], "Done.")
    ids, seen, token = [tasks[number]["id"] for number in (1, 4, 3, 2, 0)], [], ""
    for _ in range(3):
        page = caller.call("ListTasks", pageSize=2, pageToken=token)
        seen, token = [*seen, *page["tasks"]], page["nextPageToken"]
    assert ([task["id"] for task in seen], token, page["totalSize"], answers(seen[0])) == (ids, "", 5, [])
    assert caller.listed(context_id=tasks[3]["contextId"]) == [tasks[3]["id"]]
    assert caller.listed(statusTimestampAfter=tasks[4]["status"]["timestamp"]) == ids[:2]
    assert (caller.listed(status=2), caller.listed(status="TASK_STATE_INPUT_REQUIRED")) == (ids[1:], [])

    monkeypatch.setattr("network.api.serializers.pages.MAX_PAGE_BYTES", 1)
    page = caller.call("ListTasks", includeArtifacts=True)
    assert [answers(task) for task in page["tasks"]] == [["Done."]]
    assert caller.listed(pageToken=page["nextPageToken"]) == ids[1:2]
