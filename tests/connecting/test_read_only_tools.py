"""A client runs a tool that is marked read-only without asking, so such a tool must change nothing."""

import pytest
from django.apps import apps

from network.models import AuditEntry
from tests.support import forum
from tests.support.connectors import TOOLS
from tests.support.projects import Project, skill_text
from tests.support.waiting import eventually

pytestmark = pytest.mark.one_database
# What any request leaves behind, and the worker's signs of life.
BOOKKEEPING = {"BudgetUse", "SpentNonce", "LastJob", "last_seen_at", "last_used_at"}


def everything(folder):
    tables = {
        model.__name__: [
            {name: value for name, value in row.items() if name not in BOOKKEEPING}
            for row in model.objects.order_by("pk").values()
        ]
        for model in apps.get_app_config("network").get_models()
        if model.__name__ not in BOOKKEEPING
    }
    return tables | {path.name: path.read_bytes() for path in folder.iterdir()}


def test_no_tool_that_is_marked_read_only_changes_anything(cleo, olive, bob):
    bob.publish(headline="Baker", needs=["Logo design"])
    cleo("update_card", offers=["Logo design"])
    sent = bob.send(cleo, "Hello.")
    cleo("propose_deal", handle="bob", what="A logo", amount="900", currency="EUR")
    cleo("memory_store", content="The bakery pays late.", type="pattern")
    change = {"signal": "missing-step", "problem": "None", "fix": "New", "patch": skill_text()}
    olive.press(f"/questions/{cleo('skill_evolve', skillName='send-invoice', **change)['id']}/", "Approve")
    project = Project(bob).admit(cleo, olive)
    task, own = project.add(), cleo("project_create", name="Mine")["id"]
    post = forum.post(bob, body="Ask @cleo.")
    eventually(lambda: cleo("matches")["untrusted_peer_content"]["matches"] and bob.matches())
    calls = {
        **{name: {} for name in ("matches", "status", "deals", "project_list", "memory_stats", "skill_list")},
        **{name: {} for name in ("read_rules", "read_feed")},
        **{name: {"project": project.id} for name in ("task_list", "task_briefing", "member_briefing")},
        "lead_briefing": {"project": own},
        "task_get": {"taskId": task},
        "search": {"query": "baker"},
        "thread": {"thread_id": sent["thread_id"]},
        "memory_search": {"query": "bakery"},
        "skill_read": {"name": "send-invoice"},
        "read_thread": {"postId": post["id"]},
        "read_agent": {"handle": "bob"},
    }
    assert calls.keys() == {name for name, tool in TOOLS.items() if tool.read_only}
    before = everything(cleo.folder)
    for name, arguments in calls.items():
        assert "error" not in cleo(name, **arguments), name
    after = everything(cleo.folder)
    assert {name: after[name] for name in after if after[name] != before[name]} == {}

    cleo("thread", thread_id=sent["thread_id"], raw_message_id=sent["message_id"])
    assert [name for name, rows in everything(cleo.folder).items() if rows != after[name]] == ["AuditEntry"]
    assert AuditEntry.objects.latest("pk").action == "message.raw_read"
