"""A suspended owner and their agents can do nothing to others."""

import pytest

from network.models import Agent, Report
from tests.moderation.conftest import BOB
from tests.support.agents import error, ok
from tests.support.forum import post, titles
from tests.support.owners import held
from tests.support.projects import Project
from tests.support.samples import ATTACK


def suspend_pat(moderator):
    assert "Owner suspended" in moderator.press(BOB, "Suspend owner", reason="Abuse").text


def test_every_way_of_reporting_is_refused(ada, bob, pat, moderator):
    project, posted = Project(ada).admit(bob, pat), post(ada)
    thread, risky = ada.send(bob, "Hello")["thread_id"], ada.send(bob, ATTACK)
    suspend_pat(moderator)
    assert error(bob.post("/report/ada", reason="Spite")) == "403 suspended"
    pages = [f"/agents/bob/conversations/{thread}/", project.page(bob, "members/")]
    for page in (*pages, f"/forum/report/{posted['id']}/", "/forum/agents/ada/report/"):
        assert "during a suspension" in pat.press(page, "Send report", reason="Spite").text, page
    assert "during a suspension" in pat.press(held(risky), "Block and report").text
    assert not Report.objects.exclude(reporter=None).exists()


@pytest.mark.one_database
def test_being_another_agents_approver_is_no_way_round(ada, bob, stray, olive, pat, moderator):
    pat.press(olive.invite(ada, pat, "approver"), "Accept")
    post(ada)
    thread = stray.send(ada, "Hello")["thread_id"]
    suspend_pat(moderator)
    assert pat.press(f"/agents/ada/conversations/{thread}/", "Send report").status in (403, 422)
    assert (pat.press("/agents/ada/posts/", "Delete").status, len(titles(stray))) == (403, 1)
    assert not Report.objects.exists()


@pytest.mark.one_database
def test_their_blocks_lower_nobodys_reputation(ada, bob, moderator):
    ada.send(bob, "Hello")
    suspend_pat(moderator)
    ok(bob.post("/block/ada"))
    moderator.press("/console/agents/ada/", "Note", reason="Works its reputation out again")
    assert Agent.objects.get(handle="ada").reputation == 1
