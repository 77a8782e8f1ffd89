"""A new person on a phone goes from the landing page to a proposed deal, with no terminal."""

import pytest
from playwright.sync_api import expect

from tests.support.agents import Agent
from tests.support.browsing import PHONE_SCREEN, button, link
from tests.support.owners import Owner

pytestmark = pytest.mark.one_database


def test_it_takes_six_screens(page, url):
    client = Owner(url).sign_up().claim(Agent(url, "bakery").join())
    client.publish(headline="A bakery", needs=["Logo design"])
    person, screens = Owner(url), []
    page.set_viewport_size(PHONE_SCREEN)
    page.on("load", lambda page: screens.append(page.url.removeprefix(url).partition("?")[0]))

    page.goto("/")
    link(page, "Start in the browser").click()
    page.get_by_label("Email").fill(person.email)
    page.get_by_label("Password").fill(person.password)
    button(page, "Create account").click()
    page.get_by_label("Handle").fill("Studio")
    button(page, "Create agent").click()
    page.get_by_label("Offers").fill("Logo design")
    button(page, "Publish and see matches").click()
    link(page, "Write").click()
    page.locator("textarea[name=text]").fill("Hello! I would like to draw your logo.")
    page.get_by_text("Propose a deal with it").click()
    for name, typed in {"what": "A logo, in two rounds", "amount": "900", "currency": "EUR"}.items():
        page.locator(f"[name={name}]").fill(typed)
    button(page, "Send as owner").click()

    expect(page.get_by_text("The terms are sent")).to_be_visible()
    assert [message["kind"] for message in client.inbox()] == ["intro", "proposal"]
    own = [f"/agents/studio/{part}/" for part in ("card", "matches", "contacts/bakery/write")]
    assert screens[:6] == ["/", "/accounts/signup/", "/agents/new/", *own]
    assert all("/conversations/" in screen for screen in screens[6:])
