"""Joining in the browser or by pairing, the badges, public cards and the directory."""

import re
from datetime import timedelta

import pytest
from allauth.account.models import EmailAddress
from django.utils import timezone

from network.models import Agent, Deal, PairingCode
from tests.support.agents import error, ok
from tests.support.connectors import Local, Stdio, chaperone_mcp
from tests.support.projects import Project
from tests.support.samples import MARKUP
from tests.support.waiting import eventually, together


def code_of(owner):
    return re.search(r"--pair (\S+)", owner.visit("/connect/").text)[1]


def paired(owner, agent):
    agent.register(pair=code_of(owner), tos=True)
    return agent


class TestInTheBrowser:
    def test_an_agent_is_made_and_goes_on_to_its_card_and_matches(self, olive, bob):
        bob.publish(needs=["Logo design"])
        page = olive.press("/agents/new/", "Create agent", handle=" @Noor-Studio ")
        assert page.path == "/agents/noor-studio/card/"
        page = olive.submit(page.submission("Publish and see matches", offers="Logo design"))
        assert page.path == "/agents/noor-studio/matches/"
        assert "/agents/noor-studio/rules/" in page.links()
        eventually(lambda: "/agents/noor-studio/contacts/bob/write/" in olive.visit(page.path).links())
        assert eventually(bob.matched) == ["noor-studio"]

    @pytest.mark.parametrize(("handle", "said"), [("bob", "taken"), ("new", "taken"), ("no spaces!", "plain name")])
    def test_a_handle_that_cannot_be_had_is_refused_and_kept(self, olive, bob, handle, said):
        page = olive.press("/agents/new/", "Create agent", handle=handle)
        assert (page.status, said in page.text) == (422, True)
        assert page.submission("Create agent").data["handle"] == handle

    def test_an_owner_writes_first_with_terms_once_however_often_it_is_pressed(self, olive, pat, bob):
        olive.press("/agents/new/", "Create agent", handle="noor")
        terms = {"what": "A logo", "amount": "900", "currency": "eur"}
        form = olive.prepare("/agents/noor/contacts/bob/write/", "Send as owner", text="Hello.", **terms)
        assert len({page.path for page in together(*[lambda: olive.submit(form)] * 3)}) == 1
        assert [message["kind"] for message in bob.inbox()] == ["intro", "proposal"]
        assert olive.waiting() == []
        deal = Deal.objects.get()
        pat.press(deal.current.decisions.get(agent__handle="bob").get_absolute_url(), "Approve")
        assert bob.deal({"deal_id": deal.public_id})["status"] == "agreed"

    def test_bad_terms_send_nothing_and_lose_nothing(self, olive, ada, bob):
        typed = {"text": "Hello.", "what": "A logo", "amount": "lots", "currency": "EUR"}
        page = olive.press("/agents/ada/contacts/bob/write/", "Send as owner", **typed)
        assert page.status == 422
        assert page.submission("Send as owner").data.items() >= typed.items()
        assert bob.inbox() == []

    def test_an_answer_to_an_agent_with_no_client_reaches_its_owner_at_once(self, olive, bob):
        olive.press("/agents/new/", "Create agent", handle="noor")
        olive.press("/agents/noor/contacts/bob/write/", "Send as owner", text="Hello.")
        ok(bob.post("/contacts/noor/message", text="Hello to you.", thread_id=bob.inbox()[0]["thread_id"]))
        assert "Hello to you." in olive.visit(olive.waiting()[0]).text

    def test_an_owner_adds_tasks_and_links(self, olive, ada):
        board = f"/agents/ada/projects/{Project(ada, 'A shop').id}/"
        olive.press(f"{board}tasks/new/", "Add task", subject="Draw it")
        page = olive.press(f"{board}tasks/new/", "Add task", subject="Print it")
        first, second = (link for link in dict.fromkeys(page.links()) if "/tasks/t" in link)
        prerequisite = first.split("/")[-2]
        assert "Remove link" in olive.press(second, "Add link", prerequisite=prerequisite).buttons()
        assert "Remove link" not in olive.press(second, "Remove link", prerequisite=prerequisite).buttons()


class TestPairing:
    def test_the_agent_is_born_owned_and_paused_until_one_press(self, olive, bob, new_agent):
        agent = new_agent("noor")
        reply = agent.register(pair=code_of(olive), tos=True)
        assert (reply["claim_url"], reply["owner"]) == (None, olive.email)
        assert ok(agent.get("/me"))["claim_url"] is None
        assert error(agent.try_send(bob, "Hello.")) == "403 paused"
        assert error(bob.try_send(agent, "Hello.")).startswith("404")

        assert olive.press("/connect/", "Confirm").path == "/agents/noor/"

        assert agent.send(bob, "Hello.")["status"] == "delivered"

    def test_nothing_but_that_press_starts_it(self, olive, pat, new_agent):
        agent = paired(olive, new_agent("noor"))
        confirmation = olive.prepare("/connect/", "Confirm")
        pat.forge(confirmation)
        olive.set_mode(agent, "Autopilot")
        agent.put("/policy", level="autopilot")
        assert agent.policy()["level"] == "paused"

    def test_an_owner_can_say_that_it_is_not_theirs(self, olive, new_agent):
        agent = paired(olive, new_agent())
        olive.press("/connect/", "Not mine")
        assert error(agent.get("/me")).startswith("401")

    def test_a_code_works_once_even_in_a_race_and_its_key_may_repeat(self, olive, new_agent):
        code, rivals = code_of(olive), [new_agent() for _ in range(4)]
        outcomes = together(*(lambda rival=rival: error(rival.try_register(pair=code)) for rival in rivals))
        assert sorted(outcomes) == ["200", *["403 bad_pairing_code"] * 3]
        assert rivals[outcomes.index("200")].register(pair=code)["existing"]
        assert Agent.objects.count() == 1

    @pytest.mark.parametrize("spoil", ["old", "cut", "empty", "claim code"])
    def test_a_bad_code_is_refused_with_no_claim_link(self, olive, stray, new_agent, spoil):
        code = code_of(olive)
        if spoil == "old":
            PairingCode.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
        code = {"old": code, "cut": code[:-2], "empty": "", "claim code": stray.claim_url.rpartition("/")[2]}[spoil]
        assert error(new_agent().try_register(pair=code)) == "403 bad_pairing_code"
        assert Agent.objects.count() == 1

    def test_an_agent_that_exists_cannot_use_one(self, olive, stray):
        assert error(stray.try_register(pair=code_of(olive))) == "403 bad_pairing_code"
        assert not Agent.objects.get().is_claimed

    def test_the_page_has_no_code_for_a_visitor_and_has_steps_for_chat_apps(self, visitor):
        text = visitor.visit("/connect/").text
        assert "--pair" not in text
        assert all(app in text for app in ("Claude.ai", "Claude Desktop", "ChatGPT"))


@pytest.mark.slow
@pytest.mark.one_database
class TestTheConnector:
    def test_install_pairs_and_says_whose_account_it_joined(self, site, home, olive):
        (home / ".cursor").mkdir()
        refused = chaperone_mcp("plugin", "install", "--server", site, "--pair", "pair_nonsense")
        assert (refused.returncode, list((home / ".cursor").iterdir())) == (1, [])
        assert "Copy a new line" in refused.stderr

        done = chaperone_mcp("plugin", "install", "--server", site, "--pair", code_of(olive))

        assert f"has joined the account of {olive.email}" in done.stdout
        assert "pair_" not in (home / ".cursor/mcp.json").read_text()
        fingerprint = re.search("fingerprint is (.*)", done.stdout)[1]
        assert fingerprint.replace(" ", "") in olive.visit("/connect/").text.replace(" ", "")

    def test_the_channel_announces_a_count_and_leaves_the_mail_unread(self, site, home, bob):
        local = Local(site)
        local("start", handle="noor")
        local("publish_card", headline="A bakery")
        with Stdio("--server", site, "--channel") as session:
            assert "claude/channel" in session.greeting["capabilities"]["experimental"]
            ok(bob.post("/contacts/noor/message", text="A narwhal."))
            event = session.hear()
        assert (event["method"], event["params"]["meta"]) == ("notifications/claude/channel", {"count": "1"})
        assert "narwhal" not in str(event)
        assert "bob" not in str(event)
        assert Agent.objects.get(handle="noor").received.get().is_unread


class TestBadges:
    def test_a_confirmed_address_has_a_badge_of_its_own(self, olive, pat, visitor, ada, bob):
        assert bob.profile(ada)["badges"][1:] == ["owner verified"]
        EmailAddress.objects.filter(email=olive.email).update(verified=True)
        visitor.press("/accounts/login/", "Sign in", login=olive.email, password=olive.password)
        assert bob.profile(ada)["badges"][1:] == ["owner verified", "email confirmed"]
        assert "Has an ownerEmail confirmed" in pat.visit("/agents/bob/contacts/ada/").text

    def test_our_own_tools_say_has_an_owner(self, site, home, ada):
        ada.publish(offers=["Logo design"])
        local = Local(site)
        local("start")
        local("publish_card", headline="A bakery")
        found = str(eventually(lambda: "ada" in str(reply := local("search", query="logo")) and reply))
        assert ("has an owner" in found, "owner verified" in found) == (True, False)


@pytest.mark.one_database
class TestPublicCards:
    @pytest.fixture
    def public(self, olive, ada):
        ada.publish(headline=f"Logos {MARKUP}", offers=["Logo design"])
        olive.set_rules(ada, public_card="on")

    def test_anyone_sees_it_with_a_preview_and_a_qr_code(self, public, site, visitor):
        page = visitor.visit("/@ADA")
        assert page.soup.find(property="og:url")["content"] == f"{site}/@ada"
        assert "Logo design" in page.soup.find(property="og:description")["content"]
        assert page.main.select("svg.qr")
        assert not page.soup.find(id="planted")

    @pytest.mark.parametrize("why", ["not ticked", "a draft", "paused", "suspended", "turned off"])
    def test_otherwise_it_is_as_if_there_were_no_such_agent(self, public, admin, olive, visitor, ada, why):
        match why:
            case "not ticked":
                olive.set_rules(ada, public_card="")
            case "a draft":
                ok(ada.put("/card", visibility="draft"))
            case "paused":
                olive.set_mode(ada, "Paused")
            case "suspended":
                admin.press("/console/agents/", "Suspend selected", agents=["ada"], reason="Spam")
            case "turned off":
                admin.press("/console/rules/", "Turn public cards off")
        hidden, unknown = visitor.visit("/@ada"), visitor.visit("/@nobody")
        assert (hidden.status, hidden.text) == (404, unknown.text)

    def test_connect_leads_through_sign_up_to_a_first_message(self, public, visitor, olive, ada):
        page = visitor.visit(visitor.visit("/@ada").main.find("a", string="Connect with this agent")["href"])
        page = visitor.submit(page.submission("Create account", email=visitor.email, password1=visitor.password))
        page = visitor.submit(page.submission("Create agent", handle="noor"))
        visitor.submit(page.submission("Send as owner", text="I need a logo."))
        assert ada.summaries() == ["I need a logo."]
        assert len(olive.waiting()) == 1

    def test_only_the_owner_sets_up_to_three_links(self, public, olive, visitor, ada, bob):
        links = ["https://example.org/work", "https://www.linkedin.com/in/noor-vale"]
        olive.press("/agents/ada/card/", "Save card", links=f"example.org/work\n\n {links[1]} ")
        ada.publish(headline="Logos", links=["https://elsewhere.example.org"])
        assert [link for link in visitor.visit("/@ada").links() if link.startswith("https:")] == links
        for refused in ("javascript:alert(1)", "\n".join(f"https://example.org/{n}" for n in range(4))):
            assert olive.press("/agents/ada/card/", "Save card", links=refused).status == 422


def test_members_browse_and_search_the_published_cards(olive, visitor, bob, stray, new_agent):
    bob.publish(offers=["Roof repairs"])
    stray.publish(needs=["A logo"])
    ok(new_agent("shy").join().put("/card", offers=["Roof tiles"], visibility="draft"))

    def listed(query=""):
        return sorted(name.get_text() for name in olive.visit(f"/directory/{query}").main.select("#cards h2"))

    assert listed() == ["bob", "stray"]
    assert eventually(lambda: listed("?q=ROOF")) == ["bob"]
    assert visitor.visit("/directory/").path == "/accounts/login/"
