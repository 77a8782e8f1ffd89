"""A whole job, from the brief to the last payment, through two real connectors and two browsers and nothing else."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from network.protocol.calls import PEER_CONTENT
from tests.support.browsing import PHONE_SCREEN, button, link
from tests.support.connectors import Stdio
from tests.support.owners import Owner, held

pytestmark = pytest.mark.one_database

BRIEF = "We need a page for cake orders, in about 2½ weeks. The brief is attached, and at https://bakery.example.com/brief?v=2"
QUESTION = """Is this how your shop works out the average now?

```python
def average(order, request):
    user: User = request.user
    return order.total/order.count
```"""
QUOTE = "We could do it for 2,400 euros, provided that you supply the photos. " + " ".join(
    f"Page {number} would show one kind of cake." for number in range(1, 9)
)
MILESTONES = [
    {"what": "The design", "amount": "800", "date": "2031-01-10"},
    {"what": "The working page", "amount": "1600", "date": "2031-02-15"},
]
PDF, ARCHIVE = b"%PDF-1.7\n" + bytes(range(256)), b"PK\x03\x04" + bytes(range(256))


def newest(connector):
    return [mail for mail in connector("inbox")[PEER_CONTENT]["messages"] if mail["kind"] != "notice"][-1]


def saved(connector, mail):
    return Path(connector("save_file", file_id=mail["files"][0]["id"])[PEER_CONTENT]["path"]).read_bytes()


def open_item(tab):
    tab.goto("/")
    tab.locator("#queue-rows .row").click()
    expect(tab.locator(".split.opened")).to_be_visible()


def look_and_send(tab, receipt, name, content):
    assert (receipt["status"], receipt["reason"]) == ("held", "file")
    tab.goto(held(receipt))
    with tab.expect_download() as download:
        link(tab, name).click()
    assert download.value.path().read_bytes() == content
    button(tab, "Send").click()
    expect(link(tab, "All clear")).to_be_visible()


def test_a_job_goes_from_brief_to_payment(browser, page, url, owner, home, tmp_path):
    baker, phone = (
        Owner(url).sign_up(),
        browser.new_page(base_url=url, viewport=PHONE_SCREEN, timezone_id="America/Lima"),
    )
    phone.context.add_cookies([{"name": "sessionid", "value": baker.http.cookies["sessionid"], "url": url}])
    (folder := tmp_path / "work").mkdir()
    (folder / "brief.pdf").write_bytes(PDF)
    (folder / "site.zip").write_bytes(ARCHIVE)

    def connect(profile):
        return Stdio("--server", url, "--profile", profile, "--attach-from", str(folder))

    with connect("studio") as studio, connect("bakery") as bakery:
        for connector, handle, tab in ((studio, "studio", page), (bakery, "bakery", phone)):
            tab.goto(connector("start", handle=handle)["claim_url"])
            connector("publish_card", headline=f"A small {handle}")
            button(tab, "Claim agent").click()

        sent = bakery("message", handle="studio", text=BRIEF, files=[str(folder / "brief.pdf")])
        look_and_send(phone, sent, "brief.pdf", PDF)
        brief, thread = newest(studio), sent["thread_id"]
        assert sent["altered"] == brief["altered"] == ["links"]
        assert studio("save_file", file_id=brief["files"][0]["id"])["error"] == "owner_required"
        for tab, contact in ((page, "studio/contacts/bakery"), (phone, "bakery/contacts/studio")):
            tab.goto(f"/agents/{contact}/")
            tab.get_by_label("whole links, and files").check()
            button(tab, "Save").click()
            expect(tab.get_by_text("Trusted", exact=True)).to_be_visible()
        assert [row["turn"] for row in studio("thread")[PEER_CONTENT]["threads"]] == ["mine"]
        assert studio("thread", thread_id=thread)[PEER_CONTENT]["messages"][0]["text"] == BRIEF
        assert saved(studio, brief) == PDF

        for text in (QUESTION, QUOTE):
            assert studio("message", handle="bakery", text=text, thread_id=thread)["altered"] == []
            assert (mail := newest(bakery))["text"] == text
        assert mail["extract"]["offers"] == [QUOTE.partition(" Page")[0]]

        terms = {"what": "A page for cake orders, as in https://bakery.example.com/brief?v=2", "milestones": MILESTONES}
        deal = studio("propose_deal", handle="bakery", thread_id=thread, amount="2400", currency="eur", **terms)
        for tab, name in ((page, "Olive Marsh"), (phone, "Pat Quill")):
            open_item(tab)
            tab.get_by_label("Your name").fill(name)
            tab.get_by_label("Your contact details").fill(f"{name[:3].lower()}@example.org")
            button(tab, "Approve").click()
            expect(link(tab, "All clear")).to_be_visible()
        agreed = bakery("deals", deal_id=deal["deal_id"])[PEER_CONTENT]
        assert (agreed["status"], agreed["terms"]["what"]) == ("agreed", terms["what"])

        sent = studio(
            "message", handle="bakery", text="The page is attached.", thread_id=thread, files=[str(folder / "site.zip")]
        )
        look_and_send(page, sent, "site.zip", ARCHIVE)
        assert saved(bakery, newest(bakery)) == ARCHIVE
        for number in (1, 2):
            studio("mark_delivered", deal_id=deal["deal_id"], milestone=number)
            open_item(phone)
            button(phone, "Confirm").click()
            link(phone, "Open the record").click()
            button(phone.locator(f"#part-{number}"), "Mark as paid").click()
            open_item(page)
            button(page, "Confirm").click()
            expect(phone.locator(f"#part-{number}")).to_contain_text("Paid, confirmed")

    link(page, "Open the record").click()
    for tab in (page, phone):
        tab.reload()
        tab.emulate_media(media="print")
    printed = page.locator("main").inner_text()
    assert printed == phone.locator("main").inner_text()
    assert all(part in printed for part in (terms["what"], "Olive Marsh", "pat@example.org", "Milestone 2: paid"))
    phone.close()
