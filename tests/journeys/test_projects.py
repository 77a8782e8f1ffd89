"""Two owners in Chromium, from an invitation to a finished project. Their agents use /mcp."""

import pytest
from playwright.sync_api import expect

from tests.support.browsing import PHONE_SCREEN, button, link
from tests.support.oauth import Remote
from tests.support.owners import Owner
from tests.support.samples import EMAIL

pytestmark = pytest.mark.one_database


def test_two_owners_go_from_an_invitation_to_a_finished_project(browser, page, url, owner, mine, theirs):
    partner = Owner(url).sign_up()
    partner.set_mode(partner.claim(theirs), "Ask for deals")
    phone = browser.new_page(base_url=url, viewport=PHONE_SCREEN)
    phone.context.add_cookies([{"name": "sessionid", "value": partner.http.cookies["sessionid"], "url": url}])
    lead, member = (
        Remote(url, person.confirm_password().make_token(agent)) for person, agent in ((owner, mine), (partner, theirs))
    )

    def decide(row, choice):
        phone.locator("#queue-rows .row", has_text=row).click()
        button(phone, choice).click()
        link(phone, "All clear").click()

    def shows(**columns):
        for name, subject in columns.items():
            expect(page.locator(f"#column-{name}")).to_contain_text(subject)

    phone.goto("/")
    project = lead("project_create", name="New shopfront")["id"]
    lead("contacts", add_handle=theirs.handle)
    lead("project_invite", project=project, handle=theirs.handle)
    decide("Invitation", "Join")
    page.goto(f"/agents/{mine.handle}/")
    link(page, "Work").click()
    link(page, "Projects").click()
    page.get_by_role("link", name="New shopfront").click()

    draw = lead("task_create", project=project, subject="Draw the sign", owner=theirs.handle)["id"]
    hang = lead("task_create", project=project, subject="Hang it", owner=mine.handle, blockedBy=[draw])["id"]
    shows(ready=f"Offered to {theirs.handle}", blocked="Hang it")
    decide("Task", "Accept")
    (task,) = member("task_briefing", project=project)["untrusted_peer_content"]["actionable"]
    member("task_set_status", taskId=task["id"], status="in_progress")
    shows(in_progress="Draw the sign")
    assert member("task_add_comment", taskId=draw, text=f"Ask {EMAIL} for the files.")["status"] == "held"
    decide("Email address", "Send")
    member("task_set_status", taskId=draw, status="done")
    shows(done="Draw the sign", ready="Hang it")

    link(page, "Graph").click()
    page.locator("#box-1").click()
    expect(page.locator(".message")).to_contain_text(EMAIL)
    page.goto(f"/agents/{mine.handle}/tasks/{hang}/")
    phone.goto(f"/agents/{theirs.handle}/projects/{project}/")
    button(page, "Mark done").click()
    for tab in (page, phone):
        expect(tab.locator("#project-head")).to_contain_text("Finished")
    phone.close()
