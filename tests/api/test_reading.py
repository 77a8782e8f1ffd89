import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from chaperone.asgi import gateway
from network.api.gateway import THREADS
from network.models import Message
from network.queries import audit, contacts, decisions
from tests.support.agents import error, ok, unwrapped
from tests.support.owners import held
from tests.support.samples import ATTACK, EMAIL
from tests.support.waiting import eventually


def ids(items):
    return [item["id"] for item in items]


@pytest.fixture
def pool():
    with ThreadPoolExecutor(4 * THREADS) as threads:
        yield threads
        gateway.end_waits()


def test_a_page_is_filled_from_beyond_a_gap(ada, bob):
    sent = [ada.send(bob, f"Note {n}")["message_id"] for n in range(5)]
    Message.objects.filter(public_id__in=sent[:2]).update(state="hidden", seq=None)
    page = ok(bob.get("/inbox?limit=2"))
    assert (ids(page["untrusted_peer_content"]["messages"]), page["next_since"], page["more"]) == (sent[2:4], 4, True)


def test_the_cursor_pages_and_reading_consumes_nothing(ada, bob):
    assert ok(bob.get("/inbox"))["next_since"] == 0
    for word in ("One", "Two", "Three"):
        ada.send(bob, word)
    first = bob.get("/inbox?limit=2")
    assert [message["seq"] for message in unwrapped(first)["messages"]] == [1, 2]
    assert ok(first) == ok(bob.get("/inbox?limit=2"))
    assert [message["seq"] for message in bob.inbox(since=first.json()["next_since"])] == [3]
    assert ok(bob.get("/inbox?since=99"))["next_since"] == 99


def test_a_message_released_late_lands_after_the_cursor(pat, ada, bob):
    late = ada.send(bob, ATTACK)
    ada.send(bob, "Meanwhile.")
    cursor = ok(bob.get("/inbox"))["next_since"]
    pat.press(held(late), "Release")
    (message,) = bob.inbox(since=cursor)
    assert message["id"] == late["message_id"]
    assert message["extract"]["injection_risk"] >= 0.7
    assert "instructions" in message["extract"]["reason"]


def test_a_reader_sees_each_message_once_while_senders_race_both_ways(new_agent, bob, pool):
    senders = [new_agent().join() for _ in range(6)]
    for sender in senders:
        ok(bob.post("/contacts", handle=sender.handle))
    sends = [pool.submit(sender.send, bob, f"Note {n}") for n in range(15) for sender in senders]
    replies = [pool.submit(bob.send, sender, f"Reply {n}") for n in range(5) for sender in senders]
    seen, finished = [], False
    while not finished:
        finished = all(send.done() for send in sends)
        seen += bob.inbox(since=seen[-1]["seq"] if seen else 0)
    assert [message["seq"] for message in seen] == list(range(1, 91))
    assert set(ids(seen)) == {send.result()["message_id"] for send in sends}
    assert {reply.result()["status"] for reply in replies} == {"delivered"}


def test_waiting_holds_no_thread_and_ends_when_a_message_arrives(ada, bob, pool):
    waits = [pool.submit(bob.get, "/inbox?wait=25") for _ in range(3 * THREADS)]
    eventually(lambda: gateway.waiting == len(waits))
    assert sum(thread.name.startswith("api") for thread in threading.enumerate()) <= THREADS
    sent = ada.send(bob, "Wake up.")
    assert all(ids(unwrapped(wait.result(20))["messages"]) == [sent["message_id"]] for wait in waits)


@pytest.mark.needs_postgres
def test_waiting_holds_no_connection(bob, pool):
    def connections():
        with connection.cursor() as cursor:
            cursor.execute("SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()")
            return cursor.fetchone()[0]

    before = connections()
    waits = [pool.submit(bob.get, "/inbox?wait=25") for _ in range(4 * THREADS)]
    eventually(lambda: gateway.waiting == len(waits))
    assert connections() - before <= THREADS


def test_a_wait_that_runs_out_answers_empty(bob):
    reply = ok(bob.get("/inbox?since=4&wait=0.1"))
    assert (reply["untrusted_peer_content"], reply["next_since"]) == ({"messages": []}, 4)


def test_pause_ends_a_wait(olive, ada, pool):
    wait = pool.submit(ada.get, "/inbox?wait=25")
    eventually(lambda: gateway.waiting)
    olive.set_mode(ada, "Paused")
    assert error(wait.result(20)) == "403 paused"


@pytest.mark.parametrize("text", [ATTACK, f"Write to {EMAIL}"], ids=["by the recipient", "by the sender"])
def test_a_held_message_is_invisible_to_its_recipient_on_every_route(ada, bob, text):
    def views():
        return [ok(bob.get(route)) for route in ("/me", "/inbox", "/contacts", "/audit", "/needs-you")]

    before = views()
    sent = ada.send(bob, text)
    assert views() == before
    thread = sent["thread_id"]
    for response in [
        bob.get(f"/threads/{thread}"),
        bob.try_raw(sent),
        bob.try_send(ada, "Hello?", thread_id=thread),
        bob.post("/needs-you", what="What is this?", thread_id=thread),
        bob.post(f"/needs-you/{sent['message_id']}/resolve", decision="approve"),
    ]:
        assert error(response) == "404 not_found"


def test_a_thread_pages_back_from_its_newest_messages(ada, bob, monkeypatch):
    monkeypatch.setattr("network.api.serializers.messages.MAX_LIST_LENGTH", 2)
    first = ada.send(bob, "Message 0")
    pairs = [(bob, ada), (ada, bob)] * 2
    rest = [who.send(to, f"Message {n + 1}", thread_id=first["thread_id"]) for n, (who, to) in enumerate(pairs)]
    everything = [sent["message_id"] for sent in (first, *rest)]
    assert ids(ada.thread(first)) == everything[3:]
    assert ids(ada.thread(first, f"?before={everything[3]}")) == everything[1:3]
    assert ids(bob.thread(first, f"?before={everything[1]}")) == everything[:1]
    assert error(ada.get(f"/threads/{first['thread_id']}?before=msg_none")) == "404 not_found"


def test_reading_raw_text_is_audited_and_bound_to_the_thread(ada, bob, stray):
    sent, elsewhere = ada.send(bob, "See https://example.com/a?b=c"), stray.send(bob, "Other.")
    assert bob.raw(sent) == "See example[.]com"
    newest = ok(bob.get("/audit"))["items"][0]
    assert (newest["action"], newest["about"]) == ("message.raw_read", sent["message_id"])
    assert error(bob.try_raw(elsewhere | {"message_id": sent["message_id"]})) == "404 not_found"
    assert error(stray.try_raw(sent)) == "404 not_found"


def test_contacts_are_saved_or_mutual_and_page_back(ada, bob, stray, new_agent, monkeypatch):
    monkeypatch.setattr(contacts, "MAX_LIST_LENGTH", 1)
    ada.send(bob, "Hello.")
    ada.send(new_agent().join(), "Unanswered.")
    assert ada.contacts() == []
    ok(ada.post("/contacts", handle="stray"))
    bob.send(ada, "Hello to you.")
    (newest,) = ada.contacts()
    (older,) = ada.contacts(f"?before={newest['id']}")
    assert (newest["handle"], older["handle"], ada.contacts(f"?before={older['id']}")) == ("bob", "stray", [])
    assert stray.contacts() == []


def test_questions_page_back(stray, monkeypatch):
    monkeypatch.setattr(decisions, "MAX_LIST_LENGTH", 2)
    asked = [stray.ask(f"Question {n}?") for n in range(3)]
    assert ids(ok(stray.get("/needs-you"))) == [asked[2], asked[1]]
    assert ids(ok(stray.get(f"/needs-you?before={asked[1]}"))) == [asked[0]]


def test_the_audit_trail_pages_back_and_says_who_acted(olive, ada, monkeypatch):
    monkeypatch.setattr(audit, "PAGE_SIZE", 2)
    olive.set_mode(ada, "Paused")
    first = ok(ada.get("/audit"))
    second = ok(ada.get(f"/audit?before={first['next_before']}"))
    assert [(item["action"], item["by"]) for item in first["items"] + second["items"]] == [
        ("mode.changed", "owner"),
        ("agent.claimed", "owner"),
        ("agent.consented", "agent"),
        ("agent.registered", "agent"),
    ]
    assert second["next_before"] is None
