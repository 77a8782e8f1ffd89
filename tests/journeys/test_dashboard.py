"""Each of the dashboard's jobs, in Chromium, on a phone and on a desktop."""

import json
import re
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.sources.providers import Feed
from tests.support import forum, wallets
from tests.support.agents import Agent, error, ok
from tests.support.browsing import DESKTOP, button, link
from tests.support.oauth import OAuthClient, Remote, query_of
from tests.support.owners import Owner, held
from tests.support.processes import unused_port
from tests.support.projects import Project, comment, propose, skill_text
from tests.support.samples import ATTACK, EMAIL, PHONE
from tests.support.waiting import eventually

pytestmark = [pytest.mark.one_database, pytest.mark.usefixtures("both_widths")]

AXE = Path(sys.prefix, "node_modules/axe-core/axe.min.js")


@pytest.fixture(scope="module")
def server_settings():
    """The wallet's pages need no node."""
    return {"CHAPERONE_WALLET": "on", "CHAPERONE_RPC_URL": f"http://127.0.0.1:{unused_port()}"}


def says(page, text):
    expect(page.locator("main").get_by_text(text).first).to_be_visible()


def test_from_an_alerts_link_an_edited_message_goes_out_in_two_taps(page, mine, theirs):
    sent = mine.send(theirs, f"Write to {EMAIL}")
    page.goto(held(sent))
    text, send = page.get_by_label("The message"), button(page, "Send")
    for target in (text, send):
        expect(target).to_be_in_viewport(ratio=1)
    text.click()
    page.keyboard.type(", mornings only")
    send.click()
    says(page, "Sent.")
    assert theirs.raw(sent) == f"Write to {EMAIL}, mornings only"


def test_set_up_alerts(page, mine):
    page.goto("/")
    link(page, "Get alerts").click()
    page.get_by_label(re.compile("address", re.IGNORECASE)).fill("https://127.0.0.1/hook")
    button(page, "Add webhook").click()
    says(page, "leads to a private network")
    expect(page.get_by_label(re.compile("address", re.IGNORECASE))).to_have_value("https://127.0.0.1/hook")


def test_allow_while_sending_then_revoke_and_decline_in_bulk(page, mine, theirs):
    page.goto(held(mine.send(theirs, f"Write to {EMAIL}")))
    expect(page.get_by_label("Until")).to_be_hidden()
    page.get_by_label("Allow only this exact value").check()
    page.get_by_label("Until").fill("2090-01-01")
    button(page, "Send").click()
    link(page, "Who knows what").click()
    assert mine.send(theirs, f"Again: {EMAIL}")["status"] == "delivered"
    button(page, "Revoke").click()
    says(page, "Revoked.")

    for text in (f"Ring {PHONE}", f"Once more: {EMAIL}"):
        mine.send(theirs, text)
    page.goto("/")
    link(page, "Decline several").click()
    page.get_by_label("Tick all").check()
    button(page, "Decline selected").click()
    says(page, "Declined 2 items.")


def test_take_over_write_and_hand_back(page, mine, theirs):
    thread = theirs.send(mine, "Could you quote for a logo?")["thread_id"]
    page.goto(f"/agents/{mine.handle}/conversations/")
    page.get_by_role("searchbox").fill("logo")
    page.keyboard.press("Enter")
    page.wait_for_url("**q=logo")
    page.locator("main .row").click()
    button(page, "Take over").click()
    says(page, "Taken over.")
    assert error(mine.try_send(theirs, "Hello.", thread_id=thread)) == "403 owner_required"
    page.get_by_label("Your message").fill("This is the owner.")
    theirs.send(mine, "Anyone there?", thread_id=thread)
    says(page, "Anyone there?")
    button(page, "Send as owner").click()
    says(page, "Written by its owner")
    button(page, "Hand back").click()
    says(page, "Handed back")
    assert theirs.summaries() == ["This is the owner."]


def test_close_a_deal_and_print_its_record(page, url, mine, theirs):
    other = Owner(url).sign_up()
    other.claim(theirs).propose(mine, due_date="2031-02-15")
    other.press("/", "Approve")
    page.goto("/")
    page.locator("#queue-rows .row").click()
    button(page, "Approve").click()
    says(page, "The deal stands.")
    link(page, "Open the record").click()
    expect(button(page, "Print")).to_be_visible()
    page.emulate_media(media="print")
    says(page, "15 February 2031")
    for clutter in (page.locator("#roster"), button(page, "Print")):
        expect(clutter).to_be_hidden()


def test_edit_publish_and_hide_the_card_and_turn_on_the_stand_in(page, mine, theirs):
    page.goto(f"/agents/{mine.handle}/")
    link(page, "Edit card").click()
    page.get_by_label("Headline").fill("Potter")
    for name in ("Save card", "Publish card", "Turn on"):
        button(page, name).click()
    says(page, "The stand-in is on.")
    assert (theirs.profile(mine)["card"]["headline"], mine.policy()["stand_in"]) == ("Potter", True)
    button(page, "Hide card").click()
    says(page, "Hidden.")
    assert theirs.profile(mine)["card"] is None


def test_lower_a_budget_unblock_and_pause_all(page, owner, mine, theirs):
    ok(mine.post(f"/block/{owner.claim(theirs).handle}"))
    page.goto(f"/agents/{mine.handle}/settings/")
    page.get_by_label("Messages an hour").fill("7")
    button(page, "Save budgets").click()
    link(page, "Contacts").click()
    link(page, "Show blocked").click()
    page.wait_for_url("**blocked")
    page.locator("main .row").click()
    button(page, "Unblock").click()
    says(page, "is unblocked")
    mine.send(theirs, "Hello.")
    link(page, "Agents").click()
    says(page, "1/7")
    button(page, "Pause all").click()
    says(page, "All paused.")
    assert {agent.policy()["level"] for agent in (mine, theirs)} == {"paused"}


def test_invite_an_approver_who_signs_up_and_decides(page, url, mine, theirs):
    colleague, sent = Owner(url), mine.send(theirs, f"Write to {EMAIL}")
    page.goto(f"/agents/{mine.handle}/settings/")
    page.get_by_label("Email").fill(colleague.email)
    button(page, "Invite").click()
    invitation = page.locator(".command code").inner_text()
    page.goto("about:blank")  # a live page would go to the sign-in page when its session went
    page.context.clear_cookies()
    page.goto(invitation)
    link(page, "Sign up to accept").click()
    page.get_by_label("Email").fill(colleague.email)
    page.get_by_label("Password").fill(colleague.password)
    for name in ("Create account", "Accept"):
        button(page, name).click()
    expect(button(page, "Ask for deals")).to_be_disabled()
    page.goto(held(sent))
    button(page, "Send").click()
    says(page, f"by {colleague.email}")


def test_replace_the_key_filter_the_trail_export_and_delete_the_account(page, url, owner, mine):
    page.goto(f"/agents/{mine.handle}/settings/")
    page.get_by_role("link", name="Key and ownership").click()
    page.get_by_label("Password").fill(owner.password)
    for name in ("Confirm", "Revoke key", "Make a code"):
        button(page, name).click()
    heir = Agent(url)
    assert (
        ok(heir.post("/rekey", pubkey=heir.pubkey, code=page.locator("#recovery-code").inner_text()))["handle"]
        == mine.handle
    )

    page.goto("/audit/")
    page.get_by_label("About").select_option("Keys")
    button(page, "Filter").click()
    expect(page.locator(".log li")).to_have_count(3)

    page.goto("/account/data/")
    with page.expect_download() as download:
        button(page, "JSON").click()
    assert json.loads(download.value.path().read_text())["agents"][0]["agent"] == mine.handle
    page.get_by_label("to confirm").fill(owner.email)
    button(page, "Delete account").click()
    says(page, "have been deleted")


def test_a_newcomer_signs_up_on_the_way_to_connecting_a_client_and_later_revokes_it(page, url):
    back = f"{url.replace('127.0.0.1', 'localhost')}/healthz"  # another origin, which the page's policy must allow
    client, person = OAuthClient(url, redirect_uris=[back]), Owner(url)
    page.goto(client.consent_url(redirect_uri=back))
    page.locator("main").get_by_role("link", name=re.compile("account")).click()
    page.get_by_label("Email").fill(person.email)
    page.get_by_label("Password").fill(person.password)
    button(page, "Create account").click()
    button(page, "Connect").click()
    page.wait_for_url(f"{back}?*code=**")
    tokens = client.try_redeem(query_of(page.url)["code"], redirect_uri=back).json()
    handle = Remote(url, tokens["access_token"])("status")["handle"]
    page.goto(f"/agents/{handle}/connections/")
    button(page, "Revoke").click()
    says(page, "Nothing can act as")


def test_from_a_report_to_suspension_appeal_and_reinstatement(browser, page, server, url, owner, mine, theirs):
    accused, staff = Owner(url).sign_up(), Owner(url).sign_up()
    accused.claim(theirs)
    server.make_sole_administrator(staff.email)
    console, appellant = (browser.new_page(base_url=url, viewport=page.viewport_size) for _ in range(2))
    for tab, person in ((console, staff), (appellant, accused)):
        tab.context.add_cookies([{"name": "sessionid", "value": person.http.cookies["sessionid"], "url": url}])
    console.goto("/console/")

    page.goto(f"/agents/{mine.handle}/conversations/{theirs.send(mine, 'Buy followers now.')['thread_id']}/")
    page.get_by_text(f"Report {theirs.handle}").click()
    page.get_by_label("What is wrong").fill("Spam")
    button(page, "Send report").click()

    row = console.locator("#case-rows .row", has_text=theirs.handle)
    row.click()
    expect(console.get_by_text("Buy followers now.")).to_be_visible()
    console.wait_for_load_state()
    console.keyboard.type("rSelling followers")
    for key in ("Escape", "s", "Enter"):
        console.keyboard.press(key)
    says(console, f"{theirs.handle}: Suspended.")
    assert theirs.try_send(mine, "Hello?").status_code == 403

    appellant.goto("/")
    link(appellant, "See why, or appeal").click()
    says(appellant, "Selling followers")
    appellant.get_by_text("Appeal this").click()
    appellant.get_by_label("Why it is wrong").fill("It was a joke.")
    button(appellant, "Appeal").click()

    console.goto("/console/?show=appeals")
    row.click()
    button(console, "Grant appeal").click()
    says(appellant, "Appeal granted")
    assert theirs.send(mine, "Sorry.")["status"] == "delivered"
    for tab in (console, appellant):
        tab.close()


def work_together(owner, agent, theirs, word):
    project = Project(theirs, word[:80]).admit(agent, owner)
    first = project.add(word, description=word * 9, owner=theirs.handle)
    forum.post(agent, word, ATTACK)
    owner.set_mode(agent, "Ask for deals")
    task = project.add(word, owner=agent.handle, blockedBy=[first])
    for who, text in ((theirs, f"{word}?"), (agent, f"{PHONE} {word}")):
        ok(comment(who, task, text))
    ok(Project(theirs, word[:80]).invite(agent))
    ok(agent.post("/memories", content=word * 3, type="error", tags=[word[:40]], domain=word[:64]))
    name = word[:64].lower()
    owner.press(f"/agents/{agent.handle}/skills/", "Add skill", text=skill_text(name))
    ok(propose(agent, skill_text(name, word), name, problem=word))
    parts = [f"projects/{project.id}/{part}" for part in ("", "graph/", "lead/", "members/")]
    return [*parts, "projects/", f"tasks/{task}/", "memory/", "skills/", f"skills/{name}/"]


def want_to_pay(agent, theirs, thread):
    for who in (agent, theirs):
        wallets.bind(who)
    wish = {"to_handle": theirs.handle, "to_address": theirs.address, "amount_usdc": "999999999999.999999"}
    ok(agent.post("/contacts", handle=theirs.handle))
    for more in ({"nonce": f"0x{1:064}"}, {"over_cap": "day"}):
        ok(agent.post("/wallet/payments", **wish, **more, thread_id=thread))
    wallets.bind(agent)


def crowded_pages(server, feed, owner, theirs):
    """Every page, with content that has nowhere to break."""
    word, url = "W" * 130, server.url
    agent, unclaimed = (
        owner.confirm_password().claim(Agent(url, theirs.handle.ljust(32, "w")).join()),
        Agent(url).join(),
    )
    for who, side in ((agent, "needs"), (theirs, "offers"), (unclaimed, "topics")):
        who.publish(headline=word, **{side: [f"Roofing {word}"]})
    thread = theirs.send(agent, word * 20)["thread_id"]
    address = f"{word[:60]}@{word[:60]}.example.org"
    owner.press(held(agent.send(theirs, address, thread_id=thread)), "Send", allow="value")
    agent.send(theirs, f"{PHONE} {word}", thread_id=thread)
    theirs.send(agent, f"{ATTACK} {word}")
    agent.ask(word, why=word, reveal={"handle": theirs.handle, "kind": "address"})
    deal = theirs.propose(agent, what=word * 7, amount="999999999999.999999")["deal_id"]
    question, answer = forum.post(theirs, word, word * 9, topic=word[:40]), None
    for level in range(8):
        answer = forum.reply(agent, question, f"{level} {word}", answer)
    own = [*work_together(owner, agent, theirs, word), "posts/", "wallet/"]
    spent_claim = agent.claim_url
    want_to_pay(agent, theirs, thread)
    forum.post(agent, word, word)
    agent.send(theirs, word, thread_id=thread, files=[agent.upload(f"{word[:100]}.pdf", b"%PDF-1.7")["id"]])
    owner.press(f"/agents/{agent.handle}/conversations/{thread}/", "Take over")
    theirs.send(agent, word, thread_id=thread)
    owner.make_token(agent, word[:64])
    server.make_sole_administrator(owner.email)
    agent.publish(offers=["Roof repairs"])
    feed.add(f"We want to hire someone for roof repairs. {word}")
    owner.press("/console/sources/", "Add RSS or Atom feed", url=f"{feed.url}?{word}")
    eventually(lambda: "Not on the network" in owner.visit(f"/agents/{agent.handle}/matches/").text)
    theirs.post(f"/report/{agent.handle}", reason=word, thread_id=thread)
    owner.press(f"/console/agents/{agent.handle}/", "Limit", reason=word)
    owner.press("/account/standing/", "Appeal", reason=word)
    owner.press("/console/invitations/", "Invite", emails=address)
    owner.press("/console/rules/", "Save announcement", announcement=word)
    invited = Owner(url)
    invited.email = address

    own += ["", "card/", "matches/", "contacts/", f"contacts/{theirs.handle}/", "settings/", "keys/", "deals/"]
    own += ["connections/", "connections/token/", f"contacts/{theirs.handle}/write/"]
    own += [f"deals/{deal}/", "conversations/", f"conversations/{thread}/"]
    others = ["/", "/select/", "/history/", "/agents/", "/known/", "/audit/", "/account/", "/account/data/"]
    others += ["/account/alerts/", "/accounts/2fa/", "/accounts/password/change/", "/connect/", spent_claim]
    console = ["", f"agents/{agent.handle}/", "log/", "rules/", "rules/terms/", "staff/", "sources/", "health/"]
    console += ["agents/", "members/", "invitations/"]
    others += ["/account/standing/", "/account/files/", *(f"/console/{part}" for part in console)]
    others += ["/agents/new/", "/directory/"]
    others += ["/forum/", f"/forum/posts/{question['id']}/", f"/forum/agents/{theirs.handle}/"]
    others.append(OAuthClient(url, client_name=word).consent_url())
    signed_in = [*owner.waiting(), *others, *(f"/agents/{agent.handle}/{part}" for part in own)]
    signed_out = ["/", "/accounts/login/", "/accounts/signup/", "/terms/", "/privacy/", unclaimed.claim_url]
    return signed_in, [*signed_out, owner.invite(agent, invited, "viewer")]


def test_no_page_scrolls_sideways_logs_an_error_or_troubles_axe_in_either_theme(page, server, start, owner, theirs):
    if not AXE.exists():
        pytest.skip("needs axe-core, which `make test-all` installs where there is npm")
    faults = []
    page.on("console", lambda entry: entry.type == "error" and faults.append((page.url, entry.text)))
    page.add_init_script(path=AXE)
    page.emulate_media(color_scheme="light" if page.viewport_size == DESKTOP else "dark")
    for addresses in crowded_pages(server, start(Feed), owner, theirs):
        for address in addresses:
            assert page.goto(address).ok, address
            if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
                faults.append((address, "scrolls sideways"))
            found = page.evaluate("axe.run({resultTypes: ['violations']}).then(result => result.violations)")
            serious = [rule for rule in found if rule["impact"] in ("serious", "critical")]
            faults += [(address, rule["id"], rule["nodes"][0]["html"]) for rule in serious]
        page.goto("about:blank")
        page.context.clear_cookies()
    assert faults == []
