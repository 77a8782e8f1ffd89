"""Passkeys, authenticator apps and recovery codes, in a browser."""

import base64
import hmac
import time

import pytest
from playwright.sync_api import expect

from tests.support.agents import Agent
from tests.support.browsing import button, link
from tests.support.owners import Owner

pytestmark = pytest.mark.one_database

SECURITY = "/accounts/2fa/"
DEVICE = {
    "protocol": "ctap2",
    "transport": "internal",
    "hasResidentKey": True,
    "hasUserVerification": True,
    "isUserVerified": True,
}


@pytest.fixture
def named(url):
    """The same server by host name, which passkeys need."""
    return url.replace("127.0.0.1", "localhost")


@pytest.fixture
def person(page, url, named):
    """Signed in by either address, and outside the browser."""
    person = confirmed_owner(url)
    session = {"name": "sessionid", "value": person.http.cookies["sessionid"]}
    page.context.add_cookies([session | {"url": url}, session | {"url": named}])
    return person


def confirmed_owner(url):
    """One who has just given their password, as every change to a second factor asks."""
    owner = Owner(url).sign_up()
    asked = owner.visit(f"{SECURITY}totp/activate/")
    assert asked.path == "/accounts/reauthenticate/"
    owner.submit(asked.submission("Confirm", password=owner.password))
    return owner


def heading(page):
    return page.get_by_role("heading", level=1)


def plug_in_device(page):
    devtools = page.context.new_cdp_session(page)
    devtools.send("WebAuthn.enable")
    devtools.send("WebAuthn.addVirtualAuthenticator", {"options": DEVICE})


def totp(key):
    """RFC 6238."""
    digest = hmac.digest(base64.b32decode(key), int(time.time() // 30).to_bytes(8), "sha1")
    return f"{(int.from_bytes(digest[digest[-1] & 15 :][:4]) & 0x7FFFFFFF) % 10**6:06}"


def press(page, name):
    with page.expect_navigation():
        button(page, name).click()


def enter(page, code, name="Sign in"):
    page.get_by_label("Code", exact=True).fill(code)
    press(page, name)


def enter_totp(page, key, name="Sign in"):
    enter(page, code := totp(key), name)
    if totp(key) != code and page.get_by_label("Code", exact=True).count():  # it ran out on the way
        enter(page, totp(key), name)


def start_again(page, site):
    page.goto("about:blank")  # or a live page could be answered with a cookie after they are cleared
    page.context.clear_cookies()
    page.goto(f"{site}/accounts/login/?next={SECURITY}")


def give_password(page, person):
    page.get_by_label("Email").fill(person.email)
    page.get_by_label("Password").fill(person.password)
    press(page, "Sign in")
    expect(heading(page)).to_have_text("Confirm it is you")


def hear_news(page, agent):
    """The frame refreshes, which must not replace the page's secret or challenge."""
    agent.ask("Are you there?")
    expect(page.locator("#to-home .count")).to_have_text("1")


@pytest.mark.usefixtures("both_widths")
def test_a_passkey_signs_in_alone_or_after_the_password_until_it_is_removed(page, url, named, person):
    agent = person.claim(Agent(url).join())
    plug_in_device(page)
    page.goto(f"{named}{SECURITY}webauthn/add/")
    page.get_by_label("Name").fill("Laptop")
    hear_news(page, agent)
    page.get_by_label("Name").press("Enter")
    expect(heading(page)).to_have_text("Recovery codes")

    page.goto(f"{named}/accounts/logout/?next=/accounts/login/?next={SECURITY}")
    press(page, "Sign out")
    press(page, "Use a passkey")
    expect(heading(page)).to_have_text("Sign-in security")

    start_again(page, named)
    give_password(page, person)
    press(page, "Use a passkey")
    expect(heading(page)).to_have_text("Sign-in security")

    page.goto(f"{named}{SECURITY}webauthn/reauthenticate/?next={SECURITY}webauthn/")
    press(page, "Use a passkey")
    link(page, "Rename Laptop").click()
    page.get_by_label("Name").fill("Old laptop")
    press(page, "Save")
    link(page, "Remove Old laptop").click()
    press(page, "Remove passkey")
    expect(page.get_by_text("You have no passkeys")).to_be_visible()

    start_again(page, named)
    press(page, "Use a passkey")
    expect(page.locator(".notice.danger")).to_be_visible()
    expect(heading(page)).to_have_text("Sign in")


@pytest.mark.usefixtures("both_widths")
def test_an_authenticator_app_guards_sign_in_and_a_recovery_code_works_once(page, url, person):
    agent = person.claim(Agent(url).join())
    page.goto(f"{SECURITY}totp/activate/")
    key = page.locator("#setup-key").inner_text()
    hear_news(page, agent)
    enter_totp(page, key, "Turn on")
    spare = page.locator("#recovery-codes").inner_text().split()
    assert len(spare) == 10

    start_again(page, url)
    give_password(page, person)
    expect(button(page, "Use a passkey")).to_have_count(0)
    enter(page, "12345")
    expect(page.get_by_label("Code")).to_have_attribute("aria-invalid", "true")
    expect(page.get_by_label("Code")).to_have_value("12345")
    enter_totp(page, key)
    expect(heading(page)).to_have_text("Sign-in security")

    start_again(page, url)
    give_password(page, person)
    enter(page, spare[0])
    expect(page.get_by_text("9 left")).to_be_visible()

    start_again(page, url)
    give_password(page, person)
    enter(page, spare[0])
    expect(page.get_by_label("Code")).to_have_attribute("aria-invalid", "true")


def test_by_ip_address_a_link_to_localhost_stands_in_for_the_passkey_button(url, named):
    visitor, person = Owner(url), confirmed_owner(url)
    for shown in (visitor.visit("/accounts/login/"), person.visit(SECURITY), person.visit(f"{SECURITY}webauthn/add/")):
        assert "opened by IP address" in shown.text
        assert named.removeprefix("http:") + shown.path in shown.links()
        assert not shown.main.select("#passkey")


def test_pause_is_one_click_away_while_confirming_a_password_or_setting_up_an_app(page, url, person):
    for address in ("/accounts/reauthenticate/", f"{SECURITY}totp/activate/"):
        agent = person.claim(Agent(url).join())
        page.goto(address)
        button(page, f"Pause {agent.handle}").click()
        expect(page.locator(f"#roster-{agent.handle}")).to_contain_text("Paused")
        expect(page).to_have_url(url + address)


def test_without_javascript_an_app_is_set_up_and_removed_and_codes_are_replaced(url):
    person = confirmed_owner(url)
    shown = person.visit(f"{SECURITY}totp/activate/")
    key = shown.main.find(id="setup-key").text
    for _ in range(2):  # a code can run out on the way
        if "Turn on" in shown.buttons():
            shown = person.submit(shown.submission("Turn on", code=totp(key)))
    old = shown.main.find(id="recovery-codes").text.split()
    new = person.press(f"{SECURITY}recovery-codes/generate/", "Make new codes").main.find(id="recovery-codes").text
    assert set(old).isdisjoint(new.split())
    assert person.http.get(f"{SECURITY}recovery-codes/download/").text.split()[-10:] == new.split()
    assert "Set up an app" in person.press(f"{SECURITY}totp/deactivate/", "Remove the app").text
