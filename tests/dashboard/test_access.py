"""Every page, visited by those who should not see it."""

import pytest
from django.urls import reverse

from dashboard import urls
from tests.support.agents import ok
from tests.support.owners import Submission, held
from tests.support.samples import EMAIL

PUBLIC = {"home", "claim", "connect", "terms", "privacy"}
PAGES = {pattern.name: list(pattern.pattern.converters) for pattern in urls.urlpatterns}
PRIVATE = sorted(PAGES.keys() - PUBLIC)


@pytest.fixture
def address(ada, bob):
    sent = ada.send(bob, f"Write to {EMAIL}")
    values = sent | {"handle": "ada", "other": "bob", "question_id": ada.ask("May I?"), "code": ada.claim_url[-40:]}
    return lambda name: reverse(name, kwargs={part: values[part] for part in PAGES[name]})


@pytest.mark.parametrize("name", PAGES)
def test_signed_out_only_the_public_pages_open(visitor, olive, address, name):
    assert visitor.visit(address(name)).path == (address(name) if name in PUBLIC else "/accounts/login/")
    page = olive.visit(address(name))
    assert (page.status, page.path) == (200, address(name))
    assert "no-store" in page.response.headers["Cache-Control"]
    assert "default-src 'self'" in page.response.headers["Content-Security-Policy"]


@pytest.mark.parametrize("name", [name for name in PRIVATE if PAGES[name]])
def test_a_strangers_page_looks_exactly_like_a_missing_one(pat, address, name):
    theirs, missing = pat.visit(address(name)), pat.visit("/no/such/page/")
    assert (theirs.status, theirs.response.text) == (404, missing.response.text)


@pytest.mark.parametrize(
    ("name", "button"),
    [
        ("held", "Send"),
        ("held", "Decline"),
        ("question", "Approve"),
        ("agent", "Paused"),
        ("contact", "Save"),
        ("contact", "Block"),
    ],
)
def test_nobody_else_can_press_an_owners_button(olive, pat, visitor, ada, address, name, button):
    form, before = olive.prepare(address(name), button, kinds=["email"]), ok(ada.get("/audit"))
    assert pat.forge(form).status == 404
    assert visitor.forge(form).path == "/accounts/login/"
    assert olive.submit(Submission(form.url, form.data | {"csrfmiddlewaretoken": ""})).status == 403
    assert ok(ada.get("/audit")) == before


def test_a_strangers_hold_cannot_be_decided_from_ones_own_page(olive, pat, ada, bob):
    theirs = olive.prepare(held(ada.send(bob, f"Write to {EMAIL}")), "Send").data["decision"]
    assert pat.press(held(bob.send(ada, f"Write to {EMAIL}")), "Send", decision=theirs).status == 404
    assert bob.inbox() == []


def test_a_conversation_opens_only_under_its_own_agent(olive, pat, ada, bob, stray):
    thread = stray.send(bob, "Hello.")["thread_id"]
    assert olive.visit(f"/agents/ada/conversations/{thread}/").status == 404
    assert "Hello." in pat.visit(f"/agents/bob/conversations/{thread}/").text


def test_the_recipients_owner_never_sees_what_the_senders_owner_holds(pat, ada, bob):
    thread = ada.send(bob, "Hello.")["thread_id"]
    ada.send(bob, f"Write to {EMAIL}", thread_id=thread)
    for url in (
        "/",
        "/history/",
        "/agents/bob/conversations/",
        f"/agents/bob/conversations/{thread}/",
        "/agents/bob/contacts/ada/",
    ):
        assert EMAIL not in pat.visit(url).response.text


@pytest.mark.parametrize("elsewhere", ["https://example.org/", "//example.org/", "/\\example.org"])
def test_pausing_never_redirects_off_the_site(olive, ada, elsewhere):
    form = olive.prepare("/agents/ada/", "Paused", next=elsewhere)
    assert olive.http.post(form.url, data=form.data, follow_redirects=False).headers["Location"] == "/agents/ada/"


def test_another_host_name_is_refused(visitor):
    assert visitor.http.get("/", headers={"Host": "example.org"}).status_code == 400
