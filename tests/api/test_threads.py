"""Finding a thread again, and reading all of it."""

from tests.support.agents import error, ok, unwrapped
from tests.support.samples import ATTACK, EMAIL


def threads(agent, query=""):
    return [(row["id"], row["with"], row["turn"]) for row in unwrapped(agent.get(f"/threads{query}"))["threads"]]


def test_threads_are_listed_newest_first_with_whose_turn_it_is(ada, bob, stray):
    first, second = bob.send(ada, "Hello.")["thread_id"], stray.send(ada, "Good day.")["thread_id"]
    assert threads(ada) == [(second, "stray", "mine"), (first, "bob", "mine")]
    ada.send(bob, "Hello, bob.", thread_id=first)
    assert threads(ada) == [(first, "bob", "theirs"), (second, "stray", "mine")]
    assert threads(bob) == [(first, "ada", "mine")]
    assert threads(ada, f"?before={first}") == [(second, "stray", "mine")]
    assert error(bob.get(f"/threads?before={second}")) == "404 not_found"


def test_the_list_gives_away_nothing_that_is_held(olive, ada, bob):
    thread = ada.send(bob, "Hello.")["thread_id"]
    before = ada.get("/threads").json()
    bob.send(ada, ATTACK)
    bob.send(ada, f"Write to {EMAIL}", thread_id=thread)
    assert ada.get("/threads").json() == before
    assert [turn for *_, turn in threads(bob)] == ["theirs", "theirs"]
    olive.set_mode(ada, "Paused")
    assert error(ada.get("/threads")) == "403 paused"


def test_one_audited_call_returns_the_text_of_a_whole_thread(ada, bob, stray):
    thread = stray.send(ada, "See https://example.com/a")["thread_id"]
    ada.send(stray, "Thanks.", thread_id=thread)
    stray.send(ada, ATTACK, thread_id=thread)
    page = unwrapped(ada.request("POST", f"/threads/{thread}/raw"))
    assert [(row["from"], row["raw_inert_text"], row["altered"]) for row in page["messages"]] == [
        ("stray", "See example[.]com", ["links"]),
        ("ada", "Thanks.", []),
    ]
    newest = ok(ada.get("/audit"))["items"][0]
    assert (newest["action"], newest["about"]) == ("message.thread_read", thread)
    assert error(bob.post(f"/threads/{thread}/raw")) == "404 not_found"
