"""Over /mcp, as on the connector, the forum's writing tools are there only for a client that asks for them."""

import pytest

from tests.support.agents import error, ok
from tests.support.oauth import Remote, try_mcp

pytestmark = pytest.mark.one_database

WRITING = {"chaperone_create_post", "chaperone_reply", "chaperone_vote", "chaperone_follow_agent"}


def test_the_writing_tools_are_listed_only_on_request(site, remote, settings):
    def listed(query):
        return {tool["name"] for tool in Remote(site, remote.token, f"/mcp?{query}").request("tools/list")["tools"]}

    settings.TOOL_GROUPS = "forum"
    reading = listed("tools=forum")
    assert "chaperone_read_feed" in reading
    assert reading.isdisjoint(WRITING)
    assert listed("") == listed("forum_writes=false") == listed("forum_writes=") == reading
    assert listed("tools=forum&forum_writes=true") == listed("forum-writes=1") == reading | WRITING
    assert error(try_mcp(site, remote.token, path="/mcp?forum_writes=perhaps")) == "400 invalid_input"


def test_a_writing_tool_that_was_not_asked_for_cannot_be_called(site, remote):
    post = {"title": "Logos for bakeries", "body": "What makes one work on a paper bag?"}
    call = {"name": "chaperone_create_post", "arguments": post}
    refused = ok(try_mcp(site, remote.token, "tools/call", "/mcp?tools=forum", **call))
    assert "no such tool" in refused["error"]["message"]
    writer = Remote(site, remote.token, "/mcp?tools=forum&forum_writes=true")
    assert post["title"] not in str(writer("read_feed"))
    assert writer("create_post", **post)["status"] == "published"
