"""Every page, visited by those who should not see it."""

import re
from urllib.parse import urlsplit

import pytest
from django.urls import reverse

from connector import wheel
from dashboard import urls
from network.models import Batch, Crowd
from tests.support import forum
from tests.support.agents import ok
from tests.support.oauth import OAuthClient
from tests.support.owners import Owner, Submission, held
from tests.support.projects import Project, skill_text
from tests.support.samples import EMAIL

pytestmark = pytest.mark.one_database
PUBLIC = {"home", "claim", "invitation", "connect", "connector", "terms", "privacy", "guide"}
OWNER_ONLY = {"card", "keys", "connections", "new_token", "forum_key", "write_first", "new_task"}
FOR_ALL_MEMBERS = {"forum", "post", "report_post", "forum_profile", "report_profile", "directory"}
FOR_MODERATORS = {"console", "case", "moderation_log", "console_agents", "console_members", "batch", "crowd"}
POST_ONLY = {"revoke", "preview", "dismiss_announcement", "recall"}
CONSOLE = {
    pattern.name for pattern in urls.urlpatterns if str(pattern.pattern).startswith(("console/", "setup/", "join/"))
}
PAGES = {pattern.name: list(pattern.pattern.converters) for pattern in urls.urlpatterns if pattern.name not in CONSOLE}
del PAGES["export"]  # opening it leads to "data", which has its form
del PAGES["file"]  # a download, which tests/files covers
del PAGES["choose_writer"], PAGES["public_card"]  # tests/reach covers who is led where, and who sees a card
del PAGES["wallet"]  # it needs a chain, so tests/wallet visits it

# Each button, and the least role that may press it.
BUTTONS = [
    ("held", "Send", "approver"),
    ("held", "Decline", "approver"),
    ("question", "Approve", "approver"),
    ("select", "Decline selected", "approver"),
    ("agent", "Paused", "approver"),
    ("agent", "Ask for deals", "owner"),
    ("agent_rules", "Save rules", "owner"),
    ("agent_rules", "Try it", "owner"),
    ("contact", "Save", "owner"),
    ("contact", "Block", "approver"),
    ("known", "Revoke", "owner"),
    ("conversation", "Send as owner", "owner"),
    ("conversation", "Propose terms", "owner"),
    ("write_first", "Send as owner", "owner"),
    ("new_task", "Add task", "owner"),
    ("conversation", "Take over", "owner"),
    ("conversation", "Send report", "approver"),
    ("deal", "Withdraw", "approver"),
    ("task", "Mark done", "owner"),
    ("task", "Set owner", "owner"),
    ("task", "Comment as owner", "owner"),
    ("members", "Remove", "owner"),
    ("members", "Leave project", "owner"),
    ("members", "Send report", "approver"),
    ("memory", "Delete", "owner"),
    ("memory", "Delete all", "owner"),
    ("skills", "Add skill", "owner"),
    ("skill", "Save skill", "owner"),
    ("own_posts", "Delete", "approver"),
    ("forum_key", "Make key", "owner"),
    ("card", "Save card", "owner"),
    ("card", "Publish card", "owner"),
    ("agent_settings", "Save budgets", "owner"),
    ("agent_settings", "Invite", "owner"),
    ("agent_settings", "Cancel invitation", "owner"),
    ("connections", "Revoke", "owner"),
    ("new_token", "Make token", "owner"),
    ("keys", "Make a code", "owner"),
    ("keys", "Revoke key", "owner"),
    ("keys", "Offer it", "owner"),
    ("keys", "Delete agent", "owner"),
]


@pytest.fixture
def address(site, olive, visitor, ada, bob):
    olive.confirm_password().grant(ada, bob, "phone")
    values = bob.propose(ada) | ada.send(bob, f"Write to {EMAIL}")
    values |= {"handle": "ada", "other": "bob", "question_id": ada.ask("May I?")}
    project = Project(ada)
    ok(project.invite(bob))
    values |= {"project_id": project.id, "task_id": project.add(), "skill_name": "send-invoice"}
    ok(ada.post("/memories", content="A note", type="error"))
    olive.press("/agents/ada/skills/", "Add skill", text=skill_text())
    values |= dict.fromkeys(("post_id", "posting_id"), forum.post(ada)["id"])
    links = {"claim": ada.claim_url, "invitation": olive.invite(ada, visitor, "viewer")}
    olive.make_token(ada)
    values["name"] = wheel.filename()
    links = {name: urlsplit(link).path for name, link in links.items()} | {"authorize": OAuthClient(site).consent_url()}
    links["guide"] = "/skill.md"
    return lambda name: links.get(name) or reverse(name, kwargs={part: values[part] for part in PAGES[name]})


def test_every_page_opens_for_the_owner_and_only_the_public_ones_signed_out(visitor, olive, address):
    for name in PAGES:
        path = urlsplit(address(name)).path
        assert visitor.visit(address(name)).path == (path if name in PUBLIC else "/accounts/login/"), name
        page = olive.visit(address(name))
        assert (page.status, page.path) == (405 if name in POST_ONLY else 200, path), name
        assert "no-store" in page.response.headers["Cache-Control"]
        assert "default-src 'self'" in page.response.headers["Content-Security-Policy"]


def test_a_stranger_finds_no_page_and_no_trace(site, address):
    stranger = Owner(site).sign_up().confirm_password()
    missing = stranger.visit("/no/such/page/").response.text
    for name in PAGES.keys() - PUBLIC - POST_ONLY - FOR_ALL_MEMBERS:
        page = stranger.visit(address(name))
        if PAGES[name]:
            assert (page.status, page.response.text) == (404, missing), name
        else:
            assert not re.search(r"\b(ada|bob)\b", page.text), name


def test_each_page_of_the_console_exists_only_for_its_staff(visitor, olive, moderator, admin, ada):
    batch, crowd = Batch.objects.create(reason="Spam"), Crowd.objects.create()
    arguments = {"case": ["ada"], "legal": ["terms"], "batch": [batch.public_id], "crowd": [crowd.public_id]}
    for name in CONSOLE - {"setup", "join", "evidence_file"}:
        url = reverse(name, args=arguments.get(name, []))
        assert visitor.visit(url).path == "/accounts/login/"
        statuses = [person.visit(url).status for person in (olive, moderator, admin)]
        assert statuses == [404, 200 if name in FOR_MODERATORS else 404, 200], name
    assert [olive.visit(reverse(name, args=["guessed"])).status for name in ("setup", "join")] == [404, 404]
    assert admin.visit("/admin/").status == 404


def test_a_viewer_reads_every_page_but_the_owners_and_is_offered_no_button(teammate, address):
    viewer = teammate("viewer").confirm_password()
    for name in PAGES.keys() - POST_ONLY - {"report_post", "report_profile"}:
        page = viewer.visit(address(name))
        assert page.status == (403 if name in OWNER_ONLY else 200), name
        offered = {label for label, button in page.buttons().items() if not button.has_attr("disabled")}
        assert not offered & {label for _, label, _ in BUTTONS}, name
        assert "/invite/" not in page.text


def test_a_button_works_for_nobody_below_its_role(olive, pat, visitor, ada, teammate, address):
    below = {"approver": [teammate("viewer")]}
    below["owner"] = [*below["approver"], teammate("approver")]
    typed = {"kinds": ["email"], "email": "new@example.org", "confirm": "ada", "items": [ada.ask("Another?")]}
    typed |= {"text": "Hello.", "name": "A server", "subject": "A task"}
    typed |= {"what": "A logo", "amount": "900", "currency": "EUR"}
    before = ok(ada.get("/audit"))
    for name, button, role in BUTTONS:
        form = olive.prepare(address(name), button, **typed)
        assert [person.forge(form).status for person in below[role]] == [403] * len(below[role]), button
        assert pat.forge(form).status == 404, button
        assert visitor.forge(form).path == "/accounts/login/", button
        assert olive.submit(Submission(form.url, form.data | {"csrfmiddlewaretoken": ""})).status == 403, button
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
