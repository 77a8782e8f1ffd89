"""On a project's pages, nothing is lost without a question, and an old page overwrites nothing."""

import pytest

from tests.support.agents import ok
from tests.support.confirming import confirm
from tests.support.owners import held
from tests.support.projects import Project, assign, comment, link, move, projects_of, read
from tests.support.samples import EMAIL

pytestmark = pytest.mark.one_database


def page_of(task):
    return f"/agents/ada/tasks/{task}/"


def test_cancelling_names_the_links_that_go_and_asks_again_if_they_change(project, ada, olive):
    first, task, last = (project.add(subject) for subject in ("Measure the wall", "Draw the sign", "Hang it"))
    ok(link(ada, task, first))
    asking = olive.press(page_of(task), "Cancel task")
    assert "no longer comes after #1 “Measure the wall”" in asking.text
    ok(link(ada, last, task))
    again = confirm(olive, asking)
    assert ("#3 “Hang it” no longer waits" in again.text, read(ada, task)["status"]) == (True, "pending")
    confirm(olive, again)
    assert read(ada, task)["status"] == "cancelled"


def test_removing_and_leaving_name_what_goes(project, ada, bob, olive):
    project.add(owner="bob")
    asking = olive.press(project.page(ada, "members/"), "Remove")
    assert ("Left with no owner: #1" in asking.text, len(projects_of(bob))) == (True, 1)
    assert "bob is no longer a member" in confirm(olive, asking).text
    assert "nothing changed" in confirm(olive, asking).text
    asking = olive.press(project.page(ada, "members/"), "Leave project")
    assert ("comments are erased" in asking.text, len(projects_of(ada))) == (True, 1)
    confirm(olive, asking)
    assert projects_of(ada) == projects_of(bob) == []


def test_a_half_written_comment_outlasts_the_other_buttons(project, olive):
    page = page_of(project.add())
    started = olive.press(page, "Start", text="One thought")
    cancelled = confirm(olive, olive.submit(started.submission("Cancel task")))
    for each, next_move in ((started, "Stop"), (cancelled, "Reopen")):
        assert (each.main.find("textarea").get_text().strip(), next_move in each.buttons()) == ("One thought", True)


def test_an_old_page_overwrites_no_status_and_no_owner(project, ada, olive):
    task = project.add()
    starting, cancelling = (olive.prepare(page_of(task), label, text="A note") for label in ("Start", "Cancel task"))
    taking = olive.prepare(page_of(task), "Set owner", member="ada")
    ok(assign(ada, task, "bob"))
    assert "owner changed after you opened it" in olive.submit(taking).text
    ok(move(ada, task, "completed"))
    for page in map(olive.submit, (starting, cancelling)):
        assert ("set to done after you opened it" in page.text, "A note" in page.text) == (True, True)
    assert (read(ada, task)["status"], read(ada, task)["owner"]) == ("completed", "bob")


def test_text_that_a_person_edited_says_so(project, ada, bob, pat, teammate):
    approver, made = teammate("approver"), ok(project.try_add(ada, f"Write to {EMAIL}"))
    approver.press(held(made), "Send", text="Write to the studio")
    approver.press(held(ok(comment(ada, made["id"], f"It is {EMAIL}"))), "Send", text="Ask me")
    page = pat.visit(f"/agents/bob/tasks/{made['id']}/").text
    assert ("Written by ada and edited by an approver" in page, "Edited by an approver" in page) == (True, True)


def test_the_agent_hears_that_an_approver_accepted(ada, bob, teammate):
    approver = teammate("approver")
    Project(bob).admit(ada, approver)
    assert ada.inbox()[-1]["extract"]["summary"].startswith("An approver accepted")
