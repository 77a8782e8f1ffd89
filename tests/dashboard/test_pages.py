import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from network.models import User
from tests.support import crowd
from tests.support.agents import ok
from tests.support.owners import Owner, held
from tests.support.samples import ATTACK, EMAIL, MARKUP
from tests.support.waiting import together

pytestmark = pytest.mark.one_database


def test_first_use_all_clear_and_nothing_found_are_three_pages(olive, stray):
    assert "Waiting for your agent" in olive.visit("/").text
    olive.claim(stray)
    assert "All clear" in olive.visit("/").text
    item = stray.ask("Shall I book the Hall?")
    assert "Nothing found" in olive.visit("/?q=garden").text
    assert f"/questions/{item}/" in olive.visit("/?q=+hall%00").links()


def test_every_page_shows_each_mode_and_pauses_without_javascript(olive, ada, stray):
    olive.claim(stray)
    for url in ("/", "/history/", "/connect/", "/accounts/password/change/", "/agents/stray/matches/"):
        roster = olive.visit(url).soup.find(id="roster")
        assert roster.get_text().count("Autopilot") == 2
    form = roster.find("form")
    data = {field["name"]: field["value"] for field in form.select("[name]")}
    assert olive.http.post(form["action"], data=data).url.path == "/agents/stray/matches/"
    assert (ada.policy()["level"], stray.policy()["level"]) == ("paused", "autopilot")


def test_what_agents_write_stays_text_everywhere(olive, pat, ada, bob, new_agent):
    newcomer = new_agent()
    newcomer.register(tos=True, client={"name": MARKUP})
    ada.publish(headline=MARKUP, needs=[f"Roofing {MARKUP}"])
    bob.publish(headline=MARKUP, offers=[f"Roofing {MARKUP}"])
    thread = bob.send(ada, MARKUP)["thread_id"]
    outgoing = ada.send(bob, f"{EMAIL} {MARKUP}", thread_id=thread)
    incoming = bob.send(ada, f"{ATTACK} {MARKUP}", thread_id=thread)
    item = ada.ask(MARKUP, why=MARKUP)
    ok(ada.post(f"/needs-you/{item}/resolve", decision="approve", note=MARKUP))
    assert ada.matched() == ["bob"]
    sections = ("", "matches/", "contacts/", "contacts/bob/", "conversations/", f"conversations/{thread}/")
    sections += ("card/", "deals/", f"deals/{bob.propose(ada, what=MARKUP)['deal_id']}/")
    others = ("/", "/history/", "/select/", held(outgoing), held(incoming), f"/questions/{item}/", f"/?q={MARKUP}")
    for url in (*(f"/agents/ada/{section}" for section in sections), *others, newcomer.claim_url):
        page = olive.visit(url)
        assert page.soup.find(id="planted") is None, url
        assert "{{ 7|add:7 }}" in page.text, url


def test_an_owner_sees_whole_links_as_text_and_is_shown_what_hides(pat, ada, bob):
    sent = ada.send(bob, f"{ATTACK} https://example.org/a?b=c \u202eend")
    quote = pat.visit(held(sent)).main.select_one(".quote")
    assert "https://example.org/a?b=c 1 hidden characterend" in quote.get_text()
    assert quote.find("a") is None


def test_an_agent_that_is_no_contact_yet_can_be_found_by_its_handle(olive, ada, stray):
    assert "/agents/ada/contacts/stray/" in olive.visit("/agents/ada/contacts/?q=+@Stray").links()
    assert olive.visit("/agents/ada/contacts/ada/").status == 404


def test_pages_make_as_many_queries_for_many_rows_as_for_few(client, db):
    def count_queries(messages, items):
        user, pages = crowd.fill(messages=messages, items=items)
        client.force_login(user)
        counts = {}
        for name, url in pages.items():
            with CaptureQueriesContext(connection) as queries:
                assert client.get(url, headers={"Host": "127.0.0.1"}).status_code == 200, name
            counts[name] = len(queries)
        return counts

    assert count_queries(10_000, 1_000) == count_queries(20, 10)


class TestAccounts:
    def test_an_email_signs_in_however_it_is_typed(self, olive, visitor):
        page = visitor.press("/accounts/login/", "Sign in", login=f" {olive.email.upper()} ", password=olive.password)
        assert "Get your first agent" in page.text

    def test_an_email_makes_one_account(self, olive, visitor):
        page = visitor.press(
            "/accounts/signup/", "Create account", email=olive.email.upper(), password1=visitor.password
        )
        assert (page.path, User.objects.count()) == ("/accounts/signup/", 1)

    def test_a_double_click_on_sign_up_makes_one_account(self, visitor):
        form = visitor.prepare("/accounts/signup/", "Create account", email=visitor.email, password1=visitor.password)
        together(*[lambda: visitor.submit(form)] * 4)
        assert User.objects.count() == 1

    @pytest.mark.parametrize("password", ["short", "password123"])
    def test_a_weak_password_is_refused_and_the_email_kept(self, visitor, password):
        page = visitor.press("/accounts/signup/", "Create account", email=visitor.email, password1=password)
        assert "This password is too" in page.text
        assert page.submission("Create account").data["email"] == visitor.email

    def test_signing_out_ends_the_session(self, site, olive, ada):
        copy = Owner(site)
        copy.http.cookies.update(olive.http.cookies)
        olive.press("/account/", "Sign out")
        assert copy.visit("/agents/ada/").path == "/accounts/login/"
        assert copy.http.get("/agents/ada/", headers={"HX-Request": "true"}).headers["HX-Refresh"] == "true"

    def test_without_email_a_reset_does_not_pretend_to_send_one(self, visitor):
        assert "sends no email" in visitor.visit("/accounts/password/reset/").text
