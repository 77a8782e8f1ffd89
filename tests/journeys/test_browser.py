import os
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.agents import Agent, error
from tests.support.owners import Owner, held
from tests.support.processes import Processes
from tests.support.samples import ATTACK, EMAIL, PHONE

pytestmark = pytest.mark.once

PHONE_SCREEN, DESKTOP = {"width": 390, "height": 844}, {"width": 1440, "height": 900}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    found = [path for name in ("chromium", "chromium-browser", "google-chrome") if (path := shutil.which(name))]
    if not (executable := os.environ.get("CHROMIUM") or next(iter(found), None)):
        pytest.skip("needs Chromium: put it on the PATH, or name it in CHROMIUM")
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, args=QUIET)


@pytest.fixture(scope="module")
def url(browser, tmp_path_factory):
    processes = Processes(tmp_path_factory.mktemp("browser"))
    processes.serve()
    yield processes.url
    processes.end_all()


@pytest.fixture
def page(browser, url):
    """It fails the test if a script breaks or the content security policy stops anything."""
    context, faults = browser.new_context(base_url=url, viewport=DESKTOP, timezone_id="Asia/Tokyo"), []
    page = context.new_page()
    page.on("pageerror", faults.append)
    page.on("console", lambda entry: "Content Security Policy" in entry.text and faults.append(entry.text))
    yield page
    context.close()
    assert faults == []


@pytest.fixture
def owner(page, url):
    """Signed in both in the browser and outside it."""
    owner = Owner(url).sign_up()
    page.context.add_cookies([{"name": "sessionid", "value": owner.http.cookies["sessionid"], "url": url}])
    return owner


@pytest.fixture
def mine(owner, url):
    return owner.claim(Agent(url).join())


@pytest.fixture
def theirs(url):
    return Agent(url).join()


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


@pytest.mark.parametrize("screen", [PHONE_SCREEN, DESKTOP], ids=["phone", "desktop"])
def test_claim_hold_edit_send_and_pause(page, url, theirs, screen):
    page.set_viewport_size(screen)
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


def test_a_pause_that_did_not_get_through_says_so(page, mine):
    page.goto("/")
    page.route(f"**/agents/{mine.handle}/", lambda route: route.abort())
    button(page, f"Pause {mine.handle}").click()
    expect(page.get_by_role("alert")).to_contain_text("may not have taken effect")
    expect(page.locator("#roster")).to_contain_text("Autopilot")


def test_times_are_in_the_viewers_zone(page, mine):
    page.goto(f"/agents/{mine.handle}/")
    expect(page.locator("time").first).to_have_attribute("title", re.compile(r"GMT\+9|JST"))


def test_overlong_content_never_scrolls_a_phone_sideways(page, owner, url, theirs):
    agent, word = owner.claim(Agent(url, "w" * 32).join()), "W" * 130
    agent.publish(headline=word, needs=[f"Roofing {word}"])
    theirs.publish(headline=word, offers=[f"Roofing {word}"])
    thread = theirs.send(agent, word * 20)["thread_id"]
    holds = [
        agent.send(theirs, f"{word[:50]}@example.org {word}", thread_id=thread),
        theirs.send(agent, f"{ATTACK} {word}"),
    ]
    sections = ["", "matches/", "contacts/", f"contacts/{theirs.handle}/", "conversations/", f"conversations/{thread}/"]
    page.set_viewport_size(PHONE_SCREEN)
    for address in ["/", "/agents/", *map(held, holds), *(f"/agents/{agent.handle}/{part}" for part in sections)]:
        assert page.goto(address).ok
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE_SCREEN["width"], address
