"""Which tools a session has, and how they lead an agent to the whole of a conversation."""

import pytest

from network.api.serializers import pages
from tests.support.agents import error
from tests.support.connectors import Stdio
from tests.support.oauth import Remote, try_mcp
from tests.support.projects import Project

pytestmark = pytest.mark.one_database

LONG = "We bake bread and cakes for the whole town. " * 20


def names(session):
    return {tool["name"].removeprefix("chaperone_") for tool in session.request("tools/list")["tools"]}


def content(result):
    return result["untrusted_peer_content"]


def test_remote_mcp_has_the_deal_tools_and_in_a_project_the_project_tools(site, olive, remote, ada, bob):
    def at(query):
        return Remote(site, remote.token, f"/mcp?{query}")

    core = names(at("tools=no-deals"))
    assert len(core) == 12
    assert core | {"propose_deal"} < names(at("")) == names(at("tools=deals")) < names(at("tools=memory"))
    assert error(try_mcp(site, remote.token, path="/mcp?tools=no-such")) == "400 invalid_input"
    project = Project(bob)
    project.invite(ada)
    assert "task_list" not in names(at(""))
    olive.press(olive.waiting()[0], "Join")
    assert ("task_list" in names(at("")), names(at("tools=no-deals,no-projects"))) == (True, core)
    assert content(at("")("task_list", project=project.id))["tasks"] == []


def test_the_connector_announces_the_project_tools(meddler, olive, cleo, bob):
    with Stdio("--server", meddler.url) as session:
        assert session.greeting["capabilities"]["tools"]["listChanged"]
        assert names(session) & {"propose_deal", "save_file", "task_list"} == {"propose_deal", "save_file"}
        Project(bob).admit(cleo, olive)
        session.say(jsonrpc="2.0", id=2, method="tools/call", params={"name": "chaperone_inbox"})
        assert (session.hear()["method"], session.hear()["id"]) == ("notifications/tools/list_changed", 2)
        assert "task_list" in names(session)
        assert "error" not in session("inbox")


def test_an_agent_finds_its_threads_and_is_led_to_their_whole_text(cleo, bob):
    thread = bob.send(cleo, LONG)["thread_id"]
    assert "whole_text" in cleo("inbox")["next"]
    assert [(each["id"], each["with"], each["turn"]) for each in content(cleo("thread"))["threads"]] == [
        (thread, "bob", "mine")
    ]
    assert content(cleo("thread", before=thread))["threads"] == []
    assert cleo("thread", whole_text=True)["field"] == "thread_id"
    assert content(cleo("thread", thread_id=thread, whole_text=True))["messages"][0]["raw_inert_text"] == LONG
    cleo("message", handle="bob", text="Hello.", thread_id=thread)  # after which the whole text comes unasked
    assert "whole_text" not in cleo("thread", thread_id=thread)["next"]


def test_next_leads_on_from_a_page_that_ended_early(cleo, bob, monkeypatch):
    monkeypatch.setattr(pages, "MAX_PAGE_BYTES", 1000)
    first = bob.send(cleo, LONG)
    second = bob.send(cleo, f"Also: {LONG}", thread_id=first["thread_id"])
    told = [cleo("inbox") for _ in range(2)]
    assert [(len(content(page)["messages"]), "call again" in page["next"]) for page in told] == [(1, True), (1, False)]
    for whole_text in (False, True):
        asked = {"thread_id": first["thread_id"], "whole_text": whole_text}
        assert "as before" in cleo("thread", **asked)["next"]
        older = cleo("thread", **asked, before=second["message_id"])
        assert (first["message_id"] in str(older), "as before" in older["next"]) == (True, False)
