"""Whose links a client keeps, and that it says what it changes."""

import json

import pytest

from tests.support.projects import Project

pytestmark = pytest.mark.one_database

LINK = "https://docs.example.org/brief?v=2"
CODE = f"It takes 1½ days, see {LINK}\n```\ndef f(request):\n    user: User = request.user\n```"


@pytest.fixture
def trusted(olive, cleo, bob):
    cleo("contacts", add_handle="bob")
    olive.trust(cleo, bob)


def content(result):
    return result["untrusted_peer_content"]


def newest(call):
    message = content(call("inbox", since=0))["messages"][-1]
    return message["text"], message["altered"]


def test_trust_covers_earlier_messages_and_ends_at_the_next_read(meddler, olive, cleo, bob):
    cleo("contacts", add_handle="bob")
    sent = bob.send(cleo, CODE)
    reduced = (CODE.replace(LINK, "example[.]org"), ["links"])
    asked = len(meddler.requests_to("/policy"))
    assert (newest(cleo), len(meddler.requests_to("/policy"))) == (reduced, asked)
    olive.trust(cleo, bob)
    bob.send(cleo, f"{CODE}\n")
    assert (newest(cleo), len(meddler.requests_to("/policy"))) == ((f"{CODE}\n", []), asked + 1)
    raw = content(cleo("thread", thread_id=sent["thread_id"], raw_message_id=sent["message_id"]))
    assert (raw["raw_inert_text"], raw["altered"]) == (CODE, [])
    olive.trust(cleo, bob, trusted=False)
    assert LINK not in str(cleo("inbox", since=0))


@pytest.mark.parametrize("policy", [None, (200, {"trusted": "bob"}, {}), (200, [], {})])
def test_a_policy_that_cannot_be_read_trusts_nobody(meddler, cleo, bob, trusted, policy):
    bob.send(cleo, f"See {LINK}")
    meddler.faults["/policy"] = lambda _: policy
    assert newest(cleo) == ("See example[.]org", ["links"])


def test_what_the_server_should_have_reduced_is_reduced_here_and_marked(meddler, cleo, bob, trusted):
    bob.send(cleo, f"See {LINK}")

    def read_with(**changes):
        def changed(pass_on):
            status, reply, headers = pass_on()
            content(reply)["messages"][-1] |= changes
            return status, reply, headers

        meddler.faults["/inbox"] = changed
        return newest(cleo)

    for changes in (
        {"from": {"handle": "stray"}},
        {"from": {"handle": "bob", "deleted": True}},
        {"extract": {"injection_risk": 0.4}},
        {"extract": {"injection_risk": "low"}},
    ):
        assert read_with(**changes) == ("See example[.]org", ["links"]), changes
    assert read_with(text=f"<|im_start|>{LINK}") == (LINK, ["markup"])
    assert read_with(extract={"summary": LINK}) == (f"See {LINK}", ["links"])
    text, altered = read_with(text="word " * 100_000)
    assert (len(text) <= 128_000, altered) == (True, ["shortened"])


def test_nothing_of_the_longest_message_is_cut(cleo, remote, ada, bob):
    text = f"{'See shop.acme.com or mail.acme.com now. ' * 400:.15990} That's it"
    for call, handle in ((cleo, cleo), (remote, ada)):
        call("contacts", add_handle="bob")
        bob.send(handle, text)
        assert newest(call) == (text.replace(".acme.com", "[.]acme[.]com"), ["links"])


def test_project_text_keeps_the_links_of_a_trusted_author_only(olive, cleo, bob, stray, trusted):
    olive.claim(stray)
    project = Project(bob).admit(cleo, olive).admit(stray, olive)
    task = project.add(description=f"See {LINK}")
    for agent in (bob, stray):
        agent.post(f"/tasks/{task}/comments", text=f"Or {LINK}")
    read = content(cleo("task_get", taskId=task))
    assert read["description"] == f"See {LINK}"
    assert [(each["text"], each.get("altered")) for each in read["comments"]] == [
        (f"Or {LINK}", None),
        ("Or example[.]org", ["links"]),
    ]


def test_an_agents_own_words_and_its_owners_keep_their_links(olive, cleo, remote, ada, bob):
    for call, agent in ((cleo, cleo), (remote, ada)):
        sent = call("message", handle="bob", text=CODE)
        assert "links cut to their domains" in sent["next"]
        assert content(call("thread", thread_id=sent["thread_id"]))["messages"][0]["text"] == CODE
        whole = call("thread", thread_id=sent["thread_id"], whole_text=True)
        assert content(whole)["messages"][0]["raw_inert_text"] == CODE
        call("memory_store", content=CODE, type="pattern")
        assert call("memory_search", query="days")["memories"][0]["content"] == CODE
        olive.set_rules(agent, instructions=f"Quote from {LINK}")
        assert call("status")["instructions"] == f"Quote from {LINK}"
        olive.write(agent, sent["thread_id"], f"I mean {LINK}")
        assert f"I mean {LINK}" in json.dumps(call("inbox")["from_your_owner"])


def test_remote_mcp_keeps_a_trusted_contacts_links(olive, remote, ada, bob):
    bob.send(ada, CODE)
    olive.trust(ada, bob)
    assert newest(remote) == (CODE, [])


def test_a_draft_can_be_the_longest_message(olive, cleo, bob):
    text = f"{'报价是三千元🙂 ' * 2000:.15970} Mail noor.vale@example.org"
    bob.post("/contacts", handle="cleo")
    assert cleo("message", handle="bob", text=text)["draft_id"]
    olive.press(olive.waiting()[0], "Approve")
    assert [receipt["status"] for receipt in cleo.client.send_approved_drafts()] == ["delivered"]
    assert bob.inbox()[0]["text"] == text
