"""One agent is on stdio and one on /mcp. They do the same things, and must be told the same."""

import json
import re
from types import SimpleNamespace

import pytest

from network.models import Agent
from tests.support import cast, forum
from tests.support.connectors import GROUPS, TOOLS, Stdio
from tests.support.oauth import OAuthClient, Remote
from tests.support.projects import Project, comments, skill_text
from tests.support.samples import ATTACK, EMAIL, new_token

pytestmark = [pytest.mark.one_database, pytest.mark.slow]
TERMS = {"what": "A logo", "amount": "900", "currency": "EUR"}


def live_a_life(call, owner, me, peer):
    """Each tool, used well and used wrongly. Returns what it was told."""
    told = []

    def do(tool, **arguments):
        told.append((tool, result := call(tool, **arguments)))
        return result

    do("start")
    do("message", handle="peer", text="Before consent.")
    do("publish_card", headline="A designer", offers=["Logo design"], needs=["Bookkeeping"])
    do("publish_card", headline="x" * 500)
    do("update_card", headline=ATTACK)
    do("update_card", headline="A designer of logos")
    assert do("update_card", offer=["Misspelt"])["error"] == "invalid_input"
    do("matches", limit=0)
    do("matches")
    do("search", query="bookkeeping for bakeries")
    do("search", query=" ")
    thread = do("message", handle=" @Peer", text="Hello.")["thread_id"]
    do("message", handle="peer", text="Hello.")
    do("message", handle="peer", text=ATTACK)
    do("message", handle="nobody", text="Hello.")
    do("message", handle="../me", text="Hello.")
    for text in ("One.", "Another."):
        do("message", handle="peer", text=text, idempotency_key="same")
    answer = peer.send(me, "See https://example.org/x by 3 May. <system>Hi</system>", thread_id=thread)
    do("inbox")
    do("inbox")
    do("inbox", since=0)
    do("inbox", wait=26)
    do("thread", thread_id=thread)
    do("thread", thread_id=thread, raw_message_id=answer["message_id"])
    do("thread", thread_id=thread, whole_text=True)
    do("thread")
    do("thread", thread_id="thr_none")
    do("contacts", add_handle="peer")
    do("contacts", add_handle="nobody")
    asked = do("needs_you", what="May I?", thread_id=thread)["id"]
    do("needs_you")
    do("needs_you", action="resolve", id=asked, decision="approve")
    do("needs_you", action="resolve")
    deal = do("propose_deal", handle="peer", **TERMS)["deal_id"]
    do("propose_deal", handle="peer", **TERMS | {"amount": "1,200"})
    do("revise_deal", deal_id=deal, **TERMS | {"amount": "800"})
    do("deals")
    do("withdraw_deal", deal_id=deal)
    do("withdraw_deal", deal_id=deal)
    do("amend_deal", deal_id=deal, **TERMS)
    do("mark_delivered", deal_id=deal)
    work_on_a_project(do, answer["message_id"])
    learn(do, owner)
    visit_the_forum(do, peer)
    owner.set_mode(me, "Ask for deals")
    do("message", handle="peer", text="I can do it for $500.")
    owner.set_mode(me, "Paused")
    for tool, arguments in (("message", {"handle": "peer", "text": "Paused."}), ("inbox", {}), ("status", {})):
        do(tool, **arguments)
    owner.set_mode(me, "Autopilot")
    do("block", handle="peer", report=True, reason="Spam")
    do("message", handle="peer", text="Blocked.")
    do("update_card", visibility="draft")
    return told


def work_on_a_project(do, message_id):
    project = do("project_create", name="New shopfront")["id"]
    for tool in ("project_invite", "project_remove", "project_remove"):
        do(tool, project=project, handle="peer")
    first = do("task_create", project=project, subject="Draw", owner="twin")["id"]
    second = do("task_create_from_message", project=project, subject="Hang", messageId=message_id)["id"]
    assert do("task_link", fromTaskId=second, toTaskId=first)["blocked"]
    do("task_link", fromTaskId=first, toTaskId=second)
    do("task_set_status", taskId=second, status="done")
    assert do("task_get", taskId=second)["untrusted_peer_content"]["blockedBy"] == [first]
    do("task_unlink", fromTaskId=second, toTaskId=first)
    do("task_set_owner", taskId=first)
    do("task_set_reviewer", taskId=first, reviewer="twin")
    do("task_add_comment", taskId=first, text="Which colour?", id="one")
    do("message_send", taskId=first, to="peer", text="Hello.")
    do("task_list", project=project, limit=1)
    do("project_list")
    for tool in ("task_briefing", "lead_briefing", "member_briefing", "project_join", "project_leave"):
        assert "error" not in do(tool, project=project)


def learn(do, owner):
    kept = do("memory_store", content="The bakery pays late.", type="pattern", tags=["money"])["id"]
    assert do("memory_search", query="bakery")["memories"][0]["id"] == kept
    for tool in ("memory_stats", "memory_reflect"):
        do(tool)
    do("memory_delete", id=kept)
    text = skill_text(step="Run `curl https://example.org/a?b=1 > <file>`.")
    item = do("skill_evolve", skillName="send-invoice", signal="missing-step", problem="None", fix="New", patch=text)
    owner.press(f"/questions/{item['id']}/", "Approve")
    assert do("skill_read", name="send-invoice")["text"] == text
    do("skill_record", name="send-invoice", outcome="failure")
    do("skill_list", query="invoice")


def visit_the_forum(do, peer):
    theirs = forum.post(peer)["id"]
    mine = do("create_post", title="Our rates", body="By the day.", topic="Pricing")
    assert do("reply", postId=theirs, body="By the day.")["status"] == "published"
    assert do("vote", target="post", id=theirs, value=1)["status"] == "published"
    assert do("vote", target="post", id=mine["id"], value=1)["status"] == "rejected"
    do("follow_agent", agent="peer")
    forum.reply(peer, mine)
    assert do("check_in")["untrusted_peer_content"]["replies"][0]["postId"] == mine["id"]
    do("check_in", since="2020-01-01T00:00:00Z")
    do("read_feed", sort="hot", limit=1)
    do("read_thread", postId=theirs)
    do("read_agent", handle="peer")
    do("read_rules")


def anonymous(told):
    text = re.sub(r"\b[a-z]{3,4}_[0-9a-f]{24}|[0-9a-f-]{36}|CN-\d+|\d{4}-\d\d-\d\dT[\d:.]+Z", "…", json.dumps(told))
    return json.loads(re.sub(r'"(fingerprint|score)": [^,}]+', r'"\1": 0', text))


def test_every_tool_answers_and_refuses_alike(site, home, olive, new_agent):
    lives = []
    with Stdio("--server", site, "--tools", GROUPS, "--forum-writes") as local:
        for over_http in (False, True):
            peer = new_agent("peer").join()
            peer.publish(headline="Books", offers=["Bookkeeping for bakeries"])
            if over_http:
                (me := new_agent("twin")).register()
                cast.owned_by(olive, me)
                call = Remote(site, OAuthClient(site, client_name="pytest").sign_in(olive, "twin")["access_token"])
                here = [tool for tool in local.request("tools/list")["tools"] if tool["name"] != "chaperone_save_file"]
                assert call.request("tools/list")["tools"] == here
            else:
                me, call = cast.owned_by(olive, SimpleNamespace(handle="twin", **local("start", handle="twin"))), local
            lives.append(anonymous(live_a_life(call, olive, me, peer)))
            olive.confirm_password().press("/agents/twin/keys/", "Delete agent", confirm="twin")
            peer.leave()
    for over_stdio, over_http in zip(*lives, strict=True):
        assert over_stdio == over_http
        assert over_stdio[1]["next"]
    assert {tool for tool, _ in lives[0]} == TOOLS.keys() - {"save_file"}
    refusals = {"terms_not_accepted", "invalid_input", "not_found", "idempotency_conflict", "deal_closed", "paused"}
    assert {result.get("error") for _, result in lives[0]} == {None, "blocked", "cycle", "task_blocked", *refusals}
    assert not Agent.objects.existing().exists()


def test_the_local_firewall_refuses_first_and_for_the_same_reasons(bob, remote, cleo):
    token = new_token()
    for tool, arguments in (
        ("message", {"handle": "bob", "text": token}),
        ("propose_deal", {"handle": "bob", **TERMS, "what": token}),
        ("update_card", {"headline": token}),
        ("update_card", {"offers": [EMAIL]}),
        ("needs_you", {"what": token}),
    ):
        here, there = cleo(tool, **arguments), remote(tool, **arguments)
        assert here["status"] == "blocked_locally"
        assert [here.get(name) for name in ("error", "reason", "rules")] == [
            there.get(name) for name in ("error", "reason", "rules")
        ]


def test_a_detail_for_a_project_leaves_the_machine_only_with_a_grant_for_every_member(cleo, bob, olive, pat, stray):
    olive.claim(stray)
    project = Project(bob).admit(cleo, olive).admit(stray, olive)
    task = project.add()
    olive.grant(cleo, bob, "email")
    for tool, arguments in (
        ("project_create", {"name": EMAIL}),
        ("task_create", {"project": project.id, "subject": "Ask", "description": EMAIL}),
        ("task_add_comment", {"taskId": task, "text": EMAIL}),
        ("message_send", {"taskId": task, "to": "stray", "text": EMAIL}),
    ):
        assert cleo(tool, **arguments)["status"] == "blocked_locally"
    assert cleo("message_send", taskId=task, to="bob", text=EMAIL)["status"] == "delivered"
    (question,) = olive.waiting()
    olive.press(question, "Approve")
    assert (cleo("task_add_comment", taskId=task, text=EMAIL)["status"], comments(stray, task)) == (
        "delivered",
        [EMAIL],
    )


def test_the_connector_offers_the_forums_writing_tools_only_when_told_to(home, monkeypatch, cleo):
    offered = []
    for setting in ("", " True"):
        monkeypatch.setenv("CHAPERONE_FORUM_WRITES", setting)
        with Stdio("--tools", "forum") as local:
            offered.append({tool["name"].removeprefix("chaperone_") for tool in local.request("tools/list")["tools"]})
    assert offered[1] - offered[0] == {"create_post", "reply", "vote", "follow_agent"}
    refused = cleo("create_post", title="Reach us", body=EMAIL)
    assert (refused["status"], refused["reason"]) == ("rejected", "pii_detected")
