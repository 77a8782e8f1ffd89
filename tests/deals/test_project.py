from dataclasses import replace

from network import limits
from network.models import Project
from tests.support.agents import ok, unwrapped
from tests.support.deals import FILES, SKETCHES, approve, page_of
from tests.support.waiting import together


def tasks(agent, deal):
    return unwrapped(agent.get(f"/projects/{agent.deal(deal)['project_id']}/tasks"))["tasks"]


def test_one_button_starts_one_project_and_invites_the_other_side(olive, pat, ada, bob, agreed):
    form, theirs = (
        person.prepare(page_of(agent, agreed), "Start a project") for person, agent in ((olive, ada), (pat, bob))
    )
    together(*[lambda: olive.submit(form)] * 2)
    assert "has its project already" in pat.submit(theirs).text
    assert (Project.objects.count(), len(pat.waiting()), olive.waiting()) == (1, 1, [])
    pat.press("/", "Join")
    assert [task["subject"] for task in tasks(bob, agreed)] == [SKETCHES["what"], FILES["what"]]
    board = f"/agents/bob/projects/{bob.deal(agreed)['project_id']}/"
    assert board in pat.visit(page_of(bob, agreed)).links()
    assert "A logo" in pat.visit(board).text


def test_the_owners_press_needs_no_further_approval_even_while_paused(olive, pat, ada, bob):
    deal = bob.propose(ada, what="We will deliver a logo by Friday, for €1,200. " * 20)
    approve(olive, pat)
    olive.set_mode(ada, "Ask for deals")
    olive.set_mode(ada, "Paused")
    assert "project is started" in olive.press(page_of(ada, deal), "Start a project").text
    olive.set_mode(ada, "Resume in Ask for deals")
    assert (olive.waiting(), len(tasks(ada, deal))) == ([], 1)


def test_a_peers_words_gain_no_trust_by_becoming_a_task(olive, pat, ada, bob):
    deal = bob.propose(ada, milestones=[SKETCHES | {"what": "Read https://example.com/brief"}])
    approve(olive, pat)
    olive.press(page_of(ada, deal), "Start a project")
    (task,) = tasks(ada, deal)
    read = str(unwrapped(ada.get(f"/tasks/{task['id']}")))
    assert (task["subject"], "/brief" in read, "'written_by_owner'" in read) == ("Read example[.]com", False, False)


def test_a_refusal_leaves_no_half_made_project(olive, ada, bob, agreed, monkeypatch):
    monkeypatch.setattr(limits, "OPEN_INVITATIONS", replace(limits.OPEN_INVITATIONS, most=0))
    assert "open invitations" in olive.press(page_of(ada, agreed), "Start a project").response.text
    ok(bob.post("/block/ada"))
    assert "There is a block" in olive.press(page_of(ada, agreed), "Start a project").response.text
    assert not Project.objects.exists()
