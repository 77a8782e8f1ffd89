"""A live update never replaces, moves or deselects what a person is about to press, is typing in or is reading."""

import itertools
import os
import threading
from contextlib import contextmanager, suppress

import pytest
from playwright.sync_api import TimeoutError as BrowserTimeout
from playwright.sync_api import expect

from tests.support.agents import Agent, ok
from tests.support.browsing import PHONE_SCREEN, button, link
from tests.support.owners import Owner, held
from tests.support.projects import Project, move
from tests.support.samples import EMAIL, PHONE

pytestmark = pytest.mark.one_database

PRESSES = int(os.environ.get("PRESSES", "5"))


@pytest.fixture(scope="module")
def server_settings():
    return {"CHAPERONE_LIMIT_SCALE": "100"}


@pytest.fixture
def phone(browser, url, owner):
    context = browser.new_context(base_url=url, viewport=PHONE_SCREEN, has_touch=True, is_mobile=True)
    context.add_cookies([{"name": "sessionid", "value": owner.http.cookies["sessionid"], "url": url}])
    yield context.new_page()
    context.close()


@contextmanager
def chatter(sender, recipient, **fields):
    """Three messages a second."""
    stop = threading.Event()

    def send():
        for number in itertools.takewhile(lambda _: not stop.wait(1 / 3), itertools.count()):
            sender.try_send(recipient, f"Update number {number}.", **fields)

    (thread := threading.Thread(target=send)).start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def conversation(mine, theirs):
    thread = theirs.send(mine, "Could you quote for a logo?")["thread_id"]
    return thread, f"/agents/{mine.handle}/conversations/{thread}/"


@pytest.mark.parametrize("name", ["Pause all", "Pause {}"])
def test_every_slow_press_on_pause_takes_effect(page, owner, mine, theirs, name):
    with chatter(mine, theirs):
        for _ in range(PRESSES):
            page.goto("/agents/")
            page.mouse.move(*centre(button(page, name.format(mine.handle))))
            page.mouse.down()
            # A live update falls within the press. If one came just as the press began, the page asks for no other.
            with suppress(BrowserTimeout), page.expect_response("**/agents/", timeout=5000):
                pass
            page.wait_for_timeout(50)
            page.mouse.up()
            expect(page.locator("#roster")).to_contain_text("Paused")
            assert mine.policy()["level"] == "paused"
            owner.set_mode(mine, "Autopilot")


def test_selected_text_and_the_composer_stay_put_while_messages_arrive(page, mine, theirs):
    thread, address = conversation(mine, theirs)
    page.goto(address)
    page.locator("blockquote").first.select_text()
    theirs.send(mine, "Second.", thread_id=thread)
    expect(page.locator("blockquote")).to_have_count(2)
    assert page.evaluate("String(getSelection())") == "Could you quote for a logo?"

    (composer := page.get_by_label("Your message")).click()
    page.keyboard.type("Half a")
    place = centre(composer)
    for number in range(6):
        theirs.send(mine, f"More, {number}.", thread_id=thread)
    expect(page.locator("blockquote")).to_have_count(8)
    page.keyboard.type(" thought")
    expect(composer).to_have_value("Half a thought")
    assert centre(composer) == pytest.approx(place, abs=2)


def test_on_a_phone_no_row_moves_until_asked(phone, mine):
    def remember(text):
        ok(mine.post("/memories", content=text, type="pattern"))

    remember("The bakery opens at six.")
    phone.goto(f"/agents/{mine.handle}/memory/")
    place = centre(button(phone, "Delete"))
    remember("Invoices go out on Fridays.")
    expect(button(phone, "Delete")).to_have_count(2)
    assert centre(button(phone, "Delete").first) == place
    expect(rows := phone.locator("main [data-rows] > *")).to_contain_text(["bakery", "Invoices"])
    button(phone, "Show the latest").tap()
    expect(rows).to_contain_text(["Invoices", "bakery"])


def test_on_a_phone_the_visible_pause_is_the_pages_and_the_strip_keeps_its_place(phone, url, owner, theirs):
    last = max((owner.claim(Agent(url).join()) for _ in range(5)), key=lambda agent: agent.handle)
    phone.goto(f"/agents/{last.handle}/")
    expect(button(phone, f"Pause {last.handle}")).to_be_in_viewport(ratio=1)
    phone.locator("#roster").evaluate("strip => strip.scrollLeft = 400")
    last.send(theirs, "Hello.")
    expect(phone.locator("main")).to_contain_text("Sent a message")
    assert phone.locator("#roster").evaluate("strip => strip.scrollLeft") == 400


def test_needs_you_highlights_the_item_in_the_pane_and_drops_what_was_decided_elsewhere(page, owner, mine, theirs):
    first = mine.send(theirs, f"Write to {EMAIL}")
    page.goto("/")
    second = mine.send(theirs, f"Ring {PHONE}")
    expect(page.locator("#queue-rows .row")).to_have_count(2)
    expect(page.locator(".row[aria-current]")).to_have_attribute("href", held(first))
    expect(page.get_by_label("The message")).to_have_value(f"Write to {EMAIL}")
    owner.press(held(first), "Decline")
    expect(link(page, "Next item")).to_be_visible()
    expect(button(page, "Send")).to_have_count(0)
    owner.press(held(second), "Decline")
    expect(page.get_by_role("heading", name="All clear")).to_be_visible()


def test_an_edit_outlasts_the_decision_of_its_item_elsewhere(page, owner, mine, theirs):
    page.goto(held(sent := mine.send(theirs, f"Write to {EMAIL}")))
    page.get_by_label("The message").fill("Half a thought")
    owner.press(held(sent), "Decline")
    expect(page.get_by_text("Your text is still here to copy")).to_be_visible()
    expect(page.get_by_label("The message")).to_have_value("Half a thought")
    expect(button(page, "Send")).to_be_disabled()


def test_an_open_deal_says_when_approve_has_become_final(page, url, mine, theirs):
    other = Owner(url).sign_up()
    other.claim(theirs).propose(mine)
    page.goto("/")
    page.get_by_text("Declining?").click()
    page.get_by_label("Note for").fill("Too dear?")
    expect(page.get_by_text("you can withdraw")).to_be_visible()
    other.press("/", "Approve")
    expect(page.get_by_text("Approve makes the deal stand")).to_be_visible()
    expect(page.get_by_label("Note for")).to_have_value("Too dear?")


def test_a_button_whose_meaning_changes_under_the_pointer_waits_a_moment(page, owner, mine, theirs):
    _, address = conversation(mine, theirs)
    page.goto(address)
    page.get_by_label("Your message").fill("Half a thought")
    button(page, "Take over").hover()
    page.evaluate("new MutationObserver(() => turn.ariaDisabled && turn.click()).observe(turn, {attributes: true})")
    owner.press(address, "Take over")
    expect(button(page, "Hand back")).to_be_enabled()
    assert "Hand back" in owner.visit(address).buttons()
    button(page, "Hand back").click()
    expect(button(page, "Take over")).to_be_visible()
    theirs.send(mine, "Anyone there?", thread_id=address.split("/")[-2])
    expect(page.get_by_text("Anyone there?").first).to_be_visible()
    expect(page.get_by_label("Your message")).to_have_value("Half a thought")


@pytest.mark.parametrize("noticed_by", ["a live update", "pressing Send"])
def test_an_edit_outlasts_the_end_of_its_session(page, owner, mine, theirs, noticed_by):
    page.goto(held(sent := mine.send(theirs, f"Write to {EMAIL}")))
    page.get_by_label("The message").fill("Half a thought")
    page.context.clear_cookies(name="sessionid")
    if noticed_by == "pressing Send":
        button(page, "Send").click()
    else:
        mine.ask("Anyone there?")
        link(page, "Sign in to go on").click()
    page.get_by_label("Email").fill(owner.email)
    page.get_by_label("Password").fill(owner.password)
    button(page, "Sign in").click()
    expect(page.get_by_label("The message")).to_have_value("Half a thought")
    button(page, "Send").click()
    expect(page.get_by_text("Sent.", exact=True)).to_be_visible()
    assert theirs.raw(sent) == "Half a thought"


def test_a_draft_outlasts_another_forms_button_and_goes_once_it_is_sent(page, mine, theirs):
    page.goto(conversation(mine, theirs)[1])
    page.get_by_label("Your message").fill("Half a thought")
    page.get_by_text(f"Report {theirs.handle}").click()
    button(page, "Send report").click()
    expect(page.get_by_text("Reported.")).to_be_visible()
    expect(page.get_by_label("Your message")).to_have_value("Half a thought")
    button(page, "Send as owner").click()
    expect(page.get_by_text("Written by its owner")).to_be_visible()
    page.wait_for_load_state()
    expect(page.get_by_label("Your message")).to_have_value("")


def test_on_a_phone_a_forms_error_is_scrolled_into_view_and_outlasts_news(phone, mine, theirs):
    phone.goto(held(mine.send(theirs, f"Write to {EMAIL}." + "\nAnd more." * 30)))
    phone.get_by_label("Allow any email").check()
    phone.get_by_label("Until").fill("2020-01-01")
    button(phone, "Send").tap()
    expect(error := phone.get_by_text("That day is over")).to_be_in_viewport(ratio=1)
    mine.ask("Anyone there?")
    expect(phone.locator("#to-home .count")).to_have_text("2")
    expect(error).to_be_in_viewport(ratio=1)


def test_saving_a_match_keeps_its_place_on_the_screen(phone, url, mine):
    for _ in range(6):
        Agent(url).join().publish(needs=["Harpsichord tuning"])
    mine.publish(offers=["Harpsichord tuning"])
    phone.goto(f"/agents/{mine.handle}/matches/")
    expect(button(phone, "Save")).to_have_count(6)
    row = phone.locator(f"#{phone.locator('#match-rows > li').nth(3).get_attribute('id')}")
    row.evaluate("row => row.scrollIntoView({block: 'center'})")
    top = row.bounding_box()["y"]
    button(row, "Save").tap()
    expect(button(row, "Mark won")).to_be_visible()
    phone.wait_for_function(
        "([row, top]) => Math.abs(row.getBoundingClientRect().top - top) < 3", arg=[row.element_handle(), top]
    )


def test_a_phone_reaches_the_console_and_large_text_keeps_labels_apart(phone, server, owner, mine):
    server.make_sole_administrator(owner.email)
    phone.goto(f"/agents/{mine.handle}/")
    expect(phone.locator("#to-console")).to_be_in_viewport(ratio=1)
    phone.evaluate("document.documentElement.style.fontSize = '150%'")
    for tabs in (".tabs a", ".places a:visible"):
        spans = phone.locator(tabs).evaluate_all(
            """links => links.map(link => {
                const words = document.createRange();
                words.selectNodeContents(link.querySelector('span') ?? link);
                return words.getBoundingClientRect().toJSON();
            })"""
        )
        neighbours = [(one, other) for one, other in itertools.pairwise(spans) if other["top"] < one["bottom"]]
        assert min(other["left"] - one["right"] for one, other in neighbours) >= 8


def test_a_selection_does_not_keep_a_label_that_has_become_false(page, owner, mine):
    mine.publish(headline="Potter")
    page.goto(address := f"/agents/{mine.handle}/card/")
    page.locator("#visibility").evaluate("button => getSelection().selectAllChildren(button.closest('section'))")
    owner.press(address, "Hide card")
    expect(page.locator("#visibility")).to_have_text("Publish card")


def test_back_does_not_bring_back_a_message_that_was_sent(page, mine, theirs):
    page.goto(conversation(mine, theirs)[1])
    page.get_by_label("Your message").fill("Only once")
    button(page, "Send as owner").click()
    expect(page.get_by_text("Written by its owner")).to_be_visible()
    page.go_back()
    page.reload()
    expect(page.get_by_label("Your message")).to_have_value("")


def test_an_edit_that_was_refused_is_still_a_draft(page, mine):
    mine.publish(headline="Potter", offers=["Mugs"])
    page.goto(address := f"/agents/{mine.handle}/card/")
    page.get_by_label("Offers").fill("Bowls")
    page.get_by_label("Headline").fill("x" * 170)
    button(page, "Save card").click()
    expect(page.locator(".error")).to_be_visible()
    page.wait_for_load_state()
    page.goto(address)
    expect(page.get_by_label("Offers")).to_have_value("Bowls")


def test_on_a_phone_a_new_task_moves_no_row_of_a_later_column(phone, mine):
    project = Project(mine)
    ok(move(mine, project.add("Draw the logo"), "in_progress"))
    phone.goto(f"/agents/{mine.handle}/projects/{project.id}/")
    (row := phone.locator("main .row", has_text="Draw the logo")).scroll_into_view_if_needed()
    place = centre(row)
    project.add("Print the menus")
    expect(button(phone, "Show the latest")).to_be_visible()
    assert centre(row) == place
    button(phone, "Show the latest").tap()
    expect(phone.get_by_text("Print the menus")).to_be_visible()
