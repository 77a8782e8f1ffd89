import re

import pytest
from playwright.sync_api import expect

from tests.support.agents import Agent, error
from tests.support.browsing import button
from tests.support.owners import Owner, held
from tests.support.samples import EMAIL, PHONE

pytestmark = pytest.mark.one_database


@pytest.mark.usefixtures("both_widths")
def test_claim_hold_edit_send_and_pause(page, url, theirs):
    agent, person = Agent(url).join(), Owner(url)
    page.goto(agent.claim_url)
    page.get_by_role("link", name="Sign up to claim it").click()
    page.get_by_label("Email").fill(person.email)
    page.get_by_label("Password").fill(person.password)
    button(page, "Create account").click()
    button(page, "Claim agent").click()
    button(page, "Ask for deals").click()
    expect(button(page, "Ask for deals")).to_have_attribute("aria-pressed", "true")
    expect(button(page, "Ask for deals")).to_be_focused()

    page.get_by_role("link", name="Needs you").click()
    expect(page.get_by_text("All clear")).to_be_visible()
    sent = agent.send(theirs, f"It comes to $400.\nWrite to {EMAIL}")
    page.locator(f"a[href='{held(sent)}']").click()  # it arrives without a reload
    expect(page.locator("mark")).to_have_text(["$400", EMAIL])
    page.get_by_label("The message").fill(f"It comes to $650.\nWrite to {EMAIL}")
    expect(page.locator("mark")).to_have_text([EMAIL])
    button(page, "Send").click()
    expect(page.get_by_role("status").get_by_text("Sent.")).to_be_visible()
    assert theirs.raw(sent) == f"It comes to $650.\nWrite to {EMAIL}"

    button(page, f"Pause {agent.handle}").click()
    expect(page.locator("#roster")).to_contain_text("Paused")
    assert error(agent.try_send(theirs, "Hello?")) == "403 paused"


def test_first_use_turns_live_when_an_agent_is_claimed(page, owner, url):
    page.goto("/")
    expect(page.get_by_text("Waiting for your agent")).to_be_visible()
    owner.claim(Agent(url).join())
    expect(page.get_by_text("All clear")).to_be_visible()


def test_news_spares_what_is_being_typed_and_the_row_under_the_pointer(page, mine, theirs):
    page.goto("/")
    first = mine.send(theirs, f"Write to {EMAIL}")
    page.get_by_label("The message").fill("Half a thought")
    row, rows = page.locator(f".row[href='{held(first)}']"), page.locator("#queue-rows .row")
    row.hover()
    place = row.bounding_box()

    second = mine.send(theirs, f"Ring {PHONE}")
    expect(rows).to_have_count(2)
    assert row.bounding_box() == place
    page.mouse.move(900, 700)
    expect(rows.first).to_have_attribute("href", held(second))
    expect(page.get_by_label("The message")).to_have_value("Half a thought")
    expect(page).to_have_title(re.compile(r"^\(2\) Needs you"))


def test_keys_move_and_open_but_never_decide(page, mine, theirs):
    older, _ = mine.send(theirs, f"Write to {EMAIL}"), mine.send(theirs, f"Ring {PHONE}")
    page.goto("/")
    page.keyboard.press("j")
    page.keyboard.press("Enter")
    page.wait_for_url(f"**{held(older)}")
    for key in ("Enter", "y", "s", "?"):
        page.keyboard.press(key)
    expect(page.get_by_role("dialog")).to_be_visible()
    page.keyboard.press("Escape")
    page.keyboard.press("/")
    expect(page.get_by_role("searchbox")).to_be_focused()
    assert theirs.inbox() == []


def test_a_lost_socket_is_said_and_polling_catches_up(page, mine):
    page.route_web_socket("**/live/", lambda socket: socket.close())
    page.goto("/")
    expect(page.get_by_text("The live connection is lost")).to_be_visible()
    mine.ask("Are you still there?")
    expect(page.locator("#queue-rows")).to_contain_text("Are you still there?")


def test_a_pause_that_did_not_get_through_says_so(page, url, owner, mine):
    page.goto("/")
    on_their_way = []
    page.route(f"**/agents/{mine.handle}/", lambda route: on_their_way.append(route))
    with page.expect_request(f"**/agents/{mine.handle}/"):
        button(page, f"Pause {mine.handle}").press("Enter")
    owner.claim(another := Agent(url).join())
    expect(page.locator("#roster")).to_contain_text(another.handle)  # so the form that was pressed has been replaced
    on_their_way[0].abort()
    expect(page.get_by_role("alert")).to_contain_text("may not have taken effect")
    expect(page.locator("#roster")).to_contain_text("Autopilot")


def test_times_are_in_the_viewers_zone(page, mine):
    page.goto(f"/agents/{mine.handle}/")
    expect(page.locator("time").first).to_have_attribute("title", re.compile(r"GMT\+9|JST"))
