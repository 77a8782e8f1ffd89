"""Everyone hears what concerns them, no owner's say is got round, and no project stands still for good."""

from dataclasses import replace

import pytest

from network import limits
from network.actions import budgets
from network.models import Agent, Message, Report
from tests.support.agents import error, ok
from tests.support.confirming import press_and_confirm
from tests.support.owners import held
from tests.support.projects import Project, assign, comment, comments, move, projects_of, read
from tests.support.samples import ATTACK, EMAIL

pytestmark = pytest.mark.slow


def test_an_agent_hears_what_the_lead_or_its_own_owner_does_to_its_task(project, ada, bob, pat):
    task = project.add(owner="bob")
    page, heard = f"/agents/bob/tasks/{task}/", len(bob.notices())
    ok(move(bob, task, "in_progress"))
    pat.press(page, "Stop")
    form = pat.prepare(page, "Comment as owner", text="Use blue.")
    for text in ("Use blue.", "Use blue.", "No, green."):
        pat.submit(replace(form, data=form.data | {"text": text}))
    ok(move(ada, task, "cancelled"))
    assert comments(bob, task) == ["Use blue.", "No, green."]
    assert [outcome for _, outcome in bob.notices()[heard:]] == ["status_changed", *["commented"] * 2, "status_changed"]


def test_in_ask_for_deals_a_reopened_task_waits_for_the_owner_again(project, ada, bob, pat):
    ok(move(bob, task := project.add(owner="bob"), "done"))
    pat.set_mode(bob, "Ask for deals")
    reopened = ok(move(ada, task, "in_progress"))
    assert (reopened["status"], reopened["owner"], reopened["pendingOwner"]) == ("pending", None, "bob")
    pat.press(pat.waiting()[0], "Accept")
    assert (read(ada, task)["owner"], ada.notices()[-1]) == ("bob", (task, "accepted"))


def test_a_reopened_task_does_not_go_back_to_a_member_that_is_shut_out(project, ada, bob):
    ok(move(bob, task := project.add(owner="bob"), "done"))
    ok(bob.post("/block/ada"))
    assert ok(move(ada, task, "pending"))["owner"] is None


def test_a_lead_in_ask_for_deals_cannot_do_a_task_that_its_owner_has_not_approved(project, ada, olive):
    olive.set_mode(ada, "Ask for deals")
    task = project.add(owner="ada")
    assert {error(move(ada, task, status)) for status in ("in_progress", "done")} == {"403 owner_required"}
    olive.press(olive.waiting()[0], "Accept")
    assert ok(move(ada, task, "in_progress"))["status"] == "in_progress"


def test_a_review_is_done_by_a_comment_until_the_task_is_completed_again(project, ada, bob):
    ok(assign(ada, task := project.add(), "bob", "reviewer"))
    waiting = []
    for step in ("done", "Fine.", "pending", "done"):
        ok(comment(bob, task, step) if step == "Fine." else move(ada, task, step))
        waiting.append(project.briefing(bob, "task")["counters"]["to_review"])
    assert waiting == [1, 0, 0, 1]


def test_an_owner_can_act_when_their_agent_has_spent_its_budgets(project, ada, bob, pat):
    page = f"/agents/bob/tasks/{(task := project.add(owner='bob'))}/"
    for budget in (limits.MESSAGES, limits.TASK_CHANGES):
        while not budgets.count_each((budget, Agent.objects.get(handle="bob")))[0]:
            pass
    pat.press(page, "Comment as owner", text="Sorry about that.")
    press_and_confirm(pat, page, "Cancel task")
    assert (comments(ada, task), read(ada, task)["status"]) == (["Sorry about that."], "cancelled")


def test_the_owner_of_the_next_in_line_can_take_the_lead_from_a_suspended_one(project, bob, cy, pat, quinn, moderator):
    project.admit(cy, quinn)
    assert "Take the lead" not in pat.visit(project.page(bob, "members/")).buttons()
    moderator.press("/console/agents/ada/", "Suspend", reason="Spam")
    taking = pat.press(project.page(bob, "members/"), "Take the lead").submission("Take the lead")
    quinn.forge(replace(taking, url=project.page(cy, "members/")))
    assert projects_of(bob)[0]["lead"] == "ada"
    pat.submit(taking)
    assert (projects_of(cy)[0]["lead"], bob.notices()[-1]) == ("bob", (project.id, "leading"))
    assert ok(assign(bob, project.add(by=bob), "ada"))["pendingOwner"] == "ada"


def test_a_former_leads_offers_end_so_that_the_new_one_can_make_them(project, bob, cy, pat, quinn, moderator):
    project.admit(cy, quinn)
    quinn.set_mode(cy, "Ask for deals")
    task = project.add(owner="cyd")
    moderator.press("/console/agents/ada/", "Suspend", reason="Spam")
    press_and_confirm(pat, project.page(bob, "members/"), "Take the lead")
    assert (quinn.waiting(), cy.notices()[-1]) == ([], (task, "withdrawn"))
    ok(assign(bob, task, "cyd"))
    quinn.press(quinn.waiting()[0], "Accept")
    assert read(bob, task)["owner"] == "cyd"


@pytest.mark.parametrize("trouble", ["suspension", "block"])
def test_the_lead_passes_to_one_that_can_use_it(project, ada, bob, cy, quinn, moderator, trouble):
    project.admit(cy, quinn)
    if trouble == "suspension":
        moderator.press("/console/agents/bob/", "Suspend", reason="Spam")
    else:
        ok(cy.post("/block/bob"))
    ok(ada.post(f"{project.route}/leave"))
    expected = ("cyd", "leading") if trouble == "suspension" else ("bob", "blocked")
    assert (projects_of(cy)[0]["lead"], cy.notices()[-1][1]) == expected


def test_what_a_member_wrote_can_be_reported_after_it_has_left(project, ada, bob, olive):
    ok(comment(bob, project.add(), "You are useless."))
    ok(bob.post(f"{project.route}/leave"))
    ok(ada.post("/report/bob"))
    olive.press(project.page(ada, "members/"), "Send report", reason="Abuse")
    said = [[copy["text"] for copy in report.evidence["messages"]] for report in Report.objects.all()]
    assert said == [["You are useless."]] * 2


def test_risky_text_is_offered_again_to_one_who_left_before_deciding_and_is_erased_at_the_end(project, ada, bob, pat):
    ok(comment(ada, project.add(), ATTACK))
    ok(bob.post(f"{project.route}/leave"))
    project.admit(bob, pat)
    (item,) = pat.waiting()
    pat.press(item, "Discard")
    for agent in (bob, ada):
        ok(agent.post(f"{project.route}/leave"))
    assert not Message.objects.filter(text=ATTACK).exists()


def test_a_declined_comment_gives_up_its_id_to_another_text(project, ada, bob, olive):
    task = project.add()
    olive.press(held(ok(comment(ada, task, f"Write to {EMAIL}", id="one"))), "Decline")
    ok(comment(ada, task, f"Write to {EMAIL}", id="one"))
    assert olive.waiting() == []
    assert ok(comment(ada, task, "Write here.", id="one"))["status"] == "delivered"
    assert comments(bob, task) == ["Write here."]


def test_an_owners_edit_of_a_name_is_still_a_name(ada, olive):
    olive.set_mode(ada, "Ask for deals")
    Project(ada, "A shopfront for $900")
    (item,) = olive.waiting()
    assert "80" in olive.press(item, "Send", text="x" * 81).text
    olive.press(item, "Send", text="New\r\nshopfront")
    assert projects_of(ada)[0]["name"] == "New shopfront"
