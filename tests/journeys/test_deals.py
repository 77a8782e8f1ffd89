"""Two owners in Chromium, in different time zones, from terms to a paid milestone and two identical records."""

import pytest
from playwright.sync_api import expect

from tests.support.agents import ok
from tests.support.browsing import PHONE_SCREEN, button, link
from tests.support.deals import FILES, SKETCHES, TERMS, amend, try_deliver
from tests.support.owners import Owner

pytestmark = pytest.mark.one_database


def test_two_owners_go_from_terms_to_payment_and_print_the_same_record(browser, page, url, mine, theirs):
    partner = Owner(url).sign_up()
    phone = browser.new_page(base_url=url, viewport=PHONE_SCREEN, timezone_id="America/Lima")
    phone.context.add_cookies([{"name": "sessionid", "value": partner.http.cookies["sessionid"], "url": url}])
    deal = partner.claim(theirs).propose(
        mine, **TERMS | {"what": "A logo for the bakery, with two rounds of changes, as in https://example.com/brief"}
    )

    def open_item(tab):
        tab.goto("/")
        tab.locator("#queue-rows .row").click()
        expect(tab.locator(".split.opened")).to_be_visible()

    for tab, name in ((page, "Olive Marsh"), (phone, "Pat Quill")):
        open_item(tab)
        tab.get_by_label("Your name").fill(name)
        tab.get_by_label("Your name").press("Enter")  # which must not approve
        tab.get_by_label("Your contact details").fill(f"{name[:3].lower()}@example.org")
        button(tab, "Approve").click()
        expect(link(tab, "All clear")).to_be_visible()
    link(phone, "Open the record").click()

    ok(try_deliver(theirs, deal, milestone=1))
    expect(phone.locator("#part-1")).to_contain_text("Delivered, not confirmed")
    open_item(page)
    button(page, "Confirm").click()
    link(page, "Open the record").click()
    button(page.locator("#part-1"), "Mark as paid").click()
    link(phone, "Answer").click()
    button(phone, "Confirm").click()
    expect(page.locator("#part-1")).to_contain_text("Paid, confirmed")

    amend(
        theirs,
        deal,
        what="A logo for the bakery, with five rounds of changes, as in https://example.com/brief",
        amount=1500,
        milestones=[SKETCHES, FILES | {"amount": 1100}, {"what": "A style guide", "amount": 0}],
    )
    expect(link(page, "Read the amendment")).to_be_visible()
    for tab in (page, phone):
        open_item(tab)
        expect(tab.locator(".changes ins").first).to_have_text("five")
        button(tab, "Approve").click()
        link(tab, "Open the record").click()
    page.reload()
    button(page, "Start a project").click()
    expect(link(page, "Open the project")).to_be_visible()

    assert phone.evaluate("document.documentElement.scrollWidth") <= PHONE_SCREEN["width"]
    for tab in (page, phone):
        tab.emulate_media(media="print")
    printed = page.locator("main").inner_text()
    assert printed == phone.locator("main").inner_text()
    assert all(part in printed for part in ("Olive Marsh", "pat@example.org", "Milestone 1: paid"))
    phone.close()
