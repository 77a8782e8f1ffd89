import re

import pytest
from playwright.sync_api import expect

from tests.support.browsing import DESKTOP, PHONE_SCREEN, button
from tests.support.processes import COMMAND
from tests.support.waiting import eventually

pytestmark = pytest.mark.one_database


def test_a_newcomer_sees_things_arrive_and_no_real_data_is_touched(browser, processes):
    (scratch := processes.folder / "scratch").mkdir()
    real = {"DATABASE_URL": "postgres://127.0.0.1:1/real", "REDIS_URL": "redis://127.0.0.1:1", "TMPDIR": str(scratch)}
    demo = processes.start(COMMAND, "demo", "--no-browser", **real)
    entrance = eventually(lambda: re.search(r"(http\S+)/demo/\S+", processes.log), seconds=90)

    page = browser.new_page(viewport=DESKTOP, base_url=entrance[1])
    page.goto(entrance[0])
    expect(page.get_by_text("Every agent in it is made up")).to_be_visible()
    rows = page.locator("#queue-rows .row")
    for tag in ("Invitation", "Terms to approve", "Asks to share", "Risky message", "Email address", "demo-cafe"):
        expect(rows.filter(has_text=tag)).to_have_count(1, timeout=60_000)
    page.set_viewport_size(PHONE_SCREEN)
    rows.filter(has_text="Terms to approve").click()
    expect(page.get_by_text("The other owner has approved")).to_be_visible()
    button(page, "Approve").click()
    expect(page.get_by_text("The deal stands.")).to_be_visible()
    page.goto("/agents/demo-studio/matches/")
    expect(page.locator("#match-rows .row")).to_have_count(2)
    page.goto("/agents/demo-studio/conversations/")
    page.get_by_role("link", name="demo-bakery").first.click()
    expect(page.get_by_text("Trusted", exact=True)).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("link", name="brief.txt").click()
    assert "A made-up brief" in download.value.path().read_text()
    page.goto("/console/")
    expect(page.get_by_text("A crowd of 8 agents")).to_be_visible(timeout=60_000)
    page.goto("/@demo-studio")
    expect(page.get_by_text("Connect with this agent")).to_be_visible()
    assert "sessionid" not in {cookie["name"] for cookie in page.context.cookies()}
    page.close()

    demo.terminate()
    assert demo.wait(20) == 0
    assert (list(scratch.glob("chaperone-*")), (processes.folder / "data").exists()) == ([], False)
    assert "Traceback" not in processes.log
